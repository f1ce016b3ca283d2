package dtsx

import (
	"slices"

	"sluice/engine/connect/cache"
	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/engine/transform"
)

func (p *part) cache(name string) *cache.Settings {
	s, data := &cache.Settings{}, p.element.data()
	if saved := data.attr("ConnectionString"); saved != "" || p.expressions["ConnectionString"] != "" {
		s.Path = spec.FilePath(p.pathSetting("ConnectionString", saved, File, name))
		p.ask("Sluice cannot read a cache file that SSIS wrote; run the Cache Transform that fills it first")
	}
	var index []*element
	for e := range data.walk() {
		if number(e.attr("IndexPosition")) > 0 {
			index = append(index, e)
		}
	}
	slices.SortStableFunc(index, func(a, b *element) int { return number(a.attr("IndexPosition")) - number(b.attr("IndexPosition")) })
	for _, e := range index {
		s.Index = append(s.Index, cache.IndexColumn{Name: plain(e.attr("ObjectName"))})
	}
	return s
}

// cacheTransform fills the cache from a branch if the cache has other columns than the input, since Sluice caches those as they are.
func (s *step) cacheTransform() {
	in, c := s.input(), s.connection(cache.ConnectionKind)
	settings, picks := &cache.TransformSettings{Connection: c.name, Duplicates: "first"}, &transform.SelectColumnsSettings{}
	if isTrue(s.element.property("TreatDuplicateKeysAsError")) {
		settings.Duplicates = flow.Fail
	}
	for _, e := range s.inputColumns() {
		if f, name := s.origin(in, e), e.property("CacheColumnName"); name != "" {
			picks.Columns = append(picks.Columns, transform.SelectedColumn{Name: f.input(), As: as(field{name: plain(name)}, f.name)})
		}
	}
	if !slices.ContainsFunc(picks.Columns, func(c transform.SelectedColumn) bool { return c.As != "" }) {
		s.outputs[s.output()] = s.add(cache.TransformKind, settings, in)
		return
	}
	s.add(cache.TransformKind, settings, s.help("columns", transform.SelectColumns, picks, in))
	s.outputs[s.output()] = in
}
