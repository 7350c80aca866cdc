package setup

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"

	"bowhead/plugin"
)

// Backfill is what capturing DSH's stored sessions came to.
type Backfill struct {
	Sessions int `json:"sessions"`
	// Turns counts those that Bowhead did not have.
	Turns int `json:"turns"`
	// Unreadable names each session that DSH could not open, and why.
	Unreadable []string `json:"unreadable"`
}

// Backfill has the binary at this path capture every session that DSH has stored. Only DSH can read
// all its formats of log, so this boots its headless profile with the plugin's backfill in place of
// a task. It calls no model, and the plugin need not be installed.
func (d *DSH) Backfill(ctx context.Context, binary string) (Backfill, error) {
	dir, err := os.MkdirTemp("", "bowhead-backfill-")
	if err != nil {
		return Backfill{}, fmt.Errorf("backfill: %w", err)
	}
	defer os.RemoveAll(dir)

	patch, report := filepath.Join(dir, "backfill.patch.yml"), filepath.Join(dir, "report.json")
	if err := writeBackfillApp(dir, patch, map[string]string{"bin": binary, "report": report}); err != nil {
		return Backfill{}, fmt.Errorf("unpack the plugin: %w", err)
	}
	if err := d.run(ctx, "--profile", "headless", "--patch", patch); err != nil {
		return Backfill{}, fmt.Errorf("backfill: %w", err)
	}
	var outcome Backfill
	data, err := os.ReadFile(report)
	if err == nil {
		err = json.Unmarshal(data, &outcome)
	}
	if err != nil {
		return Backfill{}, fmt.Errorf(`DSH ended without a report; run "/memory backfill" inside DSH instead: %w`, err)
	}
	return outcome, nil
}

func writeBackfillApp(dir, patch string, config map[string]string) error {
	if err := os.CopyFS(dir, plugin.Files); err != nil {
		return err
	}
	// Node imports a Windows path only in the form of a URL.
	entry := url.URL{Scheme: "file", Path: path.Join("/", filepath.ToSlash(dir), "backfill-app.js")}
	type row = map[string]any
	// JSON is also YAML.
	rows, err := json.Marshal([]row{
		{"id": "headless-startup", "disabled": true},
		{"id": "headless-runner", "disabled": true},
		{"insert": []row{{"id": "bowhead-backfill", "name": entry.String(), "config": config}}},
	})
	if err != nil {
		return err
	}
	return os.WriteFile(patch, rows, 0o600)
}
