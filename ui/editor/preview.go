package editor

import (
	"context"
	"errors"
	"fmt"

	"fyne.io/fyne/v2"
	"github.com/dustin/go-humanize/english"

	"sluice/engine/column"
	"sluice/engine/connect/cache"
	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/ui/grid"
	"sluice/ui/kit"
	"sluice/ui/workspace"
)

const previewRows = 200

// previewPane shows the first rows of something, and what is wrong with them.
type previewPane struct {
	content fyne.CanvasObject
	session *session
	grid    *grid.Grid
	note    *kit.Text
	banner  *kit.Banner
	// run shows for SQL that acts, which nothing else runs.
	run     *kit.Button
	loading job
}

// newPreviewPane puts buttons at the left of the line above the rows.
func (s *session) newPreviewPane(buttons ...fyne.CanvasObject) *previewPane {
	p := &previewPane{session: s, grid: grid.New(""), note: kit.NewHint(""), banner: kit.NewBanner(kit.Error, "")}
	p.run = kit.NewButton("Run and Roll Back", nil).WithIcon("warning")
	p.run.Hidden = true
	line := beside(kit.Dock(kit.Left, kit.HBox(gap, append(buttons, p.run, kit.HBox(0))...), p.note), p.grid.Tools(s.window, s.draft.Workspace()))
	p.content = above(kit.NewCard(kit.Pad(p.grid, 1, 3)), line, p.banner)
	return p
}

func (p *previewPane) clear(message string) {
	p.loading.stop()
	p.run.Hidden = true
	p.grid.SetData(grid.Data{})
	p.grid.SetEmptyMessage(message)
	p.note.SetText("")
	p.say(kit.Error, "")
}

func (p *previewPane) say(tone kit.Tone, text string) {
	p.banner.Set(tone, text)
	// The banner knows its height only once a first layout has given it its width.
	p.content.Refresh()
	p.content.Refresh()
}

// load shows a dataset, or offers to if it acts. choose picks the columns to read from those it has.
func (p *previewPane) load(dataset flow.Dataset, choose func(all column.Schema) column.Schema) {
	if dataset == nil {
		p.clear("Choose what to read, and its first rows show here.")
		return
	}
	if !workspace.Acts(dataset) {
		p.read(dataset, choose)
		return
	}
	p.clear("The rows show once you press Run and Roll Back.")
	p.run.Hidden, p.run.OnTapped = false, func() {
		p.session.catalog().Try(dataset)
		p.read(dataset, choose)
	}
	p.say(kit.Warning, "This SQL may change something or call a procedure, so it runs only when you ask. A rollback does not undo what it commits itself.")
}

func (p *previewPane) read(dataset flow.Dataset, choose func(all column.Schema) column.Schema) {
	p.clear("Loading…")
	start(p.session, &p.loading, func(ctx context.Context) (*flow.Preview, error) {
		shape, err := dataset.Describe(ctx)
		if err != nil {
			return nil, err
		}
		return flow.Peek(ctx, dataset, choose(shape.Columns), previewRows)
	}, p.show)
}

func everyColumn(all column.Schema) column.Schema { return all }

func (p *previewPane) show(preview *flow.Preview, err error) {
	if errors.Is(err, cache.ErrUnfilled) || errors.Is(err, spec.ErrNoFileYet) {
		p.clear(Sentence(err.Error()))
		return
	}
	if err != nil {
		p.clear("Nothing to show.")
		p.say(kit.Error, Sentence(err.Error()))
		return
	}
	p.grid.SetEmptyMessage("No rows.")
	note, data := english.Plural(preview.Rows.Len(), "row", ""), grid.Data{Table: &preview.Table, Covers: "which is all there are"}
	if preview.More {
		note, data.Covers = "The first "+note, "the first of more"
	}
	p.grid.SetData(data)
	p.note.SetText(note)
	if count := len(preview.Errors); count > 0 {
		p.say(kit.Warning, fmt.Sprintf("%s in these rows. %s", english.Plural(count, "error", ""), Sentence(preview.Errors[0].Error())))
	}
}
