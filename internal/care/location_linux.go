package care

import "golang.org/x/sys/unix"

// networkFilesystem names the kind of filesystem that holds dir, if that is not local.
func networkFilesystem(dir string) string {
	var fs unix.Statfs_t
	if unix.Statfs(dir, &fs) != nil {
		return ""
	}
	return networkKind(uint32(fs.Type))
}

func networkKind(magic uint32) string {
	switch magic {
	case unix.NFS_SUPER_MAGIC:
		return "NFS"
	case unix.SMB_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC:
		return "SMB"
	case unix.V9FS_MAGIC:
		return "9P, such as a Windows drive in WSL"
	case unix.CEPH_SUPER_MAGIC:
		return "Ceph"
	case unix.AFS_SUPER_MAGIC, unix.AFS_FS_MAGIC:
		return "AFS"
	case unix.FUSE_SUPER_MAGIC:
		return "FUSE, which may be sshfs, a cloud drive or a virtual machine's share"
	}
	return ""
}
