// Package mcp serves the tools over the Model Context Protocol.
package mcp

import (
	"context"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"bowhead/internal/engine"
	"bowhead/internal/tools"
	"bowhead/internal/version"
)

// Resolver returns the engine and the caller for one tool call. It is asked on every call, so a
// store or a setting that is broken at the start fails that call with its reason, not the server.
type Resolver func(context.Context, *sdk.CallToolRequest) (engine.Service, engine.Caller, error)

// NewServer returns a server that offers every tool.
func NewServer(resolve Resolver) *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "bowhead", Version: version.Number}, &sdk.ServerOptions{Instructions: tools.Guide})
	for _, tool := range tools.List() {
		server.AddTool(&sdk.Tool{
			Name: tool.Name, Description: tool.Description, InputSchema: tool.Parameters,
			// Nothing that a model does is destructive: the trash and the versions keep it all.
			Annotations: &sdk.ToolAnnotations{ReadOnlyHint: tool.ReadOnly, DestructiveHint: new(false), OpenWorldHint: new(false)},
		}, handler(tool, resolve))
	}
	return server
}

func handler(tool tools.Tool, resolve Resolver) sdk.ToolHandler {
	return func(ctx context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		var result tools.Result
		e, caller, err := resolve(ctx, req)
		if err == nil {
			result, err = tool.Call(ctx, e, caller, req.Params.Arguments)
		}
		if err != nil {
			// A tool error reaches the model, which can correct itself; a protocol error does not.
			return &sdk.CallToolResult{IsError: true, Content: []sdk.Content{&sdk.TextContent{Text: err.Error()}}}, nil
		}
		answer := &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: result.Text}}}
		if !dropsText(req) {
			answer.StructuredContent = result.Value
		}
		return answer, nil
	}
}

// dropsText reports whether the client would show its model structured content in place of the
// text, as Claude Code and Codex do. Only the text is framed as remembered data, escaped and cut.
func dropsText(req *sdk.CallToolRequest) bool {
	var name string
	if client := req.ClientInfo(); client != nil {
		name = client.Name
	} else if req.Extra != nil {
		// Over HTTP no session is kept, so the name from the handshake is gone.
		name, _, _ = strings.Cut(req.Extra.Header.Get("User-Agent"), "/")
	}
	return name == "claude-code" || name == "codex-mcp-client"
}
