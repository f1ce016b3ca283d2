package dtsx

import (
	"sluice/engine/column"
	"sluice/engine/spec"
	"sluice/project"
)

// pkg converts one package.
type pkg struct {
	*importer
	root   *element
	folder *folder
	result project.Package
	report *PackageReport
	// whole is the part for the package itself.
	whole *part

	values, usedParameters []*value
	// scopes has the values that each task or container declares.
	scopes map[*element][]*value
	// targets names the variables that something sets, and filePaths those that a loop over files does.
	targets, filePaths map[string]bool
	// configured has the variables that a package configuration sets.
	configured    map[*element]bool
	pathFormulas  map[*value]bool
	variableNames names

	// inherited are its variables that a parent gives values, and borrowed names those of them that only the parent declared.
	inherited []inheritance
	borrowed  map[string]bool
	hasParent bool

	taskNames names
	// named has the name that each task got.
	named map[*element]string
	// raiser is the task whose handlers before and after it are being converted, and copies counts the parts that this has repeated.
	raiser *element
	copies int

	managers map[*element]*connection
	// used names the connections that the package has.
	used          map[string]bool
	externalNames map[string]string
	plans         layouts
	// shapes has, for each data flow, the columns of what each component reads or writes.
	shapes map[string]map[string]column.Schema
	// calls are the packages that its enabled tasks run.
	calls  []*pkg
	called bool
}

func newPackage(m *importer, root *element, report *PackageReport, f *folder) *pkg {
	k := &pkg{
		importer: m, root: root, folder: f, report: report, result: project.Package{Name: report.Package},
		scopes: map[*element][]*value{}, targets: map[string]bool{}, filePaths: map[string]bool{}, pathFormulas: map[*value]bool{},
		borrowed: map[string]bool{}, named: map[*element]string{},
		configured: map[*element]bool{}, variableNames: names{}, taskNames: names{}, managers: map[*element]*connection{}, used: map[string]bool{}, shapes: map[string]map[string]column.Schema{},
	}
	k.whole = k.newPart(root, spec.Problem{})
	return k
}

func (k *pkg) convert() {
	k.plans = readLayouts(k.root)
	k.result.Container = k.whole.container()
	k.whole.checkOptions()
	if k.whole.refuseOtherExpressions(); k.whole.refusal != "" {
		k.whole.lose("%s", k.whole.refusal)
	}
	for _, manager := range k.root.all("ConnectionManagers", "ConnectionManager") {
		if manager.attr("CreationName") != "FILE" {
			k.convertManager(manager)
		}
	}
	k.keepSession()
	k.addFirstAndLast()
	if isTrue(k.root.attr("Disabled")) {
		all := k.sequence("Disabled package", project.ControlFlow{})
		all.Container, all.Disabled = k.result.Container, true
		k.result.Container = project.Container{ControlFlow: project.ControlFlow{Tasks: []project.Task{all}}}
		k.whole.ask("it was disabled, so its tasks are in a disabled Sequence")
	}
	k.finishValues()
	if isTrue(k.root.attr("SaveCheckpoints")) {
		k.whole.lose("checkpoints were dropped, so a run after a failure starts at the beginning, unless it is given --resume")
	}
}

// addFirstAndLast adds the package's own handlers before and after its tasks, and then its logs. No rollback is to undo those.
func (k *pkg) addFirstAndLast() {
	first, last := k.whole.raised(before), append(k.whole.raised(after), k.logTasks()...)
	if c := &k.result.Container; c.Transaction && len(first)+len(last) > 0 {
		inner := k.sequence("Transaction", c.ControlFlow)
		inner.Transaction, c.Transaction, c.ControlFlow = true, false, project.ControlFlow{}
		c.Tasks = []project.Task{inner}
	}
	surround(&k.result.ControlFlow, first, last)
}
