package control

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/mail"
	"os"
	"path/filepath"

	"sluice/engine/connect/smtp"
	"sluice/engine/spec"
	"sluice/project/plaintext"
)

// SendMailSettings configures a Send Mail task.
type SendMailSettings struct {
	Connection  spec.ConnectionName `json:"connection,omitempty" label:"Connection" needs:"mail" missing:"choose the mail server's connection"`
	From        string              `json:"from,omitempty" label:"From" missing:"give the sender's address"`
	To          string              `json:"to,omitempty" label:"To" help:"Addresses with commas or semicolons between them."`
	Cc          string              `json:"cc,omitempty" label:"Cc" advanced:"true"`
	Bcc         string              `json:"bcc,omitempty" label:"Bcc" advanced:"true" help:"The other recipients do not see these addresses."`
	Subject     string              `json:"subject,omitempty" label:"Subject"`
	Body        string              `json:"body,omitempty" label:"Message" lines:"6"`
	BodyFile    spec.FilePath       `json:"bodyFile,omitempty" label:"Message from a file" advanced:"true" help:"A UTF-8 file, whose text is sent as it is in the place of the message."`
	Attachments []spec.FilePath     `json:"attachments,omitempty" label:"Attachments" missing:"an attachment names no file"`
	Priority    string              `json:"priority,omitempty" label:"Priority" advanced:"true" default:"normal" choices:"normal=Normal|high=High|low=Low"`
}

// SendMail is the task that sends a message.
var SendMail = define(spec.Kind{
	Name: "send-mail", Title: "Send Mail", Icon: "send-mail",
	Help:    "Sends a message of plain text, with any attachments, through a mail server.",
	Aliases: []string{"email", "smtp", "notify", "alert"},
}, planSendMail)

func planSendMail(p *planner, s *SendMailSettings) {
	p.Irreversible = "it sends mail"
	if p.faulty("") {
		return
	}
	written := writtenSettings[SendMailSettings](p)
	if written.To != "" {
		p.Summary = "To " + written.To
	}
	message := planMessage(p, s)
	if s.Body != "" && s.BodyFile != "" {
		p.errorf("bodyFile", "give the message's text or its file, not both")
	}
	if s.BodyFile != "" && !p.faulty("bodyFile") {
		p.expectFile("bodyFile", string(written.BodyFile), string(s.BodyFile))
		p.read(string(s.BodyFile))
	}
	for i := 0; i < len(s.Attachments) && !p.faulty("attachments"); i++ {
		p.expectFile("attachments", string(written.Attachments[i]), string(s.Attachments[i]))
		p.read(string(s.Attachments[i]))
	}
	if p.faulty("connection") {
		return
	}
	connection, err := p.Connect(string(s.Connection), smtp.Mail)
	if err != nil {
		p.errorf("connection", "%v", err)
		return
	}
	p.run = func(ctx context.Context, w *work) error {
		complete, err := withFiles(w, message, s)
		if err == nil {
			err = connection.(*smtp.Server).Send(ctx, complete)
		}
		if err == nil {
			w.count("sent", 1)
		}
		return err
	}
}

func planMessage(p *planner, s *SendMailSettings) smtp.Message {
	sound := true
	parse := func(key string) (addresses []*mail.Address) {
		if field := spec.FieldOf(s, key); !p.faulty(key) {
			var err error
			if addresses, err = smtp.ParseAddresses(field.Text()); err != nil {
				p.errorf(key, "%s: %v", field.Label(), err)
			}
		}
		sound = sound && !p.faulty(key)
		return addresses
	}
	message := smtp.Message{To: parse("to"), Cc: parse("cc"), Bcc: parse("bcc"), Subject: s.Subject, Body: s.Body, Priority: s.Priority}
	if sound && message.Recipients() == nil {
		p.errorf("to", "give an address to send to")
	}
	if senders := parse("from"); len(senders) == 1 {
		message.From = senders[0]
	} else if !p.faulty("from") {
		p.errorf("from", "give just one sender's address")
	}
	return message
}

// mostMailBytes bounds the files of a message, which is held in memory. Few servers take a quarter of it.
const mostMailBytes = 100 << 20

// withFiles returns the message with its files, as earlier tasks have left them.
func withFiles(w *work, message smtp.Message, s *SendMailSettings) (*smtp.Message, error) {
	var total int64
	read := func(path spec.FilePath) ([]byte, error) {
		place, err := w.content(string(path))
		if err != nil {
			return nil, err
		}
		switch info, err := os.Stat(place); {
		case errors.Is(err, fs.ErrNotExist):
			return nil, fmt.Errorf("the file %s does not exist, so nothing was sent", path)
		case err != nil:
		case !info.Mode().IsRegular():
			return nil, fmt.Errorf("%s is a folder or device, not a file", path)
		case total+info.Size() > mostMailBytes:
			return nil, fmt.Errorf("%s makes the mail larger than %d MB; send its path instead", path, mostMailBytes>>20)
		}
		content, err := w.scope.ReadFile(string(path))
		total += int64(len(content))
		return content, err
	}
	if s.BodyFile != "" {
		text, err := read(s.BodyFile)
		if err != nil {
			return nil, err
		} else if text, err = plaintext.Decode(text, plaintext.UTF8); err != nil {
			return nil, fmt.Errorf("%s %w; save it as UTF-8, or attach it instead", s.BodyFile, err)
		}
		message.Body = string(text)
	}
	for _, path := range s.Attachments {
		content, err := read(path)
		if err != nil {
			return nil, err
		}
		message.Attachments = append(message.Attachments, smtp.Attachment{Name: filepath.Base(string(path)), Content: content})
	}
	return &message, nil
}
