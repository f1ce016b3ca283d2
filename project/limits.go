package project

import "fmt"

// These limits lie well above any real project. They keep a damaged or hostile file from taking all memory or time.
const (
	mostFileBytes = 64 << 20
	// mostItems counts the items of all the lists in a file, or in one piece of settings.
	mostItems      = 500_000
	mostNesting    = 100
	mostComponents = 5000
	// mostNamed is for the tasks and variables of a package, and the parameters, connections and packages of a project.
	mostNamed = 10_000
)

var errTooLarge = fmt.Errorf("a project's file may have up to %d MiB; keep packages in files of their own, and long SQL too", mostFileBytes>>20)

// tooDeep returns a task that lies inside more than so many containers, or nil.
func (c *Container) tooDeep(allowed int) *Task {
	for _, flow := range []*ControlFlow{&c.ControlFlow, c.OnError} {
		for i := 0; flow != nil && i < len(flow.Tasks); i++ {
			if allowed < 0 {
				return &flow.Tasks[i]
			}
			if deep := flow.Tasks[i].tooDeep(allowed - 1); deep != nil {
				return deep
			}
		}
	}
	return nil
}
