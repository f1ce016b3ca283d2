package editor

import (
	"fyne.io/fyne/v2"

	"sluice/engine/connect/cache"
	"sluice/engine/connect/dimension"
	"sluice/engine/connect/excel"
	"sluice/engine/connect/filecolumn"
	"sluice/engine/connect/flatfile"
	"sluice/engine/connect/placeholder"
	"sluice/engine/connect/sqldb"
	"sluice/engine/connect/xmlfile"
	"sluice/engine/lookup"
	"sluice/engine/transform"
	"sluice/engine/transform/aggregate"
	"sluice/engine/transform/join"
	"sluice/engine/transform/sorting"
	"sluice/ui/kit"
)

// addPages gives the kinds that deserve it an editor of their own, and the others a form.
func (e *componentEditor) addPages() {
	switch s := e.settings.(type) {
	case *placeholder.Settings:
		e.addPlaceholderPages(s)
	case *lookup.Settings:
		e.addLookupPages(s)
	case *flatfile.SourceSettings:
		e.addSourcePages(nil, &s.Columns)
	case *sqldb.SourceSettings:
		e.addSourcePages(&s.Selection, &s.Columns)
	case *excel.SourceSettings:
		e.addSourcePages(&s.Selection, &s.Columns)
	case *excel.DestinationSettings:
		e.addSheetDestinationPages(s)
	case *flatfile.DestinationSettings:
		e.addFileDestinationPages(s)
	case *sqldb.DestinationSettings:
		e.addTableDestinationPages(s)
	case *cache.TransformSettings:
		e.addCachePages()
	case *sqldb.CommandSettings:
		e.addCommandPages(s)
	case *transform.UnionAllSettings:
		e.addUnionPages(s)
	case *transform.SelectColumnsSettings:
		e.addSelectPage(s)
	case *transform.DerivedColumnSettings:
		e.addDerivedPages(s)
	case *transform.ConditionalSplitSettings:
		e.addSplitPages(s)
	case *transform.DataConversionSettings:
		e.addConversionPages(s)
	case *sorting.Settings:
		e.addSortPage(s)
	case *aggregate.Settings:
		e.addAggregatePage(s)
	case *dimension.Settings:
		e.addDimensionPages(s)
	case *join.Settings:
		e.addJoinPages(s)
	case *transform.RowCountSettings:
		e.variableType = "int"
		e.addFormPage()
	case *xmlfile.Settings:
		e.addFormPage()
		// Its list has four columns, and grows.
		e.dialog.Size = fyne.NewSize(1100, 560)
	case *filecolumn.ExportSettings:
		e.addFormPage()
		e.dialog.Size.Height = 480
	default:
		e.addFormPage()
	}
}

func (e *componentEditor) addFormPage() {
	rows := append([]fyne.CanvasObject{kit.NewHint(e.kind.Help), e.nameRow()}, e.formRows(e.settings, e.changed, errorSetting)...)
	e.addPage("General", kit.VBox(gap, rows...))
	e.dialog.Size = fyne.NewSize(720, 0)
}
