package sqlserver

import (
	"fmt"
	"slices"
	"strings"

	"sluice/engine/column"
)

// sqlType is a type as SQL Server declares it.
type sqlType struct {
	// name is in lower case, without a size.
	name string
	// length is in characters or bytes, as it is declared, or unlimited.
	length           int
	precision, scale int
}

const (
	unlimited = -1
	// mostBytes is the most that a type with a length holds.
	mostBytes = 8000
	// tickDigits is the most digits that a time has after the mark.
	tickDigits = 7
)

func (t sqlType) is(names ...string) bool { return slices.Contains(names, t.name) }

func (t sqlType) hasLength() bool {
	return t.is("char", "varchar", "nchar", "nvarchar", "binary", "varbinary")
}

// inCodePage reports whether text is stored in the code page of its collation.
func (t sqlType) inCodePage() bool { return t.is("char", "varchar", "text") }

// isCLR reports whether values are objects, which travel as bytes.
func (t sqlType) isCLR() bool { return t.is("hierarchyid", "geometry", "geography") }

// hasEquals reports whether = compares values as they are read.
func (t sqlType) hasEquals() bool {
	return t.hasLength() || t.is("timestamp") || !t.engineType().Variable()
}

func (t sqlType) String() string {
	switch {
	case t.hasLength() && t.length == unlimited:
		return t.name + "(max)"
	case t.hasLength():
		return fmt.Sprintf("%s(%d)", t.name, t.length)
	case t.is("decimal", "numeric"):
		return fmt.Sprintf("%s(%d,%d)", t.name, t.precision, t.scale)
	case t.is("time", "datetime2", "datetimeoffset"):
		return fmt.Sprintf("%s(%d)", t.name, t.scale)
	}
	return t.name
}

// catalogType returns the type that the server's catalog describes. It counts lengths in bytes.
func catalogType(declared string, bytes, precision, scale int) sqlType {
	name, _, _ := strings.Cut(strings.ToLower(declared), "(")
	t := sqlType{name, bytes, precision, scale}
	if !t.hasLength() || bytes <= 0 || bytes > mostBytes {
		t.length = unlimited
	} else if t.is("nchar", "nvarchar") {
		t.length /= 2
	}
	return t
}

// clrType returns the type of a CLR column. A user's own is taken as the bytes that it converts to and from.
func clrType(name string) sqlType {
	if t := (sqlType{name: strings.ToLower(name), length: unlimited}); t.isCLR() {
		return t
	}
	return sized("varbinary", unlimited, mostBytes)
}

// sized returns a type of text or bytes that holds so many units, of which it has at most limit unless it is max.
func sized(name string, length, limit int) sqlType {
	if length <= 0 || length > limit {
		length = unlimited
	}
	return sqlType{name: name, length: length}
}

func nvarchar(length int) sqlType { return sized("nvarchar", length, mostBytes/2) }

// typeFor returns the type that holds every value of one of the engine's.
func typeFor(t column.Type) sqlType {
	if t.Kind == column.Text {
		return nvarchar(int(t.Length))
	}
	if t.Kind == column.Decimal {
		return sqlType{name: "decimal", precision: int(t.Precision), scale: int(t.Scale)}
	}
	return sqlType{name: namesOf[t.Kind][0], length: unlimited, scale: tickDigits}
}

// namesOf has the types that are read as each kind but text, the widest first.
var namesOf = map[column.Kind][]string{
	column.Bool: {"bit"}, column.Int: {"bigint", "int", "smallint", "tinyint"}, column.Float: {"float", "real"},
	column.Decimal: {"decimal", "numeric", "money", "smallmoney"}, column.UUID: {"uniqueidentifier"},
	column.Date: {"date"}, column.Time: {"time"}, column.DateTime: {"datetime2", "datetime", "smalldatetime"}, column.DateTimeTZ: {"datetimeoffset"},
	column.Bytes: {"varbinary", "binary", "image", "timestamp", "hierarchyid", "geometry", "geography"},
}

func (t sqlType) engineType() column.Type {
	switch t.name {
	case "decimal", "numeric":
		return column.Type{Kind: column.Decimal, Precision: uint8(t.precision), Scale: uint8(t.scale)}
	case "money":
		return column.Type{Kind: column.Decimal, Precision: 19, Scale: 4}
	case "smallmoney":
		return column.Type{Kind: column.Decimal, Precision: 10, Scale: 4}
	}
	for kind, names := range namesOf {
		if t.is(names...) {
			return column.Of(kind)
		}
	}
	return column.Type{Length: int32(max(t.length, 0))}
}

// staged returns the type in which values travel. It holds all that fit t, and bulk copy alters none of them.
func (t sqlType) staged() sqlType {
	switch read := t.engineType(); {
	case read.Kind == column.Decimal:
		return sqlType{name: "decimal", precision: column.MaxPrecision, scale: int(read.Scale)}
	case read.Kind == column.Bytes:
		return sized("varbinary", t.length, mostBytes)
	case t.is("sql_variant"):
		return nvarchar(mostBytes / 2)
	default:
		return typeFor(read)
	}
}
