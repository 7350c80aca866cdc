package setup

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"time"

	"bowhead/plugin"
)

// dshPackage is the plugin's name in npm's format.
const dshPackage = "dsh-bowhead"

// PackDSH returns the plugin as an npm tarball that holds the binary at this path, and so installs
// without a network. The same binary always gives the same bytes.
func PackDSH(binary string) ([]byte, error) {
	program, err := os.ReadFile(binary)
	if err != nil {
		return nil, fmt.Errorf("read the binary to pack: %w", err)
	}
	programName := "bin/bowhead"
	if runtime.GOOS == "windows" {
		programName += ".exe"
	}

	var tarball bytes.Buffer
	// The fastest level takes a third of the time, and this package seldom travels.
	compressor, _ := gzip.NewWriterLevel(&tarball, gzip.BestSpeed)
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
