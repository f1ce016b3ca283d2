package atomicfile

import "io/fs"

// Version tells one content of a file from the next. The zero Version is that of no file.
type Version struct {
	exists         bool
	size, modified int64
}

// VersionOf returns the version of a file, whose info is nil if it is not there.
func VersionOf(info fs.FileInfo) Version {
	if info == nil {
		return Version{}
	}
	return Version{true, info.Size(), info.ModTime().UnixNano()}
}
