package cli

import (
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"bowhead/internal/rpc"
)

// rpcExitLimit is how long the core may take to close its store once its host is gone.
const rpcExitLimit = 5 * time.Second

func (a *app) rpcCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "rpc",
		Short: "Serve the DSH plugin on standard input and output (the plugin runs this)",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			// Ctrl-C reaches the host too, which then sends its last turns and closes our input.
			signal.Ignore(os.Interrupt, syscall.SIGPIPE)
			signal.Reset(syscall.SIGTERM)
			a.resident, a.follows = true, true
			server := &rpc.Server{Engine: a.service, Settings: a.settings, Locator: a.locator, Find: a.foundForPage}
			err := server.Serve(cmd.Context(), a.stdin, a.stdout)
			time.AfterFunc(rpcExitLimit, func() { os.Exit(1) })
			return err
		},
	}
}
