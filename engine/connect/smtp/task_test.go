package smtp_test

import (
	"context"
	"encoding/base64"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/mail"
	"slices"
	"strings"
	"testing"

	"sluice/engine"
	"sluice/engine/enginetest"
	"sluice/engine/enginetest/loopback"
	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/project"
)

// mailing returns a project whose one task has these settings, and a parameter called text.
func mailing(t *testing.T, f enginetest.Folder, mock *loopback.SMTP, settings, text string) engine.Document {
	document := f.Flow(fmt.Sprintf("connection Mail smtp {\"url\": \"smtp://%s\"}\ntask Tell send-mail {\"connection\": \"Mail\", %s}", mock.Listen(t), settings))
	document.Project.Parameters, document.Arguments = []project.Parameter{{Name: "text"}}, map[string]string{"text": text}
	return document
}

const annToBob = `"from": "ann@example.com", "to": "bob@example.com"`

// received returns the envelope, and the one message that the server took.
func received(t *testing.T, mock *loopback.SMTP) (envelope string, message *mail.Message) {
	t.Helper()
	commands, messages := mock.Heard()
	if len(messages) != 1 {
		t.Fatalf("the server took %d messages", len(messages))
	}
	commands = slices.DeleteFunc(commands, func(line string) bool { return !strings.Contains(line, "<") })
	return strings.Join(commands, "\n"), loopback.Must(mail.ReadMessage(strings.NewReader(messages[0])))
}

func decoded(message *mail.Message, header string) string {
	return loopback.Must(new(mime.WordDecoder).DecodeHeader(message.Header.Get(header)))
}

func TestAMessageArrivesWhole(t *testing.T) {
	f, mock := enginetest.New(t), new(loopback.SMTP)
	const binary, body = "\x00\xff\r\n.\r\n", "Größe\n.\nQUIT\n"
	f.Write(`Tōkyō; "1".bin`, binary)
	f.Succeed(mailing(t, f, mock, `"from": "Änn <ann@example.com>", "to": "bob@example.com; \"Doe; J, Jr\" <j@example.com>;", "cc": "bob@example.com",
		"bcc": "hidden@example.com", "subject": "東京 loaded", "body": "${text}", "priority": "high", "attachments": ["Tōkyō; \"1\".bin"]`, body), engine.Options{})
	envelope, message := received(t, mock)
	if want := "MAIL FROM:<ann@example.com>\nRCPT TO:<bob@example.com>\nRCPT TO:<j@example.com>\nRCPT TO:<hidden@example.com>"; envelope != want {
		t.Errorf("the envelope is\n%s", envelope)
	}
	for header, want := range map[string]string{"From": "Änn", "To": `"Doe; J, Jr" <j@example.com>`, "Cc": "bob@", "Subject": "東京 loaded", "Importance": "high", "Date": ":", "Message-Id": "@"} {
		expect(t, header, decoded(message, header), want)
	}
	if headers := fmt.Sprint(message.Header); strings.Contains(headers, "hidden") {
		t.Errorf("a blind copy shows in %s", headers)
	}
	_, parameters, _ := mime.ParseMediaType(message.Header.Get("Content-Type"))
	parts := multipart.NewReader(message.Body, parameters["boundary"])
	if text := string(loopback.Must(io.ReadAll(loopback.Must(parts.NextPart())))); text != body {
		t.Errorf("the text is %q", text)
	}
	file := loopback.Must(parts.NextPart())
	expect(t, "the file's name", loopback.Must(new(mime.WordDecoder).DecodeHeader(file.FileName())), "Tōkyō")
	if content := string(loopback.Must(io.ReadAll(base64.NewDecoder(base64.StdEncoding, file)))); content != binary {
		t.Errorf("the file holds %q", content)
	}
}

func TestALineBreakAddsNoHeader(t *testing.T) {
	const broken = "x@example.com\r\nBcc: eve@example.com\n\nother text"
	f, mock := enginetest.New(t), new(loopback.SMTP)
	f.Succeed(mailing(t, f, mock, `"from": "=?utf-8?q?Ann=0D=0ABcc=3A_eve?= <ann@example.com>", "to": "bob@example.com", "subject": "${text}", "body": "hi"`, broken), engine.Options{})
	envelope, message := received(t, mock)
	if subject := decoded(message, "Subject"); subject != "x@example.com Bcc: eve@example.com other text" || message.Header.Get("Bcc") != "" || strings.Contains(envelope, "eve") {
		t.Errorf("the headers are %v, and the envelope %s", message.Header, envelope)
	}
	for _, settings := range []string{`"from": "${text}", "to": "bob@example.com"`, `"from": "ann@example.com", "to": "${text}"`, annToBob + `, "cc": "${text}"`, annToBob + `, "bcc": "${text}"`} {
		expect(t, settings, enginetest.Problems(f.Run(mailing(t, f, mock, settings, broken), engine.Options{}).Problems, spec.Error), "cannot hold a line break")
	}
	received(t, mock)
}

