package care

import "golang.org/x/sys/unix"

// networkFilesystem names the kind of filesystem that holds dir, if that is not local.
func networkFilesystem(dir string) string {
	var fs unix.Statfs_t
	if unix.Statfs(dir, &fs) != nil || fs.Flags&unix.MNT_LOCAL != 0 {
		return ""
	}
	return unix.ByteSliceToString(fs.Fstypename[:])
}
