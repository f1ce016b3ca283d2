package flow

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"sluice/engine/column"
	"sluice/engine/spec"
)

// evidence is an error with the SQL or the row that it is about.
type evidence struct {
	error
	sql, row string
}

func (e *evidence) Unwrap() error { return e.error }

// WithEvidence adds to an error the SQL that failed and the row at fault. Either may be empty.
func WithEvidence(err error, sql, row string) error {
	if err == nil || sql+row == "" {
		return err
	}
	return &evidence{err, sql, row}
}

// AddEvidence puts in a problem what WithEvidence has added to its error.
func AddEvidence(problem *spec.Problem, err error) {
	for found, ok := errors.AsType[*evidence](err); ok; found, ok = errors.AsType[*evidence](found.error) {
		if found.sql != "" {
			problem.SQL = loggable(found.sql)
		}
		if found.row != "" {
			problem.Row = shorten(found.row)
		}
	}
	// A value for such a statement may well be the secret.
	if mayHoldSecret(problem.SQL) {
		problem.Row = ""
	}
}

var (
	setsKey     = regexp.MustCompile(`(?i)identified\s+by|pragma\s+(re)?key`)
	stringInSQL = regexp.MustCompile(`(?s)'(?:[^']|'')*'|'.*|\$\w*\$.*\$\w*\$`)
)

func mayHoldSecret(sql string) bool { return spec.NamesSecret(sql) || setsKey.MatchString(sql) }

// loggable hides the strings of a statement that speaks of a password, as CREATE LOGIN and a linked server's definition do.
func loggable(sql string) string {
	if mayHoldSecret(sql) {
		// Dialects differ on whether that ends a string, so nothing after the first one is safe.
		if strings.Contains(sql, `\'`) {
			sql = sql[:strings.IndexByte(sql, '\'')+1]
		}
		sql = stringInSQL.ReplaceAllString(sql, "'…'")
	}
	return shorten(strings.TrimSpace(sql))
}

func shorten(text string) string {
	end := 8 << 10
	if len(text) <= end {
		return text
	}
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + "…"
}

// describeRow returns all the values of a row that the component has found fault with, but for passwords.
func (e *Env) describeRow(rows *column.Batch, row int) string {
	columns := e.node.Plan.Rejected
	if columns == nil {
		columns = e.node.Input
	}
	// A file's record is one text, in which no field can be hidden.
	hidesSecret := e.node.Kind.Role == Sources && slices.ContainsFunc(e.node.Plan.Outputs[0].Columns.Names(), spec.NamesSecret) &&
		!slices.ContainsFunc(columns.Names(), spec.NamesSecret)
	if len(columns) != len(rows.Vectors) || hidesSecret {
		return ""
	}
	parts := make([]string, len(columns))
	for i, c := range columns {
		if parts[i] = c.Name + " = …"; !spec.NamesSecret(c.Name) {
			parts[i] = c.Name + " = " + rows.Vectors[i].Describe(row)
		}
	}
	return strings.Join(parts, ", ")
}
