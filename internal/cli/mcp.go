package cli

import (
	"context"
	"errors"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"bowhead/internal/engine"
	"bowhead/internal/mcp"
	"bowhead/internal/memory"
)

func (a *app) mcpCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve the memory tools over MCP on standard input and output",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			a.resident, a.follows = true, true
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
	return cmd
}
