package sqldb

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"sluice/engine/flow"
	"sluice/engine/scope"
	"sluice/engine/spec"
)

// session is a scope's connection, which its components take turns on.
type session struct {
	sync.Mutex
	Conn
	login string
	// wrote is set once a writer has had it.
	wrote bool
	// span is what it has last been told.
	span *Span
}

// sessions is a scope's hold on one database: a session for each login, of which at most one writes.
type sessions struct{ open []*session }

// onWriter calls do for the session that writes, if there is one.
func (s *sessions) onWriter(do func(Conn) error) error {
	for _, each := range s.open {
		if each.wrote {
			return do(each.Conn)
		}
	}
	return nil
}

func (s *sessions) Commit(ctx context.Context) error {
	return s.onWriter(func(c Conn) error { return c.Commit(ctx) })
}

func (s *sessions) Save(ctx context.Context, name string) error {
	return s.onWriter(func(c Conn) error { return c.Save(ctx, name) })
}

func (s *sessions) Release(ctx context.Context, name string) error {
	return s.onWriter(func(c Conn) error { return c.Release(ctx, name) })
}

func (s *sessions) Undo(ctx context.Context, name string) error {
	return s.onWriter(func(c Conn) error { return c.Undo(ctx, name) })
}

func (s *sessions) Check(ctx context.Context) error {
	return s.onWriter(func(c Conn) error { return c.Check(ctx) })
}

// Tidy also ends the sessions that have only read, whose locks a later task could wait for.
func (s *sessions) Tidy(ctx context.Context, afresh bool) error {
	s.open = slices.DeleteFunc(s.open, func(each *session) bool {
		if !each.wrote {
			each.Close()
		}
		return !each.wrote
	})
	return s.onWriter(func(c Conn) error { return c.Tidy(ctx, afresh) })
}

func (s *sessions) Close() {
	for _, each := range s.open {
		each.Close()
	}
	s.open = nil
}

// sessionIn returns the scope's session on this database, for a writer or a reader.
func (d *Database) sessionIn(ctx context.Context, in *scope.Scope, writer bool) (*session, error) {
	held, err := in.Session(ctx, spec.Physical(d.Place()), writer, func() scope.Session { return new(sessions) })
	if err != nil {
		return nil, err
	}
	all := held.(*sessions)
	var mine *session
	for _, each := range all.open {
		if each.login == d.Login() {
			mine = each
		} else if each.wrote {
			return nil, d.otherLogin(in)
		}
	}
	if mine == nil {
		conn, err := d.open(ctx)
		if err != nil {
			return nil, err
		}
		mine = &session{Conn: conn, login: d.Login()}
		all.open = append(all.open, mine)
	}
	if span := (Span{Dry: in.IsDry(), Beside: d.isBeside(in)}); in.IsNested() && (mine.span == nil || *mine.span != span) {
		mine.span = &span
		mine.Span(span)
	}
	mine.wrote = mine.wrote || writer
	return mine, nil
}

// otherLogin refuses a second session, which could not see the first's rows, and might wait for its locks for ever.
func (d *Database) otherLogin(in *scope.Scope) error {
	switch {
	case !d.isWrittenIn(in):
		return fmt.Errorf("%s has been written under another login, and a transaction has only one; use one connection for both, or separate tasks", d.Place())
	case in.IsDry():
		return &scope.Skip{Reason: fmt.Sprintf("an earlier task wrote %s under another login, whose uncommitted work this one could not see", d.Place())}
	}
	return fmt.Errorf("an earlier task wrote %s under another login, and a transaction has only one; use one connection for both", d.Place())
}

// isWrittenIn reports whether an earlier task of the same transaction or dry run has written the database.
func (d *Database) isWrittenIn(in *scope.Scope) bool {
	return in.IsNested() && slices.Contains(in.Written(), spec.Physical(d.Place()))
}

// isBeside reports whether one has written another database that SQL here can name.
func (d *Database) isBeside(in *scope.Scope) bool {
	return in.IsNested() && d.Turns() != "" && slices.ContainsFunc(in.Written(), func(place string) bool {
		return place != d.Place() && strings.HasPrefix(place, d.Turns()+"/")
	})
}

// join returns the session for a component, with its transaction begun.
func (d *Database) join(ctx context.Context, env *flow.Env, writer bool) (*session, error) {
	s, err := d.sessionIn(ctx, env.Scope(), writer)
	if err != nil {
		return nil, err
	}
	return s, s.Begin(ctx, writer || env.Writes(d.Place()))
}

// inspect calls look on a connection whose work is then undone. Where earlier tasks hold locks
// it is theirs, since no other would see their tables, and any other could wait for ever.
func inspect[T any](ctx context.Context, d *Database, look func(Conn) (T, error)) (none T, err error) {
	var conn Conn
	if aside := scope.From(ctx).Nest(); d.isWrittenIn(aside) || d.isBeside(aside) {
		defer aside.Close()
		if conn, err = d.sessionIn(ctx, aside, false); err != nil {
			return none, err
		}
	} else {
		if conn, err = d.open(ctx); err != nil {
			return none, err
		}
		defer d.release(ctx, conn)
	}
	if err := conn.Begin(ctx, false); err != nil {
		return none, err
	}
	return look(conn)
}
