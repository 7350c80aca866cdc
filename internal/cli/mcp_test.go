package cli

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"bowhead/internal/tools"
)

func TestAnMCPClientRemembersAndRecalls(t *testing.T) {
	server := exec.Command("bowhead", "mcp")
	server.Dir, server.Env = t.TempDir(), append(os.Environ(), "BOWHEAD_HOME="+t.TempDir(), "BOWHEAD_EMBEDDING_MODEL=none")
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.CommandTransport{Command: server}, nil)
	if err != nil {
		t.Fatal(err)
	}
	listed, err := session.ListTools(t.Context(), nil)
	if err != nil || len(listed.Tools) != len(tools.List()) {
		t.Fatalf("the tools are %v, %v", listed, err)
	}
	for _, step := range []struct {
		tool      string
		arguments map[string]any
		fails     bool
		want      string
	}{
		{"memory_remember", map[string]any{"content": "周报每周五提交。", "importance": "2"}, false, "Remembered as"},
		{"memory_recall", map[string]any{"query": "周报什么时候提交？"}, false, "周报每周五提交。"},
		{"memory_recall", map[string]any{}, true, "query is missing"},
	} {
		result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: step.tool, Arguments: step.arguments})
		if err != nil {
			t.Fatal(err)
		}
		text := result.Content[0].(*sdk.TextContent).Text
		if result.IsError != step.fails || (result.StructuredContent == nil) != step.fails || !strings.Contains(text, step.want) {
			t.Fatalf("%s gave %+v: %s", step.tool, result, text)
		}
	}
	if err := session.Close(); err != nil {
		t.Fatalf("the server did not exit cleanly with its client: %v", err)
	}
}
