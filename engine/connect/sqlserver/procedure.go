package sqlserver

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"sluice/engine/connect/sqldb"
	"sluice/project"
)

// call is SQL that is just EXEC of a procedure.
type call struct {
	procedure []string
	// returned is the marker that takes its return value, or -1.
	returned  int
	arguments []argument
}

type argument struct {
	// name is empty if it is given by position, and marker -1 if it is not one.
	name   string
	marker int
}

// callIn returns the call that the tokens spell, or nil if they are anything else.
func callIn(tokens []sqldb.Token) *call {
	if tokens[len(tokens)-1].Is(";") {
		tokens = tokens[:len(tokens)-1]
	}
	if len(tokens) < 2 || !tokens[0].IsAny("exec", "execute") ||
		slices.ContainsFunc(tokens[1:], func(t sqldb.Token) bool { return t.IsAny(statementWords...) || t.IsAny("select", "(") }) {
		return nil
	}
	numbers, c, at := maps.Collect(sqldb.NumberedMarkers(tokens)), &call{returned: -1, procedure: []string{""}}, 1
	if number, isMarker := numbers[at]; isMarker {
		c.returned, at = number-1, afterMarker(tokens, at)+1
	}
	for ; at < len(tokens); at++ {
		if part := &c.procedure[len(c.procedure)-1]; tokens[at].Is(".") {
			c.procedure = append(c.procedure, "")
		} else if *part == "" {
			*part = tokens[at].Name()
		} else {
			break
		}
	}
	if name := c.procedure[len(c.procedure)-1]; name == "" || strings.HasPrefix(c.procedure[0], "@") {
		return nil
	}
	for first := at; at < len(tokens); at++ {
		if at == first || tokens[at-1].Is(",") {
			c.arguments = append(c.arguments, argument{marker: -1})
		}
		if current := &c.arguments[len(c.arguments)-1]; tokens[at].Is("=") {
			current.name = tokens[at-1].Text
		} else if number, isMarker := numbers[at]; isMarker {
			current.marker = number - 1
		}
	}
	return c
}

// withExec respells as EXEC the two other ways in which SSIS packages call a
// procedure: ODBC's {? = call dbo.P(?, ?)}, and a name followed by its arguments.
func withExec(sql string, tokens []sqldb.Token) string {
	last := len(tokens) - 1
	if tokens[0].Is("{") && tokens[last].Is("}") {
		word := slices.IndexFunc(tokens, func(t sqldb.Token) bool { return t.Is("call") })
		if word < 0 {
			return sql
		}
		called := sql[tokens[word].End():tokens[last].Offset]
		if open := slices.IndexFunc(tokens, func(t sqldb.Token) bool { return t.Is("(") }); open > word && tokens[last-1].Is(")") {
			called = sql[tokens[word].End():tokens[open].Offset] + " " + sql[tokens[open].End():tokens[last-1].Offset]
		}
		return strings.TrimSpace("EXEC " + sql[tokens[0].End():tokens[word].Offset] + called)
	}
	end := nameLength(tokens)
	isName := !tokens[0].IsAny(statementWords...) && !tokens[0].IsAny("select", "throw", "kill", "(")
	if isName && end <= last && (tokens[end].Is("?") || end+2 <= last && tokens[end].Text[0] == '@' && tokens[end+1].Is("=")) {
		return "EXEC " + sql
	}
	return sql
}

// describeCall gives each marker the name and type of its parameter, which would cut and round what does not fit it.
func (c *command) describeCall(ctx context.Context, called *call) error {
	if called.returned >= 0 {
		c.adopt(called.returned, field{name: "@ReturnValue", sqlType: sqlType{name: "int"}})
	}
	o := objectNamed(called.procedure)
	if !o.listed {
		return nil
	}
	found, err := c.conn.all(ctx, fmt.Sprintf(`SELECT %[2]s; SELECT name, TYPE_NAME(CASE WHEN system_type_id = 240 THEN user_type_id ELSE system_type_id END),
		max_length, precision, scale, is_output FROM %[1]s.all_parameters WHERE object_id = %[2]s AND parameter_id > 0 ORDER BY parameter_id`, o.sys, o.id))
	procedure := strings.Join(called.procedure, ".")
	switch {
	case err != nil:
		return err
	case found[0][0] == nil && !strings.HasPrefix(called.procedure[len(called.procedure)-1], "sp_"):
		return fmt.Errorf("%s has no procedure %s, or the login may not use it", c.conn.dialect.Place(), procedure)
	case len(found) == 1:
		// It has no parameters, or is a synonym or a system procedure, whose own are not listed.
		return nil
	}
	parameters := found[1:]
	var names []string
	for _, row := range parameters {
		names = append(names, row.text(0))
	}
	for position, given := range called.arguments {
		if given.name != "" {
			position = slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, given.name) })
		}
		switch {
		case position < 0:
			return fmt.Errorf("%s has no parameter %s%s", procedure, given.name, project.Suggest(given.name, names))
		case position >= len(names):
			return fmt.Errorf("%s takes %s, but is given %d", procedure, english.Plural(len(names), "parameter", ""), len(called.arguments))
		case given.marker < 0:
			continue
		}
		row := parameters[position]
		if c.direction(given.marker) != "" && !row.is(5) {
			return fmt.Errorf("the parameter %s of %s is not an output", names[position], procedure)
		}
		c.adopt(given.marker, field{name: names[position], sqlType: catalogType(row.text(1), row.number(2), row.number(3), row.number(4))})
	}
	return nil
}

func (c *command) adopt(marker int, parameter field) {
	// No variable can have one of the old large types.
	if newer := map[string]string{"text": "varchar", "ntext": "nvarchar", "image": "varbinary"}[parameter.sqlType.name]; newer != "" {
		parameter.sqlType.name = newer
	}
	c.parameters[marker], c.markers[marker].Name = parameter, parameter.name
}
