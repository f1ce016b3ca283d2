package atomicfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"
)

// aclOf gives the owner rw, user 4242 r, and the rest what is asked.
func aclOf(owningGroup, others uint16) []byte {
	const noID = 0xffff
	acl, _ := binary.Append(nil, binary.LittleEndian, []uint16{
		2, 0, 0x01, 6, noID, noID, 0x02, 4, 4242, 0, 0x04, owningGroup, noID, noID, 0x10, 6, noID, noID, 0x20, others, noID, noID,
	})
	return acl
}

func TestAReplacementHasTheOldFilesACLAndNoOther(t *testing.T) {
	for name, want := range map[string][]byte{"one that denies the group": aclOf(0, 0), "none": {}} {
		t.Run(name, func(t *testing.T) {
			folder := t.TempDir()
			path := filepath.Join(folder, "a.txt")
			err := errors.Join(os.WriteFile(path, []byte("old"), 0o640), unix.Setxattr(folder, "system.posix_acl_default", aclOf(6, 4), 0))
			if errors.Is(err, unix.ENOTSUP) {
				t.Skip("the file system has no ACLs")
			} else if len(want) > 0 {
				err = errors.Join(err, unix.Setxattr(path, aclAttribute, want, 0))
			}
			if os.Geteuid() == 0 {
				err = errors.Join(err, os.Chown(path, 4243, 4244))
			}
			var before, after unix.Stat_t
			if err := errors.Join(err, unix.Stat(path, &before), Write(path, []byte("new")), unix.Stat(path, &after)); err != nil {
				t.Fatal(err)
			}
			got := make([]byte, 100)
			size, _ := unix.Getxattr(path, aclAttribute, got)
			if got = got[:max(size, 0)]; !bytes.Equal(got, want) || after.Mode != before.Mode || after.Uid != before.Uid || after.Gid != before.Gid || after.Ino == before.Ino {
				t.Errorf("it has the ACL %x and %+v; want %x and %+v", got, after, want, before)
			}
		})
	}
}

func TestAnACLForAnotherGroupGivesNobodyMore(t *testing.T) {
	for _, c := range []struct{ group, others, want uint16 }{{6, 0, 0}, {0, 4, 0}, {6, 4, 4}} {
		acl := aclOf(c.group, c.others)
		if narrow(acl); !bytes.Equal(acl, aclOf(c.want, c.want)) {
			t.Errorf("%+v gives %x", c, acl)
		}
	}
}
