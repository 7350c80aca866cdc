// Package page holds the browser interface: static ES modules and style sheets, with no build step.
//
// The page uses relative URLs only, so it can be served under any path prefix, provided that
// the API is at api/v1/ beside index.html. It needs no inline script or style.
package page

import "embed"

// Files has index.html at its root, and everything that it loads under assets/.
//
//go:embed index.html assets
var Files embed.FS
