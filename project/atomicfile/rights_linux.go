package atomicfile

import (
	"encoding/binary"
	"errors"
	"os"
	"slices"

	"golang.org/x/sys/unix"
)

const aclAttribute = "system.posix_acl_access"

// keepACL gives a file the ACL of the one at path, which sets its mode too. It reports whether both now have none.
func keepACL(file *os.File, path string, regrouped bool) (none bool) {
	isAbsent := func(err error) bool { return errors.Is(err, unix.ENODATA) || errors.Is(err, unix.ENOTSUP) }
	size, err := unix.Getxattr(path, aclAttribute, nil)
	if isAbsent(err) {
		// The folder may have passed one on.
		err = unix.Fremovexattr(int(file.Fd()), aclAttribute)
		return err == nil || isAbsent(err)
	}
	acl := make([]byte, max(size, 0))
	if n, err := unix.Getxattr(path, aclAttribute, acl); err == nil && n == size {
		if regrouped {
			narrow(acl)
		}
		_ = unix.Fsetxattr(int(file.Fd()), aclAttribute, acl, 0)
	}
	return false
}

// narrow leaves the owning group and the others only what every group and the others had. The layout is that of linux/posix_acl_xattr.h.
func narrow(acl []byte) {
	const headerBytes, entryBytes, rightsAt = 4, 8, 2
	const owningGroup, others = 0x04, 0x20
	common := byte(0o7)
	entries := slices.Chunk(acl[headerBytes:], entryBytes)
	for entry := range entries {
		// The tags from here on are the named groups', the mask's and the others'.
		if binary.LittleEndian.Uint16(entry) >= owningGroup {
			common &= entry[rightsAt]
		}
	}
	for entry := range entries {
		if tag := binary.LittleEndian.Uint16(entry); tag == owningGroup || tag == others {
			entry[rightsAt] = common
		}
	}
}

// isMounted reports whether a file is a mount point, as one is that a container is given without its folder.
func isMounted(path string) bool {
	var info unix.Statx_t
	return unix.Statx(unix.AT_FDCWD, path, 0, 0, &info) == nil && info.Attributes&unix.STATX_ATTR_MOUNT_ROOT != 0
}
