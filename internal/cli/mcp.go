package cli

import (
	"context"
	"errors"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"bowhead/internal/agent/known"
	"bowhead/internal/engine"
	"bowhead/internal/hook"
	"bowhead/internal/mcp"
	"bowhead/internal/memory"
)

func (a *app) mcpCommand() *cobra.Command {
	var from string
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve the memory tools over MCP on standard input and output",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			a.resident, a.follows = true, true
			if which, ok := known.Named(from); ok {
				// Doctor's line is no reason to withhold the tools.
				_ = hook.NoteHeard(a.env.Home, which.Name)
			}
			defer a.workInBackground(cmd.Context())()
			server := mcp.NewServer(func(ctx context.Context, _ *sdk.CallToolRequest) (engine.Service, engine.Caller, error) {
				return a.reach(ctx)
			})
			err := server.Run(cmd.Context(), &sdk.StdioTransport{MaxLineLength: memory.MaxRequest})
			if errors.Is(err, context.Canceled) {
				return nil
			}
			// The SDK does not export this error.
			if err != nil && strings.Contains(err.Error(), "maximum line length") {
				return memory.Errorf(memory.TooLarge, "a message is over the limit of %d bytes; have the client send less at once", memory.MaxRequest)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&a.dir, "dir", "", "the project's `folder`, if the client starts its servers elsewhere")
	cmd.Flags().StringVar(&from, "agent", "", "the `name` of an agent that has no hooks, so that doctor can say when it started this")
	return cmd
}
