// Package version says which Bowhead this is.
package version

// Number is the release's version. plugin/package.json has the same.
const Number = "0.1.0"
