package flow

import (
	"context"

	"sluice/engine/spec"
)

// ConnectionKind is a kind of connection.
type ConnectionKind struct {
	spec.Kind
	Offers []spec.Offer
	// Extensions are those that its files usually have, the most usual first.
	Extensions []string
	// New makes a connection from resolved settings, without I/O.
	New func(settings any) (Connection, error)
}

// DefineConnection returns the kind with the settings type and constructor filled in.
func DefineConnection[S any](kind ConnectionKind, build func(*S) (Connection, error)) *ConnectionKind {
	kind.NewSettings = func() any { return new(S) }
	kind.New = func(settings any) (Connection, error) { return build(settings.(*S)) }
	return &kind
}

// Connection is a file or database, not yet opened.
type Connection interface {
	// Summary is the line under the connection's name in the designer.
	Summary() string
	// Test says what it finds there, changing nothing.
	Test(ctx context.Context) (string, error)
	// Dataset returns the rows that a request names.
	Dataset(request Request) (Dataset, error)
}

// NamedConnection is a connection that has nothing but its name to tell it from another.
type NamedConnection interface{ SetName(name string) }

// SharedServer is a connection whose queries may read what another's database writes.
type SharedServer interface {
	// Turns is the same for all such connections, which then take turns as if on one database. It is empty if there are none.
	Turns() string
}
