package flow

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"sluice/engine/column"
	"sluice/engine/scope"
	"sluice/engine/spec"
	"sluice/project/atomicfile"
	"sluice/project/plaintext"
)

// SQLSource is the three settings that can give some SQL, of which at most one may be set.
type SQLSource struct {
	// Key is that of Text. The keys of the others add Expression and File to it.
	Key        string
	Text       spec.SQL
	Expression spec.Expression
	File       spec.FilePath
}

// Field returns the key of the setting that is set.
func (s SQLSource) Field() string {
	switch {
	case s.File != "":
		return s.Key + "File"
	case s.Expression != "":
		return s.Key + "Expression"
	}
	return s.Key
}

// IsSet reports whether any of the settings is.
func (s SQLSource) IsSet() bool { return s.Text != "" || s.Field() != s.Key }

// NameQuoter is a connection whose SQL can take names from variables.
type NameQuoter interface {
	// WithNames replaces each ${…} inside a quoted name, and quotes the result so that it stays one name.
	WithNames(sql string, values spec.Values) (string, error)
}

// SQL returns the SQL that a source gives for a connection. Unless ok, it is unknown as yet, or at fault as the problems say.
func (c *Context) SQL(source SQLSource, connection Connection) (sql string, ok bool, problems []spec.Problem) {
	sql, err := c.readSQL(source)
	// What an expression gives may come from data, and is not looked into again.
	if quoter, quotes := connection.(NameQuoter); err == nil && quotes && source.Expression == "" {
		sql, err = quoter.WithNames(sql, c.Values)
	}
	if err == nil || errors.Is(err, spec.ErrUnknown) {
		return sql, err == nil, nil
	}
	problem := spec.Problem{Severity: spec.Error, Field: source.Field(), Message: err.Error()}
	if source.File != "" && slices.Contains(c.Unsettled, spec.PlaceIn(c.Catalog, filepath.Clean(string(source.File)))) {
		problem.Severity, problem.Message = spec.Warning, problem.Message+mayBeSeenTo
	}
	return "", false, []spec.Problem{problem}
}

func (c *Context) readSQL(source SQLSource) (string, error) {
	switch {
	case source.File != "" && source.Expression != "" || source.Text != "" && source.Field() != source.Key:
		return "", fmt.Errorf("only one of %[1]s, %[1]sExpression and %[1]sFile can be set; remove the others", source.Key)
	case source.File != "":
		shape, err := c.Catalog.Shape(sqlFile(source.File))
		return shape.Text, err
	case source.Expression == "":
		return string(source.Text), nil
	}
	value, err := c.Values.Evaluate(string(source.Expression))
	switch {
	case err != nil:
		return "", fmt.Errorf("the expression for the SQL: %w", err)
	case value.Type.Kind != column.Text:
		return "", fmt.Errorf("the expression for the SQL gives %s, and must give text", value.Type)
	case value.IsNull(0) || strings.TrimSpace(value.String(0)) == "":
		return "", errors.New("the expression for the SQL gives no text; give its variables a value")
	}
	return value.String(0), nil
}

// sqlFile is the path of a file of SQL, as a subject of the catalog.
type sqlFile string

func (f sqlFile) Place() string { return filepath.Clean(string(f)) }

func (f sqlFile) Key() string { return "sql " + f.Place() }

func (f sqlFile) Describe(ctx context.Context) (spec.Shape, error) {
	const mostBytes = 64 << 20
	file, size, err := scope.From(ctx).Open(f.Place())
	if err != nil {
		return spec.Shape{}, err
	}
	defer func() { _ = file.Close() }()
	if size > mostBytes {
		return spec.Shape{}, fmt.Errorf("%s has more than 64 MiB of SQL; load rows with a data flow instead", f)
	}
	content, err := io.ReadAll(file)
	if err != nil {
		return spec.Shape{}, fmt.Errorf("cannot read %s: %w", f, atomicfile.Cause(err))
	}
	text, err := plaintext.Decode(content, plaintext.UTF8)
	switch {
	case err != nil:
		return spec.Shape{}, fmt.Errorf("%s %w; save it as UTF-8", f, err)
	case slices.Contains(text, 0):
		return spec.Shape{}, fmt.Errorf("%s holds NUL characters, as UTF-16 without a byte order mark does; save it as UTF-8", f)
	case len(bytes.TrimSpace(text)) == 0:
		return spec.Shape{}, fmt.Errorf("%s has no SQL", f)
	}
	return spec.Shape{Text: string(text)}, nil
}

// SQL is Context.SQL for the component's own connection, and reports the problems.
func (p *Planner) SQL(source SQLSource) (sql string, ok bool) {
	if p.Faulty(source.Key) || p.Faulty(source.Key+"Expression") || p.Faulty(source.Key+"File") {
		return "", false
	}
	sql, ok, problems := p.context.SQL(source, p.node.Connection)
	p.problems, p.sql = append(p.problems, problems...), sql
	return sql, ok
}
