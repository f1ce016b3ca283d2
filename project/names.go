package project

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Named is anything in a project that is known by its name.
type Named interface{ name() string }

func (p Parameter) name() string  { return p.Name }
func (c Connection) name() string { return c.Name }
func (p Package) name() string    { return p.Name }
func (t Task) name() string       { return t.Name }
func (c Component) name() string  { return c.Name }

// Names lists the names of the items, in order.
func Names[T Named](items []T) []string {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = item.name()
	}
	return names
}

func find[T Named](items []T, name string) *T {
	for i := range items {
		if items[i].name() == name {
			return &items[i]
		}
	}
	return nil
}

// checkNames refuses what could not be told apart, since things are known by name, and what is past the limits.
func (p *Project) checkNames() error {
	errs := []error{
		distinct("parameter", p.Parameters, "the project", mostNamed),
		distinct("connection", p.Connections, "the project", mostNamed),
		distinct("package", p.Packages, "the project", mostNamed),
		p.checkEnvironments(),
	}
	for i := 0; i < len(p.Packages) && cmp.Or(errs...) == nil; i++ {
		errs = p.Packages[i].checkNames(p.Parameters)
	}
	return cmp.Or(errs...)
}

func (p *Package) checkNames(parameters []Parameter) []error {
	place := fmt.Sprintf("package %q", p.Name)
	if deep := p.tooDeep(mostNesting); deep != nil {
		return []error{fmt.Errorf("the task %q of %s is inside more than %d containers; move some to another package", deep.Name, place, mostNesting)}
	}
	var tasks []Task
	for task := range p.AllTasks() {
		tasks = append(tasks, *task)
	}
	errs := []error{
		distinct("task", tasks, place, mostNamed),
		distinct("parameter or variable", slices.Concat(parameters, p.Variables), place, mostNamed),
	}
	for _, task := range tasks {
		errs = append(errs, distinct("component", task.Components, fmt.Sprintf("task %q", task.Name), mostComponents))
	}
	return errs
}

func distinct[T Named](what string, items []T, place string, most int) error {
	several := strings.Replace(what, " or", "s or", 1) + "s"
	if len(items) > most {
		return fmt.Errorf("%s has %d %s, and may have up to %d; split it", place, len(items), several, most)
	}
	seen := make(map[string]bool, len(items))
	for i, name := range Names(items) {
		if strings.TrimSpace(name) == "" {
			return fmt.Errorf("%s %d of %s has no name", what, i+1, place)
		}
		if seen[name] {
			return fmt.Errorf("%s has two %s named %q; rename one", place, several, name)
		}
		seen[name] = true
	}
	return nil
}
