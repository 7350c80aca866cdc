package redact

import "strings"

// maxRow bounds a row of a table, in bytes, and maxColumns the columns that are followed down.
const (
	maxRow     = 1024
	maxColumns = 16
)

// table handles a name that ends a cell of a table, as Markdown, psql and mysql draw them. In the header
// it names its column, and below that the next cell. It reports whether the name is in such a place.
func (s *scan) table(n name) bool {
	bar := skip(s.text, n.end, maxName, isCellPadding)
	if inCell(at(s.text, bar)) {
		return false
	}
	start := max(0, bar-maxRow)
	start += strings.LastIndexByte(s.text[start:bar], '\n') + 1
	column := strings.Count(s.text[start:bar], "|")
	if at(s.text, start-1) != '\n' || column == 0 && at(s.text, bar) != '|' && at(s.text, start) != ' ' {
		return false
	}
	below := s.nextLine(bar)
	if !s.isRule(below) {
		// psql's expanded form has no bar before the name.
		first := skip(s.text, start, 16, isBlank)
		inRow := at(s.text, bar) == '|' && (at(s.text, first) == '|' || first == n.start && at(s.text, bar+1) == ' ')
		if inRow {
			s.cell(n, bar+1)
		}
		return inRow
	}
	for row := s.nextLine(below); column <= maxColumns && s.isRow(row, column); row = s.nextLine(row) {
		opening := row
		for range column {
			opening = skip(s.text, opening, maxRow, inCell) + 1
		}
		s.cell(n, opening)
	}
	return true
}

// cell judges the cell that starts at i. Tables mostly describe, so a plain word is never enough.
func (s *scan) cell(n name, i int) {
	v := s.valueAt(skip(s.text, min(i, len(s.text)), maxName, isBlank), "|")
	alone := !inCell(at(s.text, skip(s.text, v.end, maxName, isCellPadding)))
	if alone && len(v.text) >= 6 && v.unwordly() && !isSlug(v.text) && s.holdsSecret(n, ":", v) {
		s.remove(v, n.kind)
	}
}

func inLine(c byte) bool        { return c != '\n' }
func inCell(c byte) bool        { return !oneOf(c, "|\r\n") }
func isCellPadding(c byte) bool { return oneOf(c, " \t`*") }

func (s *scan) nextLine(i int) int { return skip(s.text, i, maxRow, inLine) + 1 }

func (s *scan) lineAt(start int) string {
	return window(s.text, start, max(s.nextLine(start)-1-start, 0))
}

// isRow reports whether the line at start has so many bars.
func (s *scan) isRow(start, bars int) bool {
	line := s.lineAt(start)
	return at(s.text, start-1) == '\n' && strings.TrimSpace(line) != "" && strings.Count(line, "|") >= bars && !s.isRule(start)
}

// isRule reports whether the line at start is the one between a header and its rows.
func (s *scan) isRule(start int) bool {
	line := s.lineAt(start)
	return strings.Contains(line, "-") && len(line) >= 3 && strings.Trim(line, "|-+: \r") == ""
}
