package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"log/slog"
	"math"
	"net"
	"net/url"
	"os"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"bowhead/internal/engine"
	"bowhead/internal/memory"
	"bowhead/internal/shelves"
	"bowhead/internal/web"
)

const (
	serveTokenVariable = "BOWHEAD_SERVE_TOKEN"
	minServeToken      = 20
)

type serveOptions struct {
	listen, url, cert, key, logLevel, indexMemory string
	rate                                          float64
	// open is true to start a browser.
	open bool
}

func (a *app) serveCommand() *cobra.Command {
	var options serveOptions
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the page, the HTTP API and MCP over HTTP",
		Long: "Serve the page, the HTTP API and MCP over HTTP.\n\n" +
			"The first line of output holds a URL that signs a browser in. Its token is new at each start, unless\n" +
			serveTokenVariable + " sets it. With --url, or beyond loopback, none is made or printed,\nand users sign in with their own.",
		Example: "  bowhead serve\n  bowhead serve --listen :7437 --url https://memory.example.com",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.serve(cmd.Context(), options) },
	}
	flags := cmd.Flags()
	flags.StringVar(&options.listen, "listen", "127.0.0.1:7437", "the `address` to listen on; port 0 takes a free one")
	flags.StringVar(&options.url, "url", "", "the `URL` at which clients reach this server, as through a proxy")
	flags.StringVar(&options.cert, "tls-cert", "", "serve HTTPS with the certificate in this PEM `file`")
	flags.StringVar(&options.key, "tls-key", "", "the PEM `file` with that certificate's key")
	flags.Float64Var(&options.rate, "rate", 50, "`requests` a second for each user's token; 0 is no limit")
	flags.StringVar(&options.indexMemory, "index-memory", humanize.IBytes(shelves.DefaultBytes), "drop idle projects' indexes above this `size`")
	flags.StringVar(&options.logLevel, "log-level", "", "debug, info, warn or error (default info with PostgreSQL, else warn)")
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	return cmd
}

func (a *app) uiCommand() *cobra.Command {
	options := serveOptions{open: true, logLevel: "warn", indexMemory: humanize.IBytes(shelves.DefaultBytes)}
	cmd := &cobra.Command{
		Use:   "ui",
		Short: "Open the page in a browser, and serve it until Ctrl-C",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return a.serve(cmd.Context(), options) },
	}
	cmd.Flags().StringVar(&options.listen, "listen", "127.0.0.1:0", "the `address` to listen on; port 0 takes a free one")
	return cmd
}

func (a *app) serve(ctx context.Context, options serveOptions) error {
	server, err := a.webServer(options)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", options.listen)
	if err != nil {
		return memory.Errorf(memory.Invalid, "%w; give another address, such as --listen 127.0.0.1:0", err)
	}
	defer listener.Close()
	if _, err := a.service(ctx); err != nil {
		return err
	}
	base := "http://" + listener.Addr().String()
	if server.TLS != nil {
		base = "https://" + listener.Addr().String()
	}
	base = strings.TrimRight(cmp.Or(options.url, base), "/") + "/"
	shown := base
	// A shared server's output goes to a log, where no key to the whole store belongs.
	if !server.Exposed && server.URL == nil {
		server.Token = cmp.Or(server.Token, rand.Text())
		shown += "?token=" + url.QueryEscape(server.Token)
	}
	if a.json {
		err = json.NewEncoder(a.stdout).Encode(map[string]string{"url": shown})
	} else {
		_, err = fmt.Fprintln(a.stdout, "Bowhead is at", shown)
	}
	if err != nil {
		return err
	}
	if server.Token == "" && !a.json {
		fmt.Fprintln(a.stdout, "Users sign in with their own tokens; `bowhead user add NAME` makes the first.")
	}
	if options.open {
		browser.Stdout, browser.Stderr = a.stderr, a.stderr
		// Some browsers return only when they are closed.
		go func() {
			if browser.OpenURL(base+"?token="+server.Ticket()) != nil {
				fmt.Fprintln(a.stderr, "No browser could be started; open that URL yourself.")
			}
		}()
	}
	return server.Serve(ctx, listener)
}

// webServer checks every option before anything listens.
func (a *app) webServer(options serveOptions) (server *web.Server, err error) {
	server = &web.Server{
		Config: web.Config{Engine: a.service, Settings: a.settings, Caller: a.callerIn, Find: a.foundForPage},
		Token:  strings.TrimSpace(a.getenv(serveTokenVariable)), Rate: options.rate, Exposed: !web.IsLoopback(options.listen),
	}
	if _, _, err := net.SplitHostPort(options.listen); err != nil {
		return nil, memory.Errorf(memory.Invalid, "--listen is %q; write it like 127.0.0.1:7437", options.listen)
	}
	if server.Token != "" && len(server.Token) < minServeToken {
		return nil, memory.Errorf(memory.Invalid, "%s is too short; give it at least %d random characters", serveTokenVariable, minServeToken)
	}
	if !(options.rate >= 0 && options.rate <= 1e6) {
		return nil, memory.Errorf(memory.Invalid, "--rate is %g; give 0 to 1000000", options.rate)
	}
	size, err := humanize.ParseBytes(options.indexMemory)
	if err != nil || size < 1<<20 || size > math.MaxInt {
		return nil, memory.Errorf(memory.Invalid, "--index-memory is %q; give 1MiB or more, like 512MiB", options.indexMemory)
	}
	a.resident, a.indexBytes = true, int(size)

	level := slog.LevelWarn
	if a.env.DatabaseURL != "" {
		level = slog.LevelInfo
	}
	if options.logLevel != "" && level.UnmarshalText([]byte(options.logLevel)) != nil {
		return nil, memory.Errorf(memory.Invalid, "--log-level is %q; use debug, info, warn or error", options.logLevel)
	}
	server.Log = slog.New(slog.NewJSONHandler(a.stderr, &slog.HandlerOptions{Level: level}))

	if options.url != "" {
		server.URL, err = url.Parse(options.url)
		if err != nil || server.URL.Host == "" || server.URL.Scheme != "https" && server.URL.Scheme != "http" {
			return nil, memory.Errorf(memory.Invalid, "--url is %q; write it like https://memory.example.com", options.url)
		}
		// Browsers leave out a port that is the scheme's own.
		server.URL.Host = strings.TrimSuffix(server.URL.Host, map[string]string{"http": ":80", "https": ":443"}[server.URL.Scheme])
	}
	switch {
	case options.cert != "":
		server.TLS, err = web.TLSConfig(options.cert, options.key)
	case server.Exposed && server.URL == nil:
		err = memory.Errorf(memory.Invalid, "%s is beyond loopback, where tokens would travel in the clear; "+
			"use `bowhead serve` with --tls-cert and --tls-key, or with --url for the proxy in front of it", options.listen)
	}
	return server, err
}

// callerIn returns the person who started the server, in a folder that they name or else in its own.
func (a *app) callerIn(ctx context.Context, dir string) (caller engine.Caller, err error) {
	caller.Writer = memory.WriterUser
	if dir == "" {
		caller.Project = a.project
	} else if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return caller, memory.Errorf(memory.Invalid, "dir is %.200q, which is no folder on the server's machine; correct it", dir)
	}
	caller.Place, err = a.locator.Locate(ctx, cmp.Or(dir, "."))
	return caller, err
}
