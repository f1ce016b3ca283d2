package flow

import (
	"slices"

	"sluice/engine/spec"
)

// Role is a kind's place in a data flow and in the toolbox.
type Role uint8

// The roles. Every role but Sources has an input.
const (
	Sources Role = iota
	Transforms
	Destinations
)

// Port is an input or output of a kind.
type Port struct {
	// Name is the port as a path spells it.
	Name string
	// Label is the port as the canvas shows it; an only output needs none.
	Label string
}

// Ports are a component's inputs, or its outputs.
type Ports []Port

// Find returns the position of the port that a path names, or -1. No name means the first.
func (ports Ports) Find(name string) int {
	if name == "" && len(ports) > 0 && ports[0] != ErrorPort {
		return 0
	}
	return slices.IndexFunc(ports, func(p Port) bool { return p.Name == name })
}

func (ports Ports) names() (names []string) {
	for _, port := range ports {
		names = append(names, port.Name)
	}
	return names
}

// The ports that many kinds have. ErrorPort comes last where a kind has it.
var (
	OutputPort = Port{"output", ""}
	ErrorPort  = Port{"error", "Error"}
)

// Kind is a kind of component.
type Kind struct {
	spec.Kind
	Role Role
	// Inputs is for a kind with several inputs that differ. ManyInputs is for one that takes any number, in the order of their paths.
	Inputs     Ports
	ManyInputs bool
	Outputs    Ports
	// NamedOutputs, if set, returns the outputs that unresolved settings add ahead of Outputs.
	NamedOutputs func(settings any) Ports
	// Plan resolves a component from its resolved settings, without I/O. It
	// reports every problem it can, and fills in as much of the plan as is known.
	Plan func(p *Planner, settings any) Plan
	// Wire, if set, changes settings so that rows reach an output that the user has just wired.
	Wire func(settings any, output string)
}

// Define returns the kind with the settings type and plan function filled in.
func Define[S any](kind Kind, plan func(*Planner, *S) Plan) *Kind {
	kind.NewSettings = func() any { return new(S) }
	kind.Plan = func(p *Planner, settings any) Plan { return plan(p, settings.(*S)) }
	return &kind
}

// OutputsOf returns the outputs of a component with those settings, which are as written.
func (k *Kind) OutputsOf(settings any) Ports {
	if k.NamedOutputs == nil {
		return k.Outputs
	}
	return slices.Concat(k.NamedOutputs(settings), k.Outputs)
}
