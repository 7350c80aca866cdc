package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"net/url"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"bowhead/internal/engine"
	"bowhead/internal/memory"
	"bowhead/internal/web"
)

type serveOptions struct {
	listen string
	// open is true to start a browser.
	open bool
}

func (a *app) serveCommand() *cobra.Command {
	var options serveOptions
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the page, the HTTP API and MCP over HTTP",
		Long:  "Serve the page, the HTTP API and MCP over HTTP.\nThe first line of output holds a URL that signs a browser in.",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return a.serve(cmd.Context(), options) },
	}
	cmd.Flags().StringVar(&options.listen, "listen", "127.0.0.1:7437", "the `address` to listen on; port 0 takes a free one")
	return cmd
}

func (a *app) uiCommand() *cobra.Command {
	options := serveOptions{open: true}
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
	a.resident = true
	if _, err := a.engine(ctx); err != nil {
		return err
	}
	listener, err := net.Listen("tcp", options.listen)
	if err != nil {
		return memory.Errorf(memory.Invalid, "%w; give another address, such as --listen 127.0.0.1:0", err)
	}
	defer listener.Close()
	server := &web.Server{Token: rand.Text(), Exposed: !web.IsLoopback(listener.Addr().String())}
	server.Engine = a.engine
	server.Caller = func(ctx context.Context, dir string) (caller engine.Caller, err error) {
		if caller.Writer = memory.WriterUser; dir == "" {
			caller.Project = a.project
		}
		caller.Place, err = a.locator.Locate(ctx, cmp.Or(dir, "."))
		return caller, err
	}
	base := "http://" + listener.Addr().String()
	signIn := base + "/?token=" + url.QueryEscape(server.Token)
	fmt.Fprintln(a.stdout, "Bowhead is at", signIn)
	if options.open {
		browser.Stdout, browser.Stderr = a.stderr, a.stderr
		// Some browsers return only when they are closed.
		go func() {
			if browser.OpenURL(base+"/?token="+server.Ticket()) != nil {
				fmt.Fprintln(a.stderr, "No browser could be started; open that URL yourself.")
			}
		}()
	}
	return server.Serve(ctx, listener)
}
