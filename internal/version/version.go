// Package version says which Bowhead this is.
package version

// Number is the release's version. A release build sets it with -ldflags -X.
var Number = "0.1.0"
