package dtsx

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"sluice/engine/column"
	"sluice/engine/spec"
)

var kindsByName = map[string]column.Kind{
	"bool": column.Bool, "r4": column.Float, "r8": column.Float, "guid": column.UUID, "bytes": column.Bytes, "image": column.Bytes,
	"i1": column.Int, "i2": column.Int, "i4": column.Int, "i8": column.Int, "ui1": column.Int, "ui2": column.Int, "ui4": column.Int, "ui8": column.Int,
	"dbdate": column.Date, "dbtime": column.Time, "dbtime2": column.Time, "dbtimestampoffset": column.DateTimeTZ,
	"date": column.DateTime, "dbtimestamp": column.DateTime, "dbtimestamp2": column.DateTime, "filetime": column.DateTime,
}

// typeOf returns the type of a column of a data flow or of a Lookup's reference.
func typeOf(e *element) column.Type {
	decimal := func(precision, scale int) column.Type {
		precision = min(max(precision, 1), column.MaxPrecision)
		return column.Type{Kind: column.Decimal, Precision: uint8(precision), Scale: uint8(min(max(scale, 0), precision))}
	}
	switch name := strings.TrimPrefix(strings.ToLower(e.attr("dataType")), "dt_"); name {
	case "str", "wstr":
		return column.Type{Length: int32(max(number(e.attr("length")), 0))}
	case "cy":
		return decimal(19, 4)
	case "decimal":
		return decimal(29, number(e.attr("scale")))
	case "numeric":
		return decimal(cmp.Or(number(e.attr("precision")), column.MaxPrecision), number(e.attr("scale")))
	default:
		return column.Of(kindsByName[name])
	}
}

func typeName(t column.Type) spec.TypeName { return spec.TypeName(t.String()) }

// castName spells a type as an expression does, text of any length.
func castName(t column.Type) string {
	return map[column.Kind]string{
		column.Text: "DT_NTEXT", column.Int: "DT_I8", column.Float: "DT_R8", column.Bool: "DT_BOOL", column.UUID: "DT_GUID", column.Bytes: "DT_IMAGE",
		column.Date: "DT_DBDATE", column.Time: "DT_DBTIME2, 7", column.DateTime: "DT_DBTIMESTAMP", column.DateTimeTZ: "DT_DBTIMESTAMPOFFSET, 7",
		column.Decimal: fmt.Sprintf("DT_NUMERIC, %d, %d", t.Precision, t.Scale),
	}[t.Kind]
}

func cast(expression string, t column.Type) string {
	if len(tokenize(expression)) > 1 {
		expression = "(" + expression + ")"
	}
	return "(" + castName(t) + ")" + expression
}

func null(t column.Type) string { return "NULL(" + castName(t) + ")" }

func count(n int) spec.Count { return spec.Count(strconv.Itoa(n)) }

const yes = spec.Bool("true")