func TestAnySubjectReadsAsItWasWritten(t *testing.T) {
	for _, subject := range []string{strings.Repeat("word ", 400) + "end", strings.Repeat("x", 2000), strings.Repeat("é", 2000), "=?utf-8?q?a=0Ab?="} {
		f, mock := enginetest.New(t), new(loopback.SMTP)
		f.Succeed(mailing(t, f, mock, annToBob+`, "subject": "${text}"`, subject), engine.Options{})
		_, message := received(t, mock)
		_, raw := mock.Heard()
		// Servers refuse a longer line.
		if decoded(message, "Subject") != subject || slices.ContainsFunc(strings.Split(raw[0], "\n"), func(line string) bool { return len(line) > 998 }) {
			t.Errorf("the message is\n%.300s", raw[0])
		}
	}
}

func TestTheTextMayComeFromAFile(t *testing.T) {
	f, mock := enginetest.New(t), new(loopback.SMTP)
	f.Write("note.txt", "\ufeffas ${it} is\n")
	f.Succeed(mailing(t, f, mock, annToBob+`, "bodyFile": "note.txt"`, ""), engine.Options{})
	_, message := received(t, mock)
	if text := string(loopback.Must(io.ReadAll(message.Body))); text != "as ${it} is\n" {
		t.Errorf("the text is %q", text)
	}
}

func TestAFailureSaysWhetherAnythingWasSent(t *testing.T) {
	f := enginetest.New(t)
	f.Write("latin.txt", "\xe9")
	for _, c := range []struct{ settings, line, answer, want string }{
		{`, "cc": "typo@example.com"`, "RCPT TO:<typo", "550 5.1.1 unknown", "refused the recipient typo@example.com, so nothing was sent: 550 5.1.1 unknown"},
		{"", "MAIL", "530 log in first", "refused the sender ann@example.com"},
		{"", "RCPT", "", "was lost, and nothing was sent"},
		{"", ".", "552 too big", "refused the message, so nothing was sent: 552 too big"},
		{"", ".", "", "may have been sent"},
		{`, "attachments": ["absent.csv"]`, "-", "", "absent.csv does not exist, so nothing was sent"},
		{`, "attachments": ["."]`, "-", "", "is a folder or device"},
		{`, "attachments": ["${text}"]`, "-", "", "an attachment names no file"},
		{`, "bodyFile": "latin.txt"`, "-", "", "latin.txt line 1 is not UTF-8"},
	} {
		mock := &loopback.SMTP{Answers: map[string]string{c.line: c.answer}}
		expect(t, "the errors", enginetest.Problems(f.Run(mailing(t, f, mock, annToBob+c.settings, ""), engine.Options{}).Problems, spec.Error), c.want)
		if _, messages := mock.Heard(); messages != nil {
			t.Errorf("%s: a message was sent", c.want)
		}
	}
}

func TestStopLeavesASilentServer(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	mock := &loopback.SMTP{OnLine: func(line string) {
		if strings.HasPrefix(line, "RCPT") {
			stop()
			<-t.Context().Done()
		}
	}}
	if report := loopback.Must(mailing(t, enginetest.New(t), mock, annToBob, "").Start(ctx, engine.Options{})).Wait(); report.Status != flow.Stopped {
		t.Errorf("the run %s: %v", report.Status, report.Problems)
	}
}

func TestAnAttachmentIsAsItsTransactionHasWrittenIt(t *testing.T) {
	f, mock := enginetest.New(t), new(loopback.SMTP)
	f.Write("in.csv", "fresh\n1\n")
	f.Write("out.csv", "stale\n")
	f.Succeed(f.Flow(`connection Mail smtp {"url": "smtp://`+mock.Listen(t)+`"}
task All sequence transaction
task Copy
In flat-file-source {"connection": "in.csv"}
Out flat-file-destination {"connection": "out.csv"}
In -> Out
task Tell send-mail {"connection": "Mail", `+annToBob+`, "attachments": ["out.csv"]}
Copy => Tell
end`), engine.Options{})
	_, messages := mock.Heard()
	expect(t, "the message", fmt.Sprint(messages), base64.StdEncoding.EncodeToString([]byte(f.Read("out.csv"))))
}
