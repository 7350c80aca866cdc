package setup

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"bowhead/plugin"
)

// dshPackage is the plugin's name in npm's format.
const dshPackage = "dsh-bowhead"

// PackDSH returns the plugin as an npm tarball that holds the binary at this path, and so installs
// without a network. The same binary always gives the same bytes.
func PackDSH(binary string) ([]byte, error) {
	// The fastest level takes a third of the time, and this package seldom travels.
	return pack(binary, gzip.BestSpeed, nil)
}

// PackDSHRelease is PackDSH for a package that travels. It names the platform that the binary was
// built for, so that a package manager refuses it elsewhere.
func PackDSHRelease(binary, goos, goarch string) ([]byte, error) {
	inNode := strings.NewReplacer("windows", "win32", "amd64", "x64").Replace
	return pack(binary, gzip.DefaultCompression, map[string]any{"os": []string{inNode(goos)}, "cpu": []string{inNode(goarch)}})
}

// pack writes the package, with these fields added to its manifest.
func pack(binary string, level int, fields map[string]any) ([]byte, error) {
	program, err := os.ReadFile(binary)
	if err != nil {
		return nil, fmt.Errorf("read the binary to pack: %w", err)
	}
	programName := "bin/bowhead"
	if strings.EqualFold(filepath.Ext(binary), ".exe") {
		programName += ".exe"
	}

	var tarball bytes.Buffer
	compressor, _ := gzip.NewWriterLevel(&tarball, level)
	archive := tar.NewWriter(compressor)
	add := func(name string, mode int64, content []byte) error {
		header := tar.Header{Name: "package/" + name, Mode: mode, Size: int64(len(content)), ModTime: time.Unix(0, 0)}
		if err := archive.WriteHeader(&header); err != nil {
			return err
		}
		_, err := archive.Write(content)
		return err
	}
	err = fs.WalkDir(plugin.Files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := plugin.Files.ReadFile(name)
		if err == nil && name == "package.json" && fields != nil {
			content, err = withFields(content, fields)
		}
		if err != nil {
			return err
		}
		return add(name, 0o644, content)
	})
	if err := errors.Join(err, add(programName, 0o755, program), archive.Close(), compressor.Close()); err != nil {
		return nil, fmt.Errorf("pack the plugin: %w", err)
	}
	return tarball.Bytes(), nil
}

func withFields(manifest []byte, fields map[string]any) ([]byte, error) {
	if err := json.Unmarshal(manifest, &fields); err != nil {
		return nil, err
	}
	return json.MarshalIndent(fields, "", "  ")
}
