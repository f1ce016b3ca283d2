package dtsx

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"sluice/engine"
	"sluice/engine/connect/postgres"
	"sluice/engine/connect/server"
	"sluice/engine/connect/sqlserver"
	"sluice/engine/control"
)

// KeepPasswords puts passwords in the system keyring, for the servers that the project now names. They are given by
// the parameters of their logins. One that cannot be stored there lasts until the process ends.
func (r *Result) KeepPasswords(ctx context.Context, passwords map[string]string) (failure error) {
	products := map[string]*server.Product{sqlserver.ConnectionKind.Name: sqlserver.Product, postgres.ConnectionKind.Name: postgres.Product}
	parameters, _ := engine.Document{Project: r.Project}.Context(offline)
	stored := map[string]bool{}
	for _, place := range r.Report.Places {
		password, given := passwords[place.Parameter]
		if !given {
			continue
		}
		used := false
		for i := range r.Project.Packages {
			// A connection may take its server from a package's variable.
			within, _ := control.WithVariables(parameters, &r.Project.Packages[i])
			for _, declared := range r.Project.Connections {
				if products[declared.Kind] == nil || !strings.Contains(string(declared.Settings), "${"+place.PasswordEnv+"}") {
					continue
				}
				kind, _ := engine.Kinds.Connection(declared.Kind)
				settings, problems := kind.Resolve(declared.Settings, within.Values, "")
				target, err := products[declared.Kind].Resolve(settings.(*server.Settings))
				if problems != nil || err != nil || target.User == "" {
					continue
				}
				if used = true; !stored[target.Account()] {
					stored[target.Account()] = true
					target.Hold(password)
					failure = cmp.Or(failure, target.Store(ctx, password))
				}
			}
		}
		if !used {
			failure = cmp.Or(failure, fmt.Errorf("the login for %s has no user or no server yet", place.Server))
		}
	}
	return failure
}
