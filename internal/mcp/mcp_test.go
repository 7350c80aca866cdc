package mcp_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"bowhead/internal/engine"
	"bowhead/internal/mcp"
	"bowhead/internal/memory"
	"bowhead/internal/settings"
)

func TestClientsThatWouldDropTheTextGetNothingElse(t *testing.T) {
	e, err := engine.Open(t.Context(), engine.Config{Environment: settings.Environment{Home: t.TempDir(), EmbeddingModel: "none"}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { e.Close() })
	server := mcp.NewServer(func(context.Context, *sdk.CallToolRequest) (engine.Service, engine.Caller, error) {
		return e, engine.Caller{Place: memory.Place{Name: "shop", Marks: []memory.Mark{"name:shop"}}}, nil
	})
	stateless := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, &sdk.StreamableHTTPOptions{Stateless: true, JSONResponse: true})

	for name, structured := range map[string]bool{"claude-code": false, "codex-mcp-client": false, "gemini-cli-mcp-client": true, "opencode": true} {
		near, far := sdk.NewInMemoryTransports()
		if _, err := server.Connect(t.Context(), far, nil); err != nil {
			t.Fatal(err)
		}
		session, err := sdk.NewClient(&sdk.Implementation{Name: name}, nil).Connect(t.Context(), near, nil)
		if err != nil {
			t.Fatal(err)
		}
		result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: "memory_remember", Arguments: map[string]any{"content": "Ask " + name}})
		if err != nil || result.IsError || len(result.Content) != 1 || (result.StructuredContent != nil) != structured {
			t.Errorf("%s: %+v, %v", name, result, err)
		}
		session.Close()

		call := `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"memory_recall","arguments":{"query":"ask"}}}`
		request, response := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(call)), httptest.NewRecorder()
		request.Header = http.Header{"User-Agent": {name + "/1.0 (cli)"}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
		stateless.ServeHTTP(response, request)
		if body := response.Body.String(); !strings.Contains(body, "Ask ") || strings.Contains(body, "structuredContent") != structured {
			t.Errorf("%s over HTTP: %s", name, body)
		}
	}
}
