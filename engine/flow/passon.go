package flow

import (
	"context"

	"sluice/engine/column"
	"sluice/engine/scope"
)

// PassOver opens the step of a component that a dry run leaves out, which only passes its rows on.
func PassOver(ctx context.Context, env *Env, reason string) (Step, error) {
	env.Scope().PassOver(scope.Skip{Component: env.node.Name, Reason: reason})
	return PassOn(ctx, env)
}

// PassOn opens a step that sends its input to its first output.
func PassOn(context.Context, *Env) (Step, error) {
	return Parallel(func(in *column.Batch, out *Outlet) error {
		out.Send(0, in)
		return nil
	}), nil
}
