package control

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"os"
	"strings"

	"sluice/project/atomicfile"
)

// appendLog adds the rows in one write, and not to a copy of the file, so that runs which share it lose none.
func appendLog(path string, rows []logRow) error {
	lead, err := logLead(path)
	if err != nil {
		return err
	}
	var records [][]string
	for _, row := range rows {
		var record []string
		for _, value := range row {
			record = append(record, string(value.AppendText(nil, 0)))
		}
		records = append(records, record)
	}
	text := bytes.NewBufferString(lead)
	if err := csv.NewWriter(text).WriteAll(records); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err == nil {
		err = cmp.Or(appendWhole(file, text.Bytes()), file.Close())
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, atomicfile.Cause(err))
	}
	return nil
}

// appendWhole takes back the part that a full disk had room for, unless another run's rows already follow it.
func appendWhole(file *os.File, text []byte) error {
	written, err := file.Write(text)
	if err != nil && written > 0 {
		end, _ := file.Seek(0, io.SeekCurrent)
		if info, _ := file.Stat(); info != nil && info.Size() == end {
			// On Windows a file that is open to append cannot be cut.
			_ = os.Truncate(file.Name(), end-int64(written))
		}
	}
	return err
}

// logLead returns what must go ahead of new rows: the header, the end of the file's last line, or nothing.
func logLead(path string) (string, error) {
	header := strings.Join(logColumns.Names(), ",")
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return header + "\n", nil
	}
	file, err := os.Open(path)
	if err != nil {
		return "", fmt.Errorf("cannot read %s: %w", path, atomicfile.Cause(err))
	}
	defer func() { _ = file.Close() }()
	first, _, _ := bufio.NewReader(file).ReadLine()
	if strings.TrimPrefix(string(first), "\ufeff") != header {
		return "", fmt.Errorf("%s does not start with the header of a Write Log task, so the rows would not fit it; move it away, or name another file", path)
	}
	var last [1]byte
	if _, err := file.ReadAt(last[:], info.Size()-1); err == nil && last[0] != '\n' {
		return "\n", nil
	}
	return "", nil
}
