// Command pack writes the DSH plugin's npm package around a binary of any platform.
// GoReleaser runs it after each build.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"bowhead/internal/setup"
	"bowhead/internal/version"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 5 {
		log.Fatal("usage: pack BINARY GOOS GOARCH FOLDER")
	}
	binary, goos, goarch, folder := os.Args[1], os.Args[2], os.Args[3], os.Args[4]
	tarball, err := setup.PackDSHRelease(binary, goos, goarch)
	if err != nil {
		log.Fatal(err)
	}
	name := fmt.Sprintf("dsh-bowhead_%s_%s_%s.tgz", version.Number, goos, goarch)
	if err := os.WriteFile(filepath.Join(folder, name), tarball, 0o644); err != nil {
		log.Fatal(err)
	}
}
