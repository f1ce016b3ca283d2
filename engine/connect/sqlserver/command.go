package sqlserver

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sluice/engine/column"
	"sluice/engine/connect/sqldb"
)

// command copies a batch of values to the server, where a loop runs the user's SQL for each row in turn.
type command struct {
	conn *conn
	*bound
	markers column.Schema
	// inline is set if the SQL can stand in the loop as it is: it keeps nothing from one row to the next, and never leaves.
	inline bool
	stage  *stageTable
	// limits are what each marker's values must fit.
	limits []sqldb.Stored
}

func (c *conn) Command(ctx context.Context, statement sqldb.Statement, inputs column.Schema) (sqldb.Command, error) {
	tokens := statement.Tokens()
	if c.span != nil && hasUnmatchedCommit(tokens) {
		return nil, errCommitsFreely
	}
	cmd := &command{conn: c, bound: newBound(statement, inputs.Types())}
	cmd.inline = tokens[0].IsAny("exec", "execute", "insert", "update", "delete", "merge") &&
		!slices.ContainsFunc(tokens, func(t sqldb.Token) bool {
			return t.IsAny("declare", "return", "create", "goto") || strings.HasPrefix(t.Text, "#")
		})
	cmd.markers = make(column.Schema, len(inputs))
	var err error
	if call := callIn(tokens); call != nil {
		err = cmd.describeCall(ctx, call)
	} else {
		err = cmd.describeStatement(ctx, statement)
	}
	for i, f := range cmd.parameters {
		cmd.markers[i].Type = f.engineType()
	}
	if err = errors.Join(err, c.addTextLimits(ctx, cmd.parameters)); err != nil {
		return nil, err
	}
	cmd.limits = storedOf(cmd.parameters)
	for i, f := range cmd.parameters {
		cmd.limits[i].Spelling = inputs[i].Spelling
		// A varchar variable is in the database's code page, and would spoil text on its way to a column that has another.
		if c.recodes(f) {
			cmd.parameters[i].sqlType = f.staged()
		}
	}
	cmd.stage, err = c.newStageTable(ctx, cmd.parameters)
	return cmd, err
}

// describeStatement gives each marker the type of the column that it meets, if the server can tell.
func (c *command) describeStatement(ctx context.Context, statement sqldb.Statement) error {
	expected, err := c.conn.expectedTypes(ctx, c.bound)
	if err != nil {
		return err
	}
	for _, marker := range untargeted(statement.Tokens()) {
		expected[marker] = sqlType{}
	}
	stored, err := c.conn.storedFields(ctx, expected, statement.Stores())
	for i, t := range expected {
		if f, known := stored[i]; known {
			t, c.parameters[i].collation = f.sqlType, f.collation
		}
		// Text that is too long for its column is no match in a comparison, and the server refuses to store it.
		switch {
		case t.name == "":
			continue
		case t.is("char", "varchar") && t.length != unlimited:
			t = sized("varchar", mostBytes, mostBytes)
		case t.is("nchar", "nvarchar") && t.length != unlimited:
			t = nvarchar(mostBytes / 2)
		case t.is("binary", "varbinary", "timestamp") && t.length != unlimited:
			t = sized("varbinary", mostBytes, mostBytes)
		case t.is("text"):
			t = sized("varchar", unlimited, mostBytes)
		case !t.hasEquals() && !t.is("xml"):
			continue
		}
		c.parameters[i].sqlType = t
	}
	return err
}

// untargeted lists the markers whose values the server's suggestion would change or
// refuse: those that the SQL parses in a way of its own, or only tests for NULL.
func untargeted(tokens []sqldb.Token) (markers []int) {
	for at, number := range sqldb.NumberedMarkers(tokens) {
		function, after := functionAround(tokens, at), tokens[min(afterMarker(tokens, at), len(tokens)-1)]
		if after.Is("is") || function.IsAny("try_cast", "try_convert") || function.Is("convert") && after.Is(",") {
			markers = append(markers, number-1)
		}
	}
	return markers
}

// functionAround returns the word before the bracket that encloses a token.
func functionAround(tokens []sqldb.Token, at int) sqldb.Token {
	for i := at - 1; i > 0; i-- {
		if tokens[i].Is("(") && tokens[i].Depth == tokens[at].Depth {
			return tokens[i-1]
		}
	}
	return sqldb.Token{}
}

// storedFields returns the columns that markers go straight into, where the server's suggestion is not enough. It suggests
// nothing at all if it cannot for one marker, as when that is used twice, and never says which code page text is for.
func (c *conn) storedFields(ctx context.Context, suggested []sqlType, stores []sqldb.Store) (map[int]field, error) {
	stores = slices.DeleteFunc(stores, func(s sqldb.Store) bool {
		return s.Column == "" || suggested[s.Marker].name != "" && !suggested[s.Marker].inCodePage()
	})
	if len(stores) == 0 {
		return nil, nil
	}
	fields := map[int]field{}
	return fields, c.probe(ctx, func(c *conn) error {
		for store, t := range sqldb.TablesOf(stores, func(name string) (*table, error) { return c.describeTable(ctx, name) }) {
			if i := column.FindName(namesIn(t.fields), store.Column); i >= 0 {
				fields[store.Marker] = t.fields[i]
			}
		}
		return ctx.Err()
	})
}

