//go:build !linux && !darwin && !windows

package care

func networkFilesystem(string) string { return "" }
