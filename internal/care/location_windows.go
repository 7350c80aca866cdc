package care

import (
	"path/filepath"

	"golang.org/x/sys/windows"
)

// networkFilesystem names the kind of filesystem that holds dir, if that is not local.
func networkFilesystem(dir string) string {
	root, err := windows.UTF16PtrFromString(filepath.VolumeName(dir) + `\`)
	if err != nil || windows.GetDriveType(root) != windows.DRIVE_REMOTE {
		return ""
	}
	return "a network drive"
}
