package control

import (
	"context"
	"fmt"
	"slices"

	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/project"
)

// fillsOf says how a task fills caches in memory, which a resumed run will not have.
func (f frame) fillsOf(plan *TaskPlan) (fills map[string]Fill) {
	for place := range plan.makes {
		if f.run.options.Journal == nil || !inMemory(place) {
			continue
		}
		values := spec.Values{}
		for _, name := range f.variables.settable {
			values[name] = plan.Values[name]
		}
		fills = merged(fills, map[string]Fill{place: {f.pkg.Name, plan.Name, store(values)}})
	}
	return fills
}

func (f frame) noteFills(fills map[string]Fill) {
	f.gather(func(s *step) { s.entry.Fills = merged(s.entry.Fills, fills) })
}

// expectRefills notes the caches that a skipped step has filled. Each is filled again only if a task comes to read it.
func (f frame) expectRefills(fills map[string]Fill) {
	f.noteFills(fills)
	f.run.update(func() { f.run.unfilled = merged(f.run.unfilled, fills) })
	for place := range fills {
		f.run.memory.Delete(place)
	}
}

// refillFor fills the caches that a task reads, and that a skipped task had filled.
func (f frame) refillFor(ctx context.Context, task *project.Task, values spec.Values) error {
	if f.run.options.past() == nil || task.Kind != project.DataFlow {
		return nil
	}
	reads := f.run.planTask(f.pkg, task, f.run.contextFor(blind, f.variables, values)).reads
	if !slices.ContainsFunc(reads, inMemory) {
		return nil
	}
	f.run.refilling.Lock()
	defer f.run.refilling.Unlock()
	return f.refillAll(ctx, reads, nil)
}

// refillAll fills those of some places that need it. under has the ones that wait for them.
func (f frame) refillAll(ctx context.Context, places, under []string) error {
	for _, place := range places {
		var fill Fill
		f.run.update(func() { fill = f.run.unfilled[place] })
		if _, held := f.run.memory.Load(place); held || fill.Task == "" || f.scope.Earlier(place) != nil || slices.Contains(under, place) {
			continue
		}
		if err := f.refill(ctx, fill, append(slices.Clip(under), place)); err != nil {
			return fmt.Errorf("%s was lost with the run before, and %s cannot fill it again: %s", place, fill.Task, err.Error())
		}
		f.inform("filled %s again, as %s did", place, fill.Task)
	}
	return nil
}

// refill runs just the part of a data flow that leads to the last of some caches.
func (f frame) refill(ctx context.Context, fill Fill, under []string) error {
	pkg := f.run.project.Package(fill.Package)
	task := *pkg.Task(fill.Task)
	variables, _ := newVariables(pkg, f.run.context.Values)
	then, err := fill.Values.values()
	if err != nil {
		return err
	}
	variables.set(then)
	values, _ := variables.view(spec.Values{taskName: textValue(task.Name)}, nil)
	planWith := func(catalog spec.Catalog) *TaskPlan {
		return f.run.planTask(pkg, &task, f.run.contextFor(catalog, variables, values))
	}
	place := under[len(under)-1]
	keepUpstream(&task, planWith(blind).Graph, place)
	if err := f.refillAll(ctx, planWith(blind).reads, under); err != nil {
		return err
	}
	own := f.scope.Nest()
	defer own.Close()
	ctx = own.Context(ctx)
	plan := planWith(spec.LiveCatalog(ctx))
	if first := spec.FirstError(plan.Problems); first != nil {
		return fmt.Errorf("%s: %s", first.Component, first.Message)
	}
	if i := slices.IndexFunc(plan.changes, func(other string) bool { return !inMemory(other) }); i >= 0 {
		return fmt.Errorf("it would write to %s a second time; give the cache a file", plan.changes[i])
	}
	// Its rows are not those of the task that waits for it.
	f.record = &record{pkg: pkg, task: &task}
	if err := plan.run(ctx, &work{frame: f, scope: own}); err != nil {
		return err
	}
	if err := own.Commit(ctx); err != nil {
		return err
	}
	f.run.noteMade(plan.makes)
	return nil
}

// keepUpstream leaves a data flow with the component that fills a place, and those that feed it.
func keepUpstream(task *project.Task, graph *flow.Graph, place string) {
	var kept []string
	for _, node := range graph.Nodes {
		if node.Plan.Makes != nil && node.Plan.Use.Place == place {
			kept = append(kept, node.Name)
		}
	}
	for i := 0; i < len(kept); i++ {
		for _, path := range task.Paths {
			if path.To == kept[i] && !slices.Contains(kept, path.From) {
				kept = append(kept, path.From)
			}
		}
	}
	task.Components = slices.DeleteFunc(slices.Clone(task.Components), func(c project.Component) bool { return !slices.Contains(kept, c.Name) })
	task.Paths = slices.DeleteFunc(slices.Clone(task.Paths), func(p project.Path) bool { return !slices.Contains(kept, p.To) })
}
