package control

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/encoding"

	"sluice/engine/column"
	"sluice/engine/control/process"
	"sluice/engine/spec"
	"sluice/project/plaintext"
)

// ExecuteProcessSettings configures an Execute Process task.
type ExecuteProcessSettings struct {
	Program      string            `json:"program,omitempty" label:"Program" missing:"name the program to run" help:"A name on the PATH, or a path such as ./load.sh."`
	Arguments    []spec.Value      `json:"arguments,omitempty" label:"Arguments" help:"Each line reaches the program as one argument. No shell reads it, so it needs no quotes."`
	Folder       spec.FilePath     `json:"folder,omitempty" label:"Working folder" filled:"true" help:"The project's folder, unless another is named."`
	SuccessCodes spec.Value        `json:"successCodes,omitempty" label:"Exit codes of success" default:"0" help:"A list such as 0, 2-7, or the word any."`
	Timeout      spec.Count        `json:"timeout,omitempty" label:"Time-out (seconds)" default:"0" help:"After this the program is ended, and the task fails. 0 waits for ever."`
	Input        string            `json:"input,omitempty" label:"Standard input" lines:"3" advanced:"true"`
	Output       spec.VariableName `json:"output,omitempty" label:"Standard output to" advanced:"true"`
	ErrorOutput  spec.VariableName `json:"errorOutput,omitempty" label:"Standard error to" advanced:"true"`
	ExitCode     spec.VariableName `json:"exitCode,omitempty" label:"Exit code to" advanced:"true" help:"The variables are set only if the task succeeds."`
	Encoding     string            `json:"encoding,omitempty" label:"Encoding" default:"UTF-8" advanced:"true" help:"That of the program's input and output, such as IBM850."`
	Environment  []NamedText       `json:"environment,omitempty" label:"Environment" advanced:"true" help:"These are added to Sluice's own environment variables."`
}

// NamedText is an environment variable.
type NamedText struct {
	Name  string     `json:"name" label:"Name" missing:"an environment variable has no name"`
	Value spec.Value `json:"value,omitempty" label:"Value"`
}

// ExecuteProcess is the task that runs a program.
var ExecuteProcess = define(spec.Kind{
	Name: "execute-process", Title: "Execute Process", Icon: "execute-process",
	Help:    "Runs a program with a list of arguments, and can put its output and exit code into variables.",
	Aliases: []string{"program", "command", "shell", "batch", "exe"},
}, planExecuteProcess)

// The most bytes of each output that a variable takes, and that the log shows.
const mostCaptured, mostLogged = 1 << 20, 4 << 10

// processTask is an Execute Process task, resolved.
type processTask struct {
	*ExecuteProcessSettings
	command  process.Command
	project  string
	codes    process.Codes
	encoding encoding.Encoding
	// A variable that has no name is not set.
	output, errorOutput, exitCode column.Column
}

func planExecuteProcess(p *planner, s *ExecuteProcessSettings) {
	p.Irreversible, p.anywhere = "it runs a program", true
	if p.faulty("") {
		return
	}
	t := &processTask{ExecuteProcessSettings: s, project: p.Folder, command: process.Command{Folder: cmp.Or(string(s.Folder), p.Folder)}}
	written := writtenSettings[ExecuteProcessSettings](p)
	p.Summary, t.command.Arguments = strings.Join(append([]string{written.Program}, texts(written.Arguments)...), " "), texts(s.Arguments)
	if slices.ContainsFunc(process.Script(s.Program, texts(written.Arguments)), func(script string) bool { return len(spec.Mentioned(script)) > 0 }) {
		p.warnf("arguments", "%s would run the value of ${…} as a command; pass it in the environment instead", s.Program)
	}
	for _, variable := range s.Environment {
		if t.command.Environment = append(t.command.Environment, variable.Name+"="+string(variable.Value)); strings.Contains(variable.Name, "=") {
			p.errorf("environment", "the name of an environment variable cannot hold =")
		}
	}
	var err error
	if t.codes, err = process.ParseCodes(string(s.SuccessCodes)); err != nil && !p.faulty("successCodes") {
		p.errorf("successCodes", "%v", err)
	}
	if t.encoding, err = plaintext.EncodingNamed(s.Encoding); err != nil {
		p.errorf("encoding", "%v", err)
	} else if t.command.Input, err = t.encoding.NewEncoder().Bytes([]byte(s.Input)); err != nil {
		p.errorf("input", "the input has a character that %s cannot hold", s.Encoding)
	}
	assign := func(field string, name spec.VariableName) (variable column.Column) {
		if slices.Contains(p.assigns, string(name)) {
			p.errorf(field, "the task sets the variable %s twice", name)
		} else if name != "" {
			variable, _ = p.assign(field, string(name))
		}
		return variable
	}
	t.output, t.errorOutput, t.exitCode = assign("output", s.Output), assign("errorOutput", s.ErrorOutput), assign("exitCode", s.ExitCode)
	if s.Folder != "" && !p.faulty("folder") {
		p.expectFile("folder", string(written.Folder), string(s.Folder))
	}
	p.run = t.run
}

