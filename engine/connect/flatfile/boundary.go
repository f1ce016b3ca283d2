package flatfile

import "bytes"

// startsField reports whether a field starts at offset to, where data from offset from is outside quotes.
func (s *syntax) startsField(data []byte, from, to int) bool {
	for s.padded && to > from && data[to-1] == ' ' {
		to--
	}
	return to == 0 || data[to-1] == s.newline || s.endsInSeparator(data[from:to])
}

func (s *syntax) endsInSeparator(stretch []byte) bool {
	if ends := bytes.HasSuffix(stretch, s.separator); !ends || len(s.separator) == 1 {
		return ends
	}
	// Separators are found from the left, so with || the text a||| ends in a field that is |.
	stretch = stretch[bytes.LastIndexByte(stretch, s.newline)+1:]
	found := true
	for found && len(stretch) > 0 {
		_, stretch, found = bytes.Cut(stretch, s.separator)
	}
	return found
}

// wholeRecords returns how many bytes of data, which starts at a record, are
// whole records. If data ends inside quotes, open is where they opened; otherwise -1.
func (s *syntax) wholeRecords(data []byte) (length, open int) {
	// Only newlines outside quotes count, so look at each stretch between quoted fields.
	for from, at := 0, 0; ; {
		i := -1
		if s.quote != 0 {
			i = bytes.IndexByte(data[at:], s.quote)
		}
		to := len(data)
		if i >= 0 {
			// A quote opens a field only at its start: 3" nail is plain text.
			if to = at + i; !s.startsField(data, from, to) {
				at = to + 1
				continue
			}
		}
		if last := bytes.LastIndexByte(data[from:to], s.newline); last >= 0 {
			length = from + last + 1
		}
		if i < 0 {
			return length, -1
		}
		closing, _ := s.closingQuote(data, to)
		// Where every field is quoted, the next opens at once, and there is no stretch to look at.
		for closing >= 0 && closing+2 < len(data) && data[closing+2] == s.quote {
			if between := data[closing+1]; between == s.newline {
				length = closing + 2
			} else if between != s.separator[0] || len(s.separator) > 1 {
				break
			}
			to = closing + 2
			closing, _ = s.closingQuote(data, to)
		}
		if closing < 0 {
			return length, to
		}
		from, at = closing+1, closing+1
	}
}
