package redact

import (
	"slices"
	"strings"
)

// maxRow bounds a row of a table, in bytes, and maxColumns the columns that are followed down.
const (
	maxRow     = 1024
	maxColumns = 16
)

// aligned parts the columns that only spaces set apart, as kubectl and sqlite print them.
const aligned = "  "

// table handles a name that ends a cell of a table, as Markdown, a database's shell or a CSV file has
// it. In the header it names its column, and below that the next cell. It reports whether that settles the name.
func (s *scan) table(n name) bool {
	start := s.lineStart(n.start)
	if at(s.text, start-1) != '\n' {
		return false
	}
	border := s.borderBeside(n, start)
	if border == "" {
		return false
	}
	cells := s.cells(start, border)
	column := slices.IndexFunc(cells, func(cell span) bool { return cell.start <= n.start && n.end <= cell.end })
	if column < 0 {
		return false
	}
	drawn := border == "|" || border == "│"
	ruled := s.isRule(s.nextLine(start))
	// A row of one table is not the header of another.
	if (start == s.header.start || start >= s.header.end) && (ruled || len(cells) > 1 && !slices.ContainsFunc(cells, s.isNoTitle)) {
		s.header = span{start: start, end: s.column(n, start, border, column, ruled && drawn)}
	}
	// A bar may also be a pipe, and a comma part a list.
	inRow := column+1 < len(cells) && border != "," && !ruled && (column > 0 || cells[0].start == n.start)
	if inRow {
		s.cell(n, cells[column+1], drawn)
	}
	return drawn && (ruled || inRow)
}

// borderBeside returns what parts the columns of the line at start, if a name ends a cell there.
func (s *scan) borderBeside(n name, start int) string {
	end := skip(s.text, n.end, maxName, isCellPadding)
	if strings.HasPrefix(s.text[end:], "||") {
		return ""
	}
	last := oneOf(at(s.text, end), "\r\n")
	for _, border := range [...]string{"|", "│", "\t", ","} {
		if strings.HasPrefix(s.text[end:], border) || last && strings.Contains(strings.TrimSpace(s.text[start:n.start]), border) {
			return border
		}
	}
	switch {
	case strings.HasPrefix(s.text[n.end:], aligned), last && strings.Contains(strings.TrimSpace(s.text[start:n.end]), aligned):
		return aligned
	case last && at(s.text, start) == ' ': // psql draws a single column without a bar.
		return "|"
	}
	return ""
}

// cells returns the first cells of the line at start, without their padding.
func (s *scan) cells(start int, border string) (cells []span) {
	for text := range strings.SplitSeq(s.lineAt(start), border) {
		from := skip(s.text, start, len(text), isCellPadding)
		to := skipBack(s.text, start+len(text), start+len(text)-from, func(c byte) bool { return isCellPadding(c) || c == '\r' })
		if from < to || border != aligned {
			cells = append(cells, span{start: from, end: to})
		}
		if start += len(text) + len(border); len(cells) > maxColumns {
			break
		}
	}
	return cells
}

func (s *scan) isNoTitle(cell span) bool {
	text := s.text[cell.start:cell.end]
	return !isLetter(at(text, 0)) || !all(text, func(c byte) bool { return isWord(c) || c == ' ' })
}

// column judges the cells under a header, and returns where they end. Unless the table is drawn, each row must be as wide as the header.
func (s *scan) column(n name, header int, border string, column int, drawn bool) int {
	width := len(s.cells(header, border))
	row := s.nextLine(header)
	// A database's shell shows data, where a table in a document describes.
	ofDatabase := strings.Contains(s.lineAt(row), "-+-") && !strings.HasPrefix(s.lineAt(row), "|")
	for ; row < len(s.text) && at(s.text, row-1) == '\n' && strings.TrimSpace(s.lineAt(row)) != ""; row = s.nextLine(row) {
		if s.isRule(row) {
			continue
		}
		cells := s.cells(row, border)
		if len(cells) <= column || !drawn && len(cells) != width {
			break
		}
		cell := cells[column]
		if word := s.text[cell.start:cell.end]; ofDatabase && n.kind == kindPassword && !n.vague && len(word) >= 6 && all(word, isLetter) && !isOrdinaryWord(word) && !isPlaceholder(word) {
			s.add(cell.start, cell.end, n.kind)
		}
		s.cell(n, cell, border != aligned && border != "\t")
	}
	return row
}

// cell judges one cell. Tables mostly describe, so a plain word is never enough. Code is aligned with
// white space too, so without a border it takes a value that looks generated.
func (s *scan) cell(n name, cell span, bordered bool) {
	v := value{text: s.text[cell.start:cell.end], start: cell.start, end: cell.end}
	if len(v.text) >= 6 && v.unwordly() && !isSlug(v.text) && s.holdsSecret(n, ":", v) &&
		(bordered || v.generated(8) && all(v.text, func(c byte) bool { return !oneOf(c, `"'=,;()[]{}`) || c == '=' && len(v.text) > 20 })) {
		s.remove(v, n.kind)
	}
}

// inserted handles a name among the columns of an INSERT statement.
func (s *scan) inserted(n name) {
	_, after, _ := strings.Cut(window(s.lower, n.end, maxRow), ")")
	rest := strings.TrimLeft(after, " \r\n")
	if !strings.HasPrefix(rest, "values") {
		return
	}
	before := s.lower[max(0, n.start-maxRow):n.start]
	opening := strings.LastIndexByte(before, '(')
	if opening < 0 {
		return
	}
	named, column, depth := strings.Count(before[opening:], ","), 0, 0
	end := min(n.end+maxRow, len(s.text))
	for i := end - len(rest) + len("values"); i < end && s.text[i] != ';'; i++ {
		switch c := s.text[i]; {
		case c == '(':
			depth++
		case c == ')':
			if depth--; depth == 0 {
				column = 0
			}
		case c == ',' && depth == 1:
			column++
		case c == '\'' || c == '"':
			v := s.valueAt(i, "")
			if i = max(i, v.end); v.quoted && column == named {
				s.cell(n, span{start: v.start, end: v.end}, true)
			}
		}
	}
}

func inLine(c byte) bool        { return c != '\n' }
func isCellPadding(c byte) bool { return oneOf(c, " `*\"") }

// lineStart goes back to the start of a line, but no further than a row can be long.
func (s *scan) lineStart(i int) int {
	start := max(0, i-maxRow)
	return start + strings.LastIndexByte(s.text[start:i], '\n') + 1
}

func (s *scan) nextLine(i int) int { return skip(s.text, i, maxRow, inLine) + 1 }

func (s *scan) lineAt(start int) string {
	return window(s.text, start, max(s.nextLine(start)-1-start, 0))
}

// isRule reports whether the line at start is one that a table draws between its rows.
func (s *scan) isRule(start int) bool {
	line := s.lineAt(start)
	isStroke := func(r rune) bool { return strings.ContainsRune("|-+=: \r", r) || '─' <= r && r <= '╿' }
	return strings.ContainsAny(line, "-=─═━") && len(line) >= 3 && strings.TrimFunc(line, isStroke) == ""
}