func texts(values []spec.Value) (all []string) {
	for _, value := range values {
		all = append(all, string(value))
	}
	return all
}

func (t *processTask) run(ctx context.Context, w *work) (err error) {
	command := t.command
	if command.Program, err = process.Find(t.Program, t.project); err != nil {
		return err
	}
	if written := w.uncommitted(); len(written) > 0 {
		w.log(spec.Warning, "", fmt.Sprintf("the program does not see what this transaction has written to %s; put the task after the transaction", strings.Join(written, ", ")))
	}
	output, errorOutput := &process.Capture{Limit: mostCaptured}, &process.Capture{Limit: mostCaptured}
	command.Output, command.Errors = output, errorOutput
	limited := ctx
	if seconds := min(t.Timeout.Int(), math.MaxInt32); seconds > 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, time.Duration(seconds)*time.Second)
		defer cancel()
	}
	outcome, err := command.Run(limited)
	name, said, complained := filepath.Base(t.Program), t.ending(output), t.ending(errorOutput)
	if said != "" && t.Output == "" {
		w.log("", "", name+" wrote: "+said)
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, context.DeadlineExceeded):
		err = fmt.Errorf("%s was ended by its time-out of %s s", name, t.Timeout)
	case err == nil && !t.codes.Has(outcome.Code):
		err = fmt.Errorf("%s ended with exit code %d", name, outcome.Code)
	}
	if err != nil && complained != "" {
		return fmt.Errorf("%w: %s", err, complained)
	} else if err != nil {
		return err
	}
	if complained != "" && t.ErrorOutput == "" {
		w.log("", "", name+" wrote to standard error: "+complained)
	}
	if outcome.Lingers {
		w.log(spec.Warning, "", name+" has left something running, whose further output is not read")
	}
	return cmp.Or(t.keep(w, t.output, output), t.keep(w, t.errorOutput, errorOutput), setFromText(w, t.exitCode, strconv.Itoa(outcome.Code)))
}

// ending returns the last of an output, fit for the log.
func (t *processTask) ending(output *process.Capture) string {
	kept, _ := output.Bytes()
	text, _ := plaintext.Decode(kept, t.encoding)
	if len(text) > mostLogged {
		text = append([]byte("…"), text[len(text)-mostLogged:]...)
	}
	// Control characters would act on the terminal that shows the log.
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, strings.ToValidUTF8(string(text), "\ufffd")))
}

// keep puts an output into its variable, without the line breaks at its end.
func (t *processTask) keep(w *work, variable column.Column, output *process.Capture) error {
	kept, whole := output.Bytes()
	text, err := plaintext.Decode(kept, t.encoding)
	switch {
	case variable.Name == "":
		return nil
	case !whole:
		return fmt.Errorf("the output is too long for the variable %s, which takes %d MB; have the program write a file", variable.Name, mostCaptured>>20)
	case err != nil:
		return fmt.Errorf("in the output for the variable %s, %w; set the encoding that the program writes", variable.Name, err)
	}
	return setFromText(w, variable, strings.TrimRight(string(text), "\r\n"))
}

func setFromText(w *work, variable column.Column, text string) (err error) {
	if variable.Name == "" {
		return nil
	}
	w.assigned[variable.Name], err = convert(textValue(text), variable)
	return err
}
