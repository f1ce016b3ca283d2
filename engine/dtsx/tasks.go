package dtsx

import (
	"cmp"
	"slices"
	"strings"

	"sluice/engine/connect/smtp"
	"sluice/engine/control"
	"sluice/engine/spec"
	"sluice/project"
)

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
