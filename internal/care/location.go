package care

import (
	"os"
	"path/filepath"
	"strings"
)

// examineLocation warns of a home where SQLite is unsafe. Its WAL needs memory that all processes
// share, and its files are sound only together.
func examineLocation(home string, diagnoses *Diagnoses) {
	const advice = "move the home to a local folder and set BOWHEAD_HOME; to share memory between machines, use `bowhead serve`"
	if resolved, err := filepath.EvalSymlinks(home); err == nil {
		home = resolved
	}
	if kind := networkFilesystem(home); kind != "" {
		diagnoses.Add("location", GradeWarning, "%s is on a network filesystem (%s), where SQLite can damage the store; %s", home, kind, advice)
	} else if service := syncService(home); service != "" {
		diagnoses.Add("location", GradeWarning, "%s is in a folder that %s syncs, which can damage the store; %s", home, service, advice)
	}
}

// syncService names the service that syncs a folder, going by the names of those above it and the marks left in them.
func syncService(dir string) string {
	names := [][2]string{
		{"dropbox", "Dropbox"}, {"onedrive", "OneDrive"}, {"google drive", "Google Drive"}, {"googledrive", "Google Drive"}, {"my drive", "Google Drive"},
		{"mobile documents", "iCloud"}, {"iclouddrive", "iCloud"}, {"nextcloud", "Nextcloud"}, {"owncloud", "ownCloud"},
		{"nutstore files", "Nutstore"}, {"baidusyncdisk", "Baidu Netdisk"}, {"cloudstorage", "a cloud service"},
	}
	marks := [][2]string{{".dropbox.cache", "Dropbox"}, {".stfolder", "Syncthing"}, {".sync/ID", "Resilio"}, {".nextcloudsync.log", "Nextcloud"}}
	for ; filepath.Dir(dir) != dir; dir = filepath.Dir(dir) {
		base := strings.ToLower(filepath.Base(dir))
		for _, known := range names {
			// An account's name follows as in "OneDrive - Acme", "Dropbox (Acme)" or "GoogleDrive-ada@example.com".
			if account, ok := strings.CutPrefix(base, known[0]); ok && (account == "" || account[0] == ' ' || strings.Contains(account, "@")) {
				return known[1]
			}
		}
		for _, known := range marks {
			if _, err := os.Stat(filepath.Join(dir, known[0])); err == nil {
				return known[1]
			}
		}
	}
	return ""
}
