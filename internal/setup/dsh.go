package setup

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"bowhead/internal/memory"
)

// DSH is an installation of DeepSeek Harness.
type DSH struct {
	command string
	home    string
}

// DSHProfiles lists the profiles that DSH ships with. Each has plugins of its own.
func DSHProfiles() []string { return []string{"web", "headless"} }

// FindDSH looks for the program that DSH_BIN names, or else for dsh on the PATH.
// It fails with memory.NotFound if there is none.
func FindDSH() (*DSH, error) {
	name := cmp.Or(os.Getenv("DSH_BIN"), "dsh")
	command, err := exec.LookPath(name)
	if err != nil && HasDesktop() {
		return nil, memory.Errorf(memory.NotFound, "the command of DeepSeek Harness (%s) was not found; for its desktop app, %s", name, DesktopAdvice)
	}
	if err != nil {
		return nil, memory.Errorf(memory.NotFound, "DeepSeek Harness (%s) was not found; put dsh on the PATH, or name it in DSH_BIN", name)
	}
	home, err := dshHome()
	if err != nil {
		return nil, fmt.Errorf("find DSH's home: %w", err)
	}
	return &DSH{command: command, home: home}, nil
}

// dshHome reads DSH_HOME as DSH does: blank means unset, and "~" is the user's home.
func dshHome() (string, error) {
	home := os.Getenv("DSH_HOME")
	if strings.TrimSpace(home) == "" {
		home = "~/.dsh"
	}
	if home != "~" && !strings.HasPrefix(filepath.ToSlash(home), "~/") {
		return filepath.Abs(home)
	}
	user, err := os.UserHomeDir()
	return filepath.Join(user, home[1:]), err
}

// Install adds a package from PackDSH to a profile, in place of any earlier one.
func (d *DSH) Install(ctx context.Context, profile string, tarball []byte) error {
	dir, err := d.profileDir(profile)
	if err != nil {
		return err
	}
	if profile == DesktopProfile && !HasDesktop() {
		return memory.Errorf(memory.NotFound, "DeepSeek Harness Desktop has no profile yet; open it once, then %s", DesktopAdvice)
	}
	// pnpm reads the file again whenever another plugin is added, so it stays in the profile.
	// Its name follows its content, since pnpm takes one name for one version.
	digest := sha256.Sum256(tarball)
	name := fmt.Sprintf("%s-%x.tgz", dshPackage, digest[:6])
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return fmt.Errorf("create the profile's folder: %w", err)
	}
	if err := os.WriteFile(filepath.Join(dir, name), tarball, 0o644); err != nil {
		return fmt.Errorf("write the plugin's package: %w", err)
	}
	// A path relative to the profile has no spaces, which DSH's shell on Windows would split at.
	if err := d.run(ctx, "plugin", "--profile", profile, "add", dshPackage+"@file:"+name); err != nil {
		if profile == DesktopProfile {
			err = fmt.Errorf("%w\nFor the desktop app, %s", err, DesktopAdvice)
		}
		// A package that the profile names must stay, or its next install fails.
		if installed, _ := readManifest(dir); !strings.HasSuffix(installed.Dependencies[dshPackage], name) {
			err = errors.Join(err, os.Remove(filepath.Join(dir, name)))
		}
		return fmt.Errorf("install into the %s profile: %w", profile, err)
	}
	return removeTarballs(dir, name)
}

// Remove takes the plugin out of a profile, and reports whether it was there. Memories stay.
func (d *DSH) Remove(ctx context.Context, profile string) (bool, error) {
	dir, err := d.profileDir(profile)
	if err != nil {
		return false, err
	}
	installed, err := readManifest(dir)
	if err != nil || installed.Dependencies[dshPackage] == "" {
		return false, err
	}
	if err := d.run(ctx, "plugin", "--profile", profile, "remove", dshPackage); err != nil {
		return false, fmt.Errorf("remove from the %s profile: %w", profile, err)
	}
	return true, removeTarballs(dir, "")
}

func (d *DSH) profileDir(profile string) (string, error) {
	if !regexp.MustCompile(`^[\pL\pN][\pL\pN._-]*$`).MatchString(profile) || profile == "node_modules" {
		return "", memory.Errorf(memory.Invalid, "%.40q is not the name of a DSH profile; use one such as web or headless", profile)
	}
	return filepath.Join(d.home, "profiles", profile), nil
}

// removeTarballs deletes the packages that earlier installs left in a profile.
func removeTarballs(profileDir, keep string) error {
	names, err := fs.Glob(os.DirFS(profileDir), dshPackage+"-"+strings.Repeat("[0-9a-f]", 12)+".tgz")
	for _, name := range names {
		if name != keep {
			err = errors.Join(err, os.Remove(filepath.Join(profileDir, name)))
		}
	}
	return err
}

// run runs dsh. What it prints is shown only if it fails.
func (d *DSH) run(ctx context.Context, args ...string) error {
	output, err := exec.CommandContext(ctx, d.command, args...).CombinedOutput()
	if err != nil {
		return fmt.Errorf("dsh failed (%w):\n%s", err, bytes.TrimSpace(output))
	}
	return nil
}
