package care

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAHomeInASyncedFolderGetsAWarning(t *testing.T) {
	root := t.TempDir()
	if err := os.MkdirAll(filepath.Join(root, "shared", ".stfolder"), 0o700); err != nil {
		t.Fatal(err)
	}
	for home, service := range map[string]string{
		"Dropbox (Acme)/bowhead":                               "Dropbox",
		"OneDrive - Acme/Documents/bowhead":                    "OneDrive",
		"Library/Mobile Documents/com~apple~CloudDocs/bowhead": "iCloud",
		"Library/CloudStorage/GoogleDrive-ada@example.com/x":   "Google Drive",
		"shared/notes/bowhead":                                 "Syncthing",
		"src/dropbox-sdk/home":                                 "",
		".local/share/bowhead":                                 "",
	} {
		if got := syncService(filepath.Join(root, home)); got != service {
			t.Errorf("%s is synced by %q, want %q", home, got, service)
		}
	}
	var found Diagnoses
	if examineLocation(filepath.Join(root, "shared"), &found); len(found) != 1 || found[0].Grade != GradeWarning || !strings.Contains(found[0].Message, "BOWHEAD_HOME") {
		t.Errorf("doctor says %+v", found)
	}
}
