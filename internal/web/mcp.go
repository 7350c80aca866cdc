package web

import (
	"context"
	"encoding/json"
	"net/http"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"bowhead/internal/block"
	"bowhead/internal/engine"
	"bowhead/internal/mcp"
	"bowhead/internal/memory"
	"bowhead/internal/tools"
)

// mcpHandler serves the tools over streamable HTTP. It keeps no sessions, so any server can take any request.
func (c Config) mcpHandler() http.Handler {
	serverFor := func(r *http.Request) *sdk.Server {
		return mcp.NewServer(func(ctx context.Context, _ *sdk.CallToolRequest) (engine.Service, engine.Caller, error) {
			caller, err := c.caller(r)
			if err != nil {
				return nil, caller, err
			}
			// One tool call may be several writes, and a receipt names one.
			caller.Receipt = ""
			service, err := c.Engine(ctx)
			return service, caller, err
		})
	}
	// The SDK's own check of the Host would refuse a proxy on loopback. Server has one that knows its URL.
	handler := sdk.NewStreamableHTTPHandler(serverFor, &sdk.StreamableHTTPOptions{
		Stateless: true, JSONResponse: true, DisableLocalhostProtection: true, MaxRequestBodyBytes: memory.MaxRequest,
	})
	return named("MCP", handler)
}

type toolsSize struct {
	// Tokens is an estimate.
	Tokens int `json:"tokens"`
}

func sizeTools(context.Context, call, engine.None) (toolsSize, error) {
	descriptions, err := json.Marshal(tools.List())
	return toolsSize{block.Tokens(tools.Guide) + block.Tokens(string(descriptions))}, err
}
