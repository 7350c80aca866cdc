package setup

import (
	"os"
	"path/filepath"
)

// DesktopProfile is the profile of DeepSeek Harness Desktop. Only the dsh inside the app may change it.
const DesktopProfile = "desktop"

// DesktopAdvice says how to install into that profile.
const DesktopAdvice = "quit the app, set DSH_BIN to the dsh inside it (in its resources, runtime/cli/bin/dsh), " +
	"and run: bowhead setup dsh --profile " + DesktopProfile

// HasDesktop reports whether DeepSeek Harness Desktop has been opened on this machine. It puts no dsh on the PATH.
func HasDesktop() bool {
	home, err := dshHome()
	if err == nil {
		_, err = os.Stat(filepath.Join(home, "profiles", DesktopProfile, "package.json"))
	}
	return err == nil
}
