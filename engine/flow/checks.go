package flow

import (
	"fmt"
	"slices"
	"strings"

	"sluice/engine/spec"
	"sluice/project/atomicfile"
)

func (n *Node) checkOutputs(p *Planner) {
	for _, name := range n.Discard {
		if n.Outputs.Find(name) < 0 {
			p.Errorf("", "it has no output %q to discard", name)
		}
	}
	for i, port := range n.Outputs {
		output := n.Plan.Outputs[i]
		switch wired := n.Wired(i); {
		case wired && output.Idle != "":
			p.Warnf("", "no row can take the %s path, because %s", strings.ToLower(port.Label), output.Idle)
		case !wired && output.Aside != "" && !slices.Contains(n.Discard, port.Name):
			p.Warnf("", "%s go to the %s output, which leads nowhere; wire it, or mark it as discarded", output.Aside, port.Name)
		}
	}
}

// checkFiles finds destinations that would replace each other's work.
func (g *Graph) checkFiles() {
	for i, n := range g.Nodes {
		if n.Plan.Use.Access != Replace {
			continue
		}
		for j, other := range g.Nodes {
			samePart := n.Plan.Part != "" && strings.EqualFold(n.Plan.Part, other.Plan.Part)
			if n.Plan.Part != "" && other.Plan.Part != "" && !samePart {
				continue
			}
			if atomicfile.SamePath(other.Plan.Use.Place, n.Plan.Use.Place) && other.Plan.Use.Access < Write && (!n.Plan.Extends || samePart) && n.Plan.Makes == nil {
				g.Problems = append(g.Problems, spec.Problem{Severity: spec.Warning, Component: n.Name, Field: "connection",
					Message: fmt.Sprintf("it overwrites the file that %s reads", other.Name)})
			}
			if atomicfile.SamePath(other.Plan.Use.Place, n.Plan.Use.Place) && (other.Plan.Use.Access == Write || other.Plan.Use.Access == Replace && j < i) {
				own := "file"
				if samePart {
					own = "sheet or file"
				}
				g.errorf(n.Name, "%s writes %s too; give each its own %s", other.Name, n.Plan.Use.Place, own)
			}
		}
	}
}

// checkAssigns finds components that set one variable, of whose values only one would be kept.
func (g *Graph) checkAssigns() {
	setters := map[string]string{}
	for _, n := range g.Nodes {
		for _, name := range n.Plan.Assigns {
			if other, taken := setters[name]; taken {
				g.errorf(n.Name, "%s sets the variable %s too; give each a variable of its own", other, name)
			}
			setters[name] = n.Name
		}
	}
}
