// Package transform holds the components that reshape or route rows without touching a file or
// database, a file each. Those that gather their whole input need more, and have a package below this one.
package transform
