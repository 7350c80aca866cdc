package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"bowhead/internal/engine"
	"bowhead/internal/memory"
	"bowhead/internal/remote"
)

// currentLogin is zero where the store itself is used. A database that is named wins over a login.
func (a *app) currentLogin() (remote.Login, error) {
	if a.env.DatabaseURL != "" {
		return remote.Login{}, nil
	}
	return remote.ReadLogin(a.env.Home)
}

func (a *app) newClient(ctx context.Context, login remote.Login) *remote.Client {
	return remote.New(ctx, remote.Config{Login: login, Home: a.env.Home, Settings: a.settings, Resident: a.resident, Delegate: a.delegate()})
}

// client is service for a command that needs a server.
func (a *app) client(ctx context.Context) (*remote.Client, error) {
	login, err := a.currentLogin()
	if err != nil {
		return nil, err
	}
	if login.URL == "" {
		return nil, memory.Errorf(memory.Invalid, "you are not logged in to a server; run `bowhead login URL` first, without BOWHEAD_DATABASE_URL")
	}
	service, err := a.service(ctx)
	if err != nil {
		return nil, err
	}
	return engine.As[*remote.Client](service)
}

// requireOwnStore guards a command that works on the home's files without opening the store.
func (a *app) requireOwnStore() error {
	login, err := a.currentLogin()
	if login.URL != "" {
		return engine.NeedsStore()
	}
	return err
}

// loginResult is a login without its token.
type loginResult struct {
	URL  string `json:"url"`
	User string `json:"user"`
	// Queued counts the writes that the server has yet to do.
	Queued int `json:"queued"`
}

func (a *app) loginCommand() *cobra.Command {
	var allowHTTP bool
	var wait time.Duration
	cmd := &cobra.Command{
		Use:   "login URL",
		Short: "Use a team server in place of the local store",
		Long: "Point the commands, MCP, the hooks and the DSH plugin at a team server.\n" +
			"The token is asked for, or read from standard input. The local store stays as it is.",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if a.env.DatabaseURL != "" {
				return memory.Errorf(memory.Invalid, "BOWHEAD_DATABASE_URL is set, and would win over a login; unset it first")
			}
			if wait != 0 && (wait < 100*time.Millisecond || wait > time.Minute) {
				return memory.Errorf(memory.Invalid, "--wait is %s; give 100ms to 1m", wait)
			}
			login := remote.Login{WaitMs: wait.Milliseconds()}
			login.URL, err = remote.ParseURL(args[0], allowHTTP)
			if err != nil {
				return err
			}
			login.Token, err = a.readToken()
			if err != nil {
				return err
			}
			return a.logIn(cmd.Context(), login)
		},
	}
	cmd.Flags().BoolVar(&allowHTTP, "allow-http", false, "accept a server on another machine without TLS")
	cmd.Flags().DurationVar(&wait, "wait", 0, "how long an agent waits for a silent server (default 800ms)")
	return cmd
}

func (a *app) readToken() (token string, err error) {
	if onTerminal(a.stdin) {
		fmt.Fprint(a.stderr, "Token: ")
		var typed []byte
		typed, err = term.ReadPassword(int(os.Stdin.Fd()))
		fmt.Fprintln(a.stderr)
		token = string(typed)
	} else {
		token, err = a.text([]string{"-"}, memory.MaxName)
	}
	if token = strings.TrimSpace(token); err == nil && (!strings.HasPrefix(token, memory.TokenPrefix) || len(strings.Fields(token)) > 1) {
		err = memory.Errorf(memory.Invalid, "a token is one word that starts with %s; an operator makes one with `bowhead user add`", memory.TokenPrefix)
	}
	return token, err
}

func (a *app) logIn(ctx context.Context, login remote.Login) error {
	stranger := a.newClient(ctx, login)
	defer stranger.Close()
	account, err := stranger.Whoami(ctx, engine.Caller{Writer: memory.WriterUser}, engine.None{})
	if err != nil {
		return err
	}
	login.User = account.Name
	if err := login.Save(a.env.Home); err != nil {
		return err
	}
	client, err := a.client(ctx)
	if err != nil {
		return err
	}
	queued, err := client.Queue()
	if err != nil {
		return err
	}
	return a.print(loginResult{login.URL, login.User, len(queued)}, func(p *printer) {
		p.line("Logged in to %s as %s. `bowhead upload` copies your local memories there.", login.URL, login.User)
		if len(queued) > 0 {
			p.line("Still queued from before: %s; see `bowhead queue`.", counted(len(queued), "write", "writes"))
		}
	})
}

func (a *app) logoutCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "logout",
		Short: "Go back to the local store",
		Long:  "Go back to the local store. The token stays valid until `bowhead token revoke`, and queued writes wait for the next login.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			// A login that cannot be read is removed all the same.
			login, _ := remote.ReadLogin(a.env.Home)
			client := a.newClient(cmd.Context(), login)
			defer client.Close()
			queued, err := client.Queue()
			if err = errors.Join(err, remote.Logout(a.env.Home)); err != nil {
				return err
			}
			return a.print(loginResult{login.URL, login.User, len(queued)}, func(p *printer) {
				p.line("Bowhead uses the local store in %s.", a.env.Home)
				if len(queued) > 0 {
					p.line("Queued until you log in to %s again: %s.", login.URL, counted(len(queued), "write", "writes"))
				}
			})
		},
	}
}
