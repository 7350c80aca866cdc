package worker

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"bowhead/internal/chat"
)

// Codex has no one switch for its tools. They come from features, from MCP servers and from
// each model's entry in its catalogue.

// codexFeatures bring tools, hooks or other context.
const codexFeatures = `hooks shell_tool unified_exec view_image multi_agent multi_agent_v2 goals apps plugins memories
	image_generation browser_use computer_use sleep_tool tool_suggest model_catalog_lookup code_mode code_mode_only`

func askCodex(ctx context.Context, j job) (chat.Reply, error) {
	if err := os.WriteFile(filepath.Join(j.dir, "system.txt"), []byte(j.system), 0o600); err != nil {
		return chat.Reply{}, err
	}
	args := append([]string{"exec", "--json", "--ephemeral", "--skip-git-repo-check", "--sandbox=read-only"}, j.modelFlag()...)
	for _, setting := range []string{
		"approval_policy=never", "web_search=disabled", "project_doc_max_bytes=0", "notify=[]", "skills.include_instructions=false",
		"tools.experimental_request_user_input.enabled=false", "model_instructions_file=" + filepath.Join(j.dir, "system.txt"),
	} {
		args = append(args, "-c", setting)
	}
	for _, switchOff := range []func(context.Context, job) ([]string, error){withoutFeatures, withoutServers, withoutModelTools} {
		flags, err := switchOff(ctx, j)
		if err != nil {
			return chat.Reply{}, err
		}
		args = append(args, flags...)
	}
	output, err := j.run(ctx, j.prompt, nil, append(args, "-")...)
	var reply chat.Reply
	for line := range bytes.Lines(output) {
		var event struct {
			Type  string
			Item  struct{ Type, Text string }
			Error struct{ Message string }
			Usage struct {
				Input  int `json:"input_tokens"`
				Output int `json:"output_tokens"`
			}
		}
		switch {
		case json.Unmarshal(line, &event) != nil:
		case event.Type == "turn.failed":
			return chat.Reply{}, j.failed(event.Error.Message)
		case event.Item.Type == "agent_message":
			reply.Text = event.Item.Text
		default:
			reply.Tokens += event.Usage.Input + event.Usage.Output
		}
	}
	return reply, err
}

// withoutFeatures names only those that this version knows, since it refuses any other.
func withoutFeatures(ctx context.Context, j job) ([]string, error) {
	listing, err := j.run(ctx, "", nil, "features", "list")
	var flags []string
	for line := range strings.Lines(string(listing)) {
		if name, _, _ := strings.Cut(line, " "); slices.Contains(strings.Fields(codexFeatures), name) {
			flags = append(flags, "--disable", name)
		}
	}
	return flags, err
}

func withoutServers(ctx context.Context, j job) ([]string, error) {
	listing, err := j.run(ctx, "", nil, "--disable", "plugins", "mcp", "list", "--json")
	if err != nil {
		return nil, err
	}
	var servers []struct{ Name string }
	if json.Unmarshal(listing, &servers) != nil {
		return nil, j.failed("the list of MCP servers was unreadable")
	}
	off := make([]string, len(servers))
	for i, server := range servers {
		off[i] = strconv.Quote(server.Name) + "={enabled=false}"
	}
	return []string{"-c", "mcp_servers={" + strings.Join(off, ",") + "}"}, nil
}

func withoutModelTools(ctx context.Context, j job) ([]string, error) {
	listing, err := j.run(ctx, "", nil, "debug", "models")
	if err != nil {
		return nil, err
	}
	var catalogue struct {
		Models []map[string]any `json:"models"`
	}
	if json.Unmarshal(listing, &catalogue) != nil || slices.ContainsFunc(catalogue.Models, func(m map[string]any) bool { return m == nil }) {
		return nil, j.failed("the catalogue of models was unreadable")
	}
	for _, model := range catalogue.Models {
		delete(model, "tool_mode")
		delete(model, "multi_agent_version")
		delete(model, "apply_patch_tool_type")
		model["experimental_supported_tools"], model["supports_search_tool"] = []string{}, false
	}
	if listing, err = json.Marshal(catalogue); err != nil {
		return nil, err
	}
	path := filepath.Join(j.dir, "models.json")
	return []string{"-c", "model_catalog_json=" + path}, os.WriteFile(path, listing, 0o600)
}
