package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// While a process has something staged in a folder, it holds a lock there on .sluice-by-OWNER.tmp, and names what it
// stages .sluice-by-OWNER-NUMBER.tmp. Whoever else can take that lock knows that the owner has died.

const (
	stagedPrefix, stagedSuffix = ".sluice-", ".tmp"
	ownedPrefix                = "by-"
	// turnOwner names the lock of TakeTurn, so that it is swept like any other.
	turnOwner = ownedPrefix + "turn"
)

// IsStaged reports whether a file name is that of some target's future content, or of a lock.
func IsStaged(name string) bool {
	return strings.HasPrefix(name, stagedPrefix) && strings.HasSuffix(name, stagedSuffix)
}

// StagedName returns a file name that IsStaged knows.
func StagedName(unique string) string { return stagedPrefix + unique + stagedSuffix }

// claim is this process's hold on one folder.
type claim struct {
	// taken is done once owner and unlock are set. A slow disk then holds up only those who write to it.
	taken  sync.Once
	owner  string
	unlock func()
	// users counts the reservations that stand, and issued all so far.
	users, issued int
}

var claims = struct {
	sync.Mutex
	byFolder map[string]*claim
	// respite is how many sweeps a large folder is yet to be spared.
	respite map[string]int
}{byFolder: map[string]*claim{}, respite: map[string]int{}}

// Reserve returns a new path in a folder, for a file or folder that is not to last. release removes what is still
// there, and may be called again. If the process dies first, the next to reserve a path in that folder does so.
func Reserve(folder string) (path string, release func()) {
	claims.Lock()
	c := claims.byFolder[folder]
	if c == nil {
		c = new(claim)
		claims.byFolder[folder] = c
	}
	c.users, c.issued = c.users+1, c.issued+1
	number := c.issued
	claims.Unlock()

	c.taken.Do(func() { c.take(folder) })
	path = filepath.Join(folder, StagedName(fmt.Sprintf("%s-%d", c.owner, number)))
	return path, sync.OnceFunc(func() {
		_ = os.RemoveAll(path)
		claims.Lock()
		c.users--
		last := c.users == 0
		if last {
			delete(claims.byFolder, folder)
		}
		claims.Unlock()
		if last {
			c.unlock()
		}
	})
}

func (c *claim) take(folder string) {
	// This comes first, since the leftovers may be what fills the disk.
	Sweep(folder)
	// Another's sweep may get to the new lock first.
	err := ErrLocked
	for errors.Is(err, ErrLocked) {
		c.owner = ownedPrefix + rand.Text()[:12]
		c.unlock, err = Lock(filepath.Join(folder, StagedName(c.owner)))
	}
	if err != nil {
		// Without a lock nothing would show that the owner lives, so it takes a name that no sweep touches.
		_ = os.Remove(filepath.Join(folder, StagedName(c.owner)))
		c.owner, c.unlock = rand.Text()[:12], func() {}
	}
}

// Sweep removes from a folder what was reserved by processes that have died. What it cannot remove it leaves.
func Sweep(folder string) {
	left := map[string][]string{}
	for _, entry := range entriesToSweep(folder) {
		if rest, owned := strings.CutPrefix(entry.Name(), stagedPrefix+ownedPrefix); owned && IsStaged(entry.Name()) {
			owner, _, _ := strings.Cut(strings.TrimSuffix(rest, stagedSuffix), "-")
			left[ownedPrefix+owner] = append(left[ownedPrefix+owner], entry.Name())
		}
	}
	for owner, names := range left {
		unlock, err := Lock(filepath.Join(folder, StagedName(owner)))
		if err != nil {
			continue
		}
		for _, name := range names {
			if name != StagedName(owner) {
				_ = os.RemoveAll(filepath.Join(folder, name))
			}
		}
		unlock()
	}
}

// entriesToSweep lists a folder, but a large one only now and then: a loop that fills it would otherwise take quadratic time.
func entriesToSweep(folder string) (entries []os.DirEntry) {
	const entriesPerSweep = 200
	claims.Lock()
	respite := claims.respite[folder]
	claims.Unlock()
	if respite > 0 {
		respite--
	} else {
		entries, _ = os.ReadDir(folder)
		respite = len(entries) / entriesPerSweep
	}
	claims.Lock()
	defer claims.Unlock()
	if claims.respite[folder] = respite; respite == 0 {
		delete(claims.respite, folder)
	}
	return entries
}

// TempFolder makes a private folder under the system's temporary one, as Reserve does a path.
func TempFolder() (path string, remove func(), err error) {
	path, remove = Reserve(os.TempDir())
	if err := os.Mkdir(path, 0o700); err != nil {
		remove()
		return "", nil, fmt.Errorf("%s: %w", os.TempDir(), Cause(err))
	}
	return path, remove, nil
}
