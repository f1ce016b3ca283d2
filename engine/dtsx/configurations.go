package dtsx

import (
	"cmp"
	"path"
	"slices"
)

var configuredPath = lazyPattern(`^\\Package(\\.*)?\.(Variables|Connections)\[(.*?)\]\.(?:Properties\[)?(\w+)\]?$`)

// configure applies a package's configurations. A variable that one sets becomes a parameter, which is how Sluice takes values from outside.
func (k *pkg) configure() {
	for _, e := range k.root.all("Configurations", "Configuration") {
		name, from, target := e.attr("ObjectName"), e.attr("ConfigurationString"), e.attr("ConfigurationVariable")
		const parent, file, environment, registry = "0", "1", "2", "3"
		switch kind := cmp.Or(e.attr("ConfigurationType"), parent); {
		case !isTrue(k.root.attr("EnableConfig")):
			k.whole.note("the package configuration %q was left out, as configurations were turned off", name)
		case kind == file:
			k.applyFile(name, baseName(from))
		case kind == parent && k.hasParent && k.configuredVariable(target) != nil:
			k.inherited = append(k.inherited, inheritance{from, k.configuredVariable(target)})
		case kind == parent && !k.hasParent && k.configuredVariable(target) != nil && k.apply(target, nil):
			k.whole.ask("%s came from the variable %s of a parent package, which was not imported; it now has the value that the package was saved with", target, from)
		case (kind == environment || kind == registry) && k.apply(target, nil):
			k.whole.ask("%s came from %s; it is now a parameter, with the value that the package was saved with", target, from)
		default:
			k.whole.lose("the package configuration %q (%s) was dropped, so the values saved in the package apply", name, from)
		}
	}
}

func (k *pkg) applyFile(name, file string) {
	found := k.source.find(k.folder.path, file)
	if found == "" {
		found = k.source.find(path.Dir(k.folder.path), file)
	}
	if found == "" {
		k.whole.lose("the package configuration %q was dropped, so the values saved in the package apply; put %s beside the package and import again", name, file)
		return
	}
	root, err := k.source.load(found)
	if err != nil {
		k.whole.lose("the package configuration %q was dropped, as %s cannot be read: %v", name, file, err)
		return
	}
	for _, e := range root.all("Configuration") {
		if !k.apply(e.attr("Path"), new(e.first("ConfiguredValue").text())) {
			k.whole.lose("the value that %s gives %s was dropped", file, e.attr("Path"))
		}
	}
	k.whole.ask("the values in %s are now the defaults of parameters, and that file is no longer read", file)
}

// apply gives a variable or a connection's property a value, if there is one. It reports whether it knows the target.
func (k *pkg) apply(target string, given *string) bool {
	match := configuredPath().FindStringSubmatch(target)
	if match == nil {
		return false
	}
	name, property := match[3], match[4]
	if manager := k.manager(name); match[2] == "Connections" && manager != nil && manager.parent != nil {
		switch {
		case given == nil || property == "Password":
		case property == "ConnectionString":
			manager.data().set(property, *given)
		default:
			expression := &element{name: "PropertyExpression", content: quote(*given), parent: manager}
			expression.set("Name", property)
			manager.children = slices.Insert(manager.children, 0, expression)
		}
		return true
	}
	e := k.configuredVariable(target)
	if saved := e.first("VariableValue"); saved != nil {
		k.configured[e], saved.content = true, *cmp.Or(given, &saved.content)
	}
	return e != nil
}

// configuredVariable returns the variable whose value a configuration sets, or nil. Of several with its name, the path tells which.
func (k *pkg) configuredVariable(target string) (found *element) {
	match := configuredPath().FindStringSubmatch(target)
	if nth(match, 4) != "Value" {
		return nil
	}
	scope, name := match[1], match[3]
	for e := range k.root.walk() {
		if e.first("VariableValue") != nil && (name == qualify(e) || name == e.attr("ObjectName")) && (found == nil || scopePath(e) == scope) {
			found = e
		}
	}
	return found
}

// scopePath returns the containers around a variable, below the package, as a configuration spells them.
func scopePath(variable *element) (scope string) {
	for e := variable.parent; e != nil && e.parent != nil; e = e.parent {
		switch e.name {
		case "Executable":
			scope = `\` + e.attr("ObjectName") + scope
		case "EventHandler":
			scope = ".EventHandlers[" + e.attr("EventName") + "]" + scope
		}
	}
	return scope
}
