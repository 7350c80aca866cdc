package rpc

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"testing"

	"bowhead/internal/tools"
	"bowhead/internal/version"
	"bowhead/plugin"
)

var update = flag.Bool("update", false, "rewrite plugin/tools.json")

func TestThePluginListsTheCoresTools(t *testing.T) {
	var want bytes.Buffer
	encoder := json.NewEncoder(&want)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(map[string]any{"guide": tools.Guide, "tools": tools.List()}); err != nil {
		t.Fatal(err)
	}
	if bytes.Contains(want.Bytes(), []byte("{{")) {
		t.Error("DSH reads a double brace in the guide or a tool as a variable, and fails every turn")
	}
	if *update {
		if err := os.WriteFile("../../plugin/tools.json", want.Bytes(), 0o644); err != nil {
			t.Fatal(err)
		}
		return
	}
	if got, _ := plugin.Files.ReadFile("tools.json"); !bytes.Equal(got, want.Bytes()) {
		t.Error("plugin/tools.json is out of date; run: go test ./internal/rpc -update")
	}
}

func TestThePluginHasTheCoresVersion(t *testing.T) {
	var manifest struct{ Version string }
	data, _ := plugin.Files.ReadFile("package.json")
	if err := json.Unmarshal(data, &manifest); err != nil || manifest.Version != version.Number {
		t.Errorf("plugin/package.json has version %q (%v), want %q", manifest.Version, err, version.Number)
	}
}
