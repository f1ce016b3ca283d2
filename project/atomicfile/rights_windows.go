package atomicfile

import (
	"io/fs"
	"os"

	"golang.org/x/sys/windows"
)

// keepRights gives a new file the ACL of the one at path. Some file systems have none.
func keepRights(file *os.File, path string, _ fs.FileInfo) {
	old, err := windows.GetNamedSecurityInfo(path, windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION)
	if err != nil || old == nil {
		return
	}
	var inheritance windows.SECURITY_INFORMATION = windows.UNPROTECTED_DACL_SECURITY_INFORMATION
	if control, _, _ := old.Control(); control&windows.SE_DACL_PROTECTED != 0 {
		inheritance = windows.PROTECTED_DACL_SECURITY_INFORMATION
	}
	if acl, _, err := old.DACL(); err == nil && acl != nil {
		_ = windows.SetNamedSecurityInfo(file.Name(), windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION|inheritance, nil, nil, acl, nil)
	}
}

// checkRename leaves all to awaitFree.
func checkRename(string, fs.FileInfo) error { return nil }
