package dtsx

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sluice/engine/connect/smtp"
	"sluice/engine/control"
	"sluice/engine/expr"
	"sluice/engine/spec"
	"sluice/project"
)

func (p *part) executePackage(t *project.Task) {
	data, s := p.element.data(), &control.ExecutePackageSettings{}
	child := p.files[p.calledFile(data)]
	switch text, reference := p.take("PackageName"), data.first("Connection").text(); {
	case p.manager(reference).first("PropertyExpression") != nil:
		s.Package = control.PackageName(embed(fmt.Sprintf(`REPLACE(REVERSE(TOKEN(REVERSE(%s), "/\\", 1)), ".dtsx", "")`, p.filePath(reference, File))))
		p.ask("an expression names the file of the package to run, which must be in this project")
		if child != nil {
			child.called = true
		}
	case text != "":
		s.Package = control.PackageName(embed(`REPLACE(` + p.translate(text, reading{}) + `, ".dtsx", "")`))
		p.ask("an expression names the package to run, which must be in this project")
	case child == nil:
		p.refuse("the package that it runs, %s, was not imported", cmp.Or(data.first("PackageName").text(),
			p.manager(data.first("Connection").text()).data().attr("ConnectionString"), "which has no name"))
		return
	default:
		if s.Package, child.called = control.PackageName(child.result.Name), true; !isTrue(p.element.attr("Disabled")) {
			p.calls = append(p.calls, child)
		}
	}
	for _, assignment := range data.all("ParameterAssignment") {
		var target *value
		name := assignment.first("ParameterName").text()
		if child != nil {
			target = child.whole.find("$Package::" + name)
		}
		if target == nil {
			p.refuse("it gives a value to %s, which is no parameter of the package that it runs", name)
			return
		}
		given := embed(p.reference(assignment.first("BindedVariableOrParameterName").text()))
		s.Values = append(s.Values, control.PassedValue{Variable: target.Name, Value: project.Literal{Text: given}})
	}
	if child != nil {
		s.Values = append(s.Values, p.bequests(child)...)
	}
	define(t, control.ExecutePackage, s)
}

func (p *part) expressionTask(t *project.Task) {
	tokens := tokenize(p.element.data().attr("Expression"))
	if nth(tokens, 1).text == ":" {
		// SSIS takes := too.
		tokens = slices.Delete(tokens, 1, 2)
	}
	if !nth(tokens, 0).isVariable() || nth(tokens, 1).text != "=" || nth(tokens, 2).text == "=" {
		// Authors use such a task to hang conditional arrows on.
		p.note("its expression set no variable, so its value goes into one that nothing reads")
		assign(t, p.spareVariable(), p.translate(join(tokens), reading{}))
		return
	}
	name := tokens[0].variable()
	assign(t, p.target(name), p.translate(join(tokens[2:]), reading{path: p.isPath(p.find(name), 0)}))
}

func assign(t *project.Task, variable, expression string) {
	define(t, control.Expression, &control.ExpressionSettings{Assignments: []control.Assignment{{Variable: spec.VariableName(variable), Expression: spec.Expression(expression)}}})
}

var fileOperations = map[string]string{
	"": control.CopyFile, "CopyFile": control.CopyFile, "MoveFile": control.MoveFile, "RenameFile": control.Rename, "DeleteFile": control.DeleteFile,
	"CopyDirectory": control.CopyFolder, "MoveDirectory": control.MoveFolder, "CreateDirectory": control.CreateFolder,
	"DeleteDirectoryContent": control.EmptyFolder, "DeleteDirectory": control.DeleteFolder,
}

func (p *part) fileSystem(t *project.Task) {
	data := p.element.data()
	s := &control.FileSystemSettings{Operation: fileOperations[data.attr("TaskOperationType")]}
	if s.Operation == "" {
		p.refuse("Sluice has no operation %s", data.attr("TaskOperationType"))
		return
	}
	end := func(which string, kind PlaceKind) spec.FilePath {
		reference := data.attr("Task" + which + "Path")
		if text := p.expressions[which]; text != "" {
			// Authors put the path itself there, and SSIS takes it.
			return spec.FilePath(p.pathSetting(which, "", kind, p.place.Task))
		} else if !isTrue(data.attr("TaskIs" + which + "Variable")) {
			return spec.FilePath(embed(p.filePath(reference, kind)))
		}
		p.value(reference).holds(kind)
		return spec.FilePath(embed(p.reference(reference)))
	}
	kind := File
	if s.OnFolder() {
		kind = Folder
	}
	switch s.Path = end("Source", kind); {
	case s.Operation == control.MoveFile:
		// SSIS moves a file only into a folder.
		s.Destination = end("Destination", Folder) + "/"
	case s.HasDestination():
		s.Destination = end("Destination", kind)
	case s.Operation == control.DeleteFile:
		s.IfMissing = "ignore"
	}
	if s.HasDestination() && isTrue(data.attr("TaskOverwriteDestFile")) {
		s.IfExists = "overwrite"
	}
	define(t, control.FileSystem, s)
}

func (p *part) sendMail(t *project.Task) {
	data := p.element.data()
	s := &control.SendMailSettings{
		Connection: p.connect(smtp.ConnectionKind, data.attr("SMTPServer")).name,
		From:       p.setting("FromLine", data.attr("From")), To: p.setting("ToLine", data.attr("To")),
		Cc: p.setting("CCLine", data.attr("CC")), Bcc: p.setting("BCCLine", data.attr("BCC")),
		Subject: p.setting("Subject", data.attr("Subject")), Priority: strings.ToLower(data.attr("Priority")),
	}
	switch source := data.attr("MessageSource"); data.attr("MessageSourceType") {
	case "Variable":
		s.Body = embed(p.reference(source))
	case "FileConnection":
		s.BodyFile = spec.FilePath(embed(p.filePath(source, File)))
	default:
		s.Body = p.setting("MessageSource", source)
	}
	if p.expressions["FileAttachments"] != "" {
		s.Attachments = []spec.FilePath{spec.FilePath(p.pathSetting("FileAttachments", "", File, "attachment"))}
		p.ask("the expression for its attachments must now give one file, not a list or nothing")
	} else {
		files := strings.Split(data.attr("FileAttachments"), "|")
		for _, attachment := range data.all("Attachment") {
			files = append(files, cmp.Or(attachment.attr("FileName"), attachment.text()))
		}
		for _, file := range files {
			if file != "" {
				s.Attachments = append(s.Attachments, spec.FilePath(embed(p.pathReference(file, File, stem(baseName(file))))))
			}
		}
	}
	define(t, control.SendMail, s)
}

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
	for strings.Contains(line.text, removed) {
		line.text = strings.Replace(line.text, removed, line.addHole(expr.VariableName(p.passwordParameter("an argument")), nil), 1)
	}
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
