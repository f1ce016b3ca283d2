package dtsx

import (
	"strings"

	"sluice/engine/control"
	"sluice/engine/expr"
	"sluice/engine/spec"
	"sluice/project"
)

var argumentPattern = lazyPattern(`(?:\\"|"(?:\\"[^\s]|[^"])*"|[^\s"])+`)

func (p *part) executeProcess(t *project.Task) {
	data := p.element.data()
	program := data.attr("Executable")
	s := &control.ExecuteProcessSettings{
		Program:      p.pathSetting("Executable", program, Program, stem(baseName(program))),
		SuccessCodes: spec.Value(p.setting("SuccessValue", data.attr("SuccessValue"))), Timeout: spec.Count(p.setting("TimeOut", data.attr("TimeOut"))),
	}
	if folder := data.attr("WorkingDirectory"); folder != "" || p.expressions["WorkingDirectory"] != "" {
		s.Folder = spec.FilePath(p.pathSetting("WorkingDirectory", folder, Folder, baseName(folder)))
	}
	if strings.EqualFold(data.attr("FailTaskIfReturnCodeIsNotSuccessValue"), "false") {
		s.SuccessCodes = "any"
	}
	if name := data.attr("StandardInputVariable"); name != "" {
		s.Input = embed(p.reference(name))
	}
	if name := data.attr("StandardOutputVariable"); name != "" {
		s.Output = spec.VariableName(p.target(name))
	}
	if name := data.attr("StandardErrorVariable"); name != "" {
		s.ErrorOutput = spec.VariableName(p.target(name))
	}
	s.Arguments = p.arguments(program)
	p.ask("it runs %s, which must be there, and mean the same, on this system", baseName(program))
	define(t, control.ExecuteProcess, s)
}

// arguments cuts a program's command line into a list, with parameters for its passwords and paths.
func (p *part) arguments(program string) (list []spec.Value) {
	line := &template{text: p.element.data().attr("Arguments")}
	if text := p.take("Arguments"); text != "" {
		line.text = ""
		p.unfold(line, text, func(v *value) bool {
			return !v.assigned && strings.Contains(v.saved, " ") && !windowsPath().MatchString(v.saved)
		}, 0)
		p.ask("its command line was cut into arguments; a variable's value now stays inside one argument, even with spaces")
	}
	pieces := strings.Split(line.text, removed)
	for i := range pieces[1:] {
		pieces[i] += line.addHole(expr.VariableName(p.passwordParameter("an argument")), nil)
	}
	line.text = strings.Join(pieces, "")
	previous := ""
	for _, argument := range argumentPattern().FindAllString(line.text, -1) {
		argument = strings.NewReplacer(`\"`, `"`, `"`, "").Replace(argument)
		setting := line.fill(argument)
		if at := secretPart(program, previous, argument); at >= 0 && !holePattern().MatchString(argument) {
			setting = plain(argument[:at]) + "${" + p.passwordParameter("an argument") + "}"
		} else if windowsPath().MatchString(argument) || holePattern().MatchString(argument) && strings.Contains(argument, `\`) {
			setting = p.fillPath(line, argument, stem(baseName(argument)))
		}
		list, previous = append(list, spec.Value(setting)), argument
	}
	return list
}

var (
	secretFlag     = lazyPattern(`^(?:[-/]P|(?i:--?(?:pw|pwd|pass|password)|/(?:pwd|password)))$`)
	secretArgument = lazyPattern(`^((?i:[-/]{0,2}\w*(?:password|pwd|secret)[=:]))(.+)$`)
	// An archiver's password follows its -p with no space.
	archiver = lazyPattern(`(?i)^(7z|(un|win)?rar)`)
)

// secretPart returns where the password starts in a program's argument, or -1 if it seems to have none.
func secretPart(program, previous, argument string) int {
	switch match := secretArgument().FindStringSubmatch(argument); {
	case secretFlag().MatchString(previous):
		return 0
	case match != nil:
		return len(match[1])
	case (previous == "-u" || previous == "--user") && strings.Contains(argument, ":"):
		return strings.Index(argument, ":") + 1
	case len(argument) > 2 && (strings.HasPrefix(argument, "-p") && archiver().MatchString(baseName(program)) ||
		strings.HasPrefix(argument, "-P") && !strings.HasPrefix(strings.ToLower(baseName(program)), "p")):
		// PowerShell has options such as -Path.
		return 2
	}
	return -1
}