// expectedTypes returns the type that the server expects of each marker, where it can tell. It fails if the SQL does not compile.
func (c *conn) expectedTypes(ctx context.Context, b *bound) (types []sqlType, err error) {
	err = c.probe(ctx, func(c *conn) (err error) {
		types, err = c.describeMarkers(ctx, b)
		return err
	})
	return types, err
}

func (c *conn) describeMarkers(ctx context.Context, b *bound) ([]sqlType, error) {
	// These are positions in what the procedure gives.
	const name, declared, bytes, precision, scale = 1, 3, 4, 5, 6
	found, err := c.all(ctx, "EXEC sp_describe_undeclared_parameters "+literal(b.sql))
	types := make([]sqlType, len(b.parameters))
	for _, row := range found {
		for i := range types {
			if strings.EqualFold(row.text(name), variable(i)) {
				types[i] = catalogType(row.text(declared), row.number(bytes), row.number(precision), row.number(scale))
			}
		}
	}
	if !isRefusal(err) {
		return types, err
	}
	if c.babelfish {
		// It does not tell SQL that is at fault from any other, and asking can crash it.
		return types, nil
	}
	// It refuses much that is sound. With the markers' types given, only SQL that is at fault fails to compile.
	const doesNotCompile = 11501
	_, _, err = c.describeResult(ctx, b)
	failure, refused := errors.AsType[serverError](err)
	if refused && (failure.all[len(failure.all)-1].Number != doesNotCompile || strings.Contains(b.sql, "#")) {
		err = nil
	}
	return types, err
}

func (c *command) Markers() column.Schema { return c.markers }

func (c *command) NewCalls() sqldb.Calls {
	return calls{c, sqldb.NewFitted(c.limits, false)}
}

type calls struct {
	*command
	*sqldb.Fitted
}

func (c calls) Run(ctx context.Context, rows []int32) (called sqldb.Called, err error) {
	if err := c.stage.fill(ctx, c.Vectors, rows); err != nil {
		return called, err
	}
	found, err := c.conn.all(ctx, c.loop())
	if err != nil {
		return called, err
	}
	if len(found) == 0 || found[0].number(0) != len(rows) {
		return called, sqldb.ErrNoTransaction
	}
	called.Affected = int64(found[0].number(1))
	for _, row := range found[1:] {
		called.Outputs = append(called.Outputs, row[1:])
	}
	return called, nil
}

// loop returns the batch that runs the SQL for each staged row until one fails. It selects
// how many ran and how many rows they changed, and then each one's outputs.
func (c *command) loop() string {
	declare, selected, fetched, body := "", "", "", c.call()
	for i, f := range c.parameters {
		declare += fmt.Sprintf(", %s %s", variable(i), f)
		selected, fetched = selected+", "+f.valueOf(stagedName(i)), fetched+", "+variable(i)
	}
	if c.inline {
		body = c.sql
	}
	var columns, values, makeOutputs, keepOutputs, giveOutputs string
	for _, marker := range c.outputs {
		columns, values = columns+fmt.Sprintf(", %s %s NULL", stagedName(marker), c.parameters[marker]), values+", "+variable(marker)
	}
	if c.outputs != nil {
		makeOutputs = fmt.Sprintf("DECLARE @sluice_outputs TABLE (%s int%s);", ours, columns)
		keepOutputs, giveOutputs = "INSERT INTO @sluice_outputs VALUES (@sluice_row"+values+");", "SELECT * FROM @sluice_outputs ORDER BY 1;"
	}
	return fmt.Sprintf(`DECLARE @sluice_row int, @sluice_ran int = 0, @sluice_affected bigint = 0, @sluice_error int, @sluice_depth int = @@TRANCOUNT%s; %s
DECLARE sluice_rows CURSOR LOCAL FAST_FORWARD FOR SELECT n%s FROM %s ORDER BY n;
OPEN sluice_rows;
WHILE 1 = 1 BEGIN
FETCH NEXT FROM sluice_rows INTO @sluice_row%s;
IF @@FETCH_STATUS <> 0 BREAK;
%s
;SELECT @sluice_affected = @sluice_affected + @@ROWCOUNT, @sluice_error = @@ERROR;
IF @sluice_error <> 0 OR @@TRANCOUNT < @sluice_depth BREAK;
SET @sluice_ran = @sluice_ran + 1; %s
END;
IF @@TRANCOUNT >= @sluice_depth CLOSE sluice_rows;
SELECT @sluice_ran AS %s, @sluice_affected; %s`, declare, makeOutputs, selected, c.stage.name, fetched, body, keepOutputs, ours, giveOutputs)
}
