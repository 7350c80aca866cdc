// Package plugin embeds the DSH plugin, so that the binary can install it without a network.
package plugin

import "embed"

// Files are the files of the npm package, without the binary.
//
//go:embed *.js *.json *.yml
var Files embed.FS
