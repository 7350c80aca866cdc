package redact

import "strings"

// maxRow bounds a row of a Markdown table, in bytes, and maxColumns the columns that are followed down.
const (
	maxRow     = 1024
	maxColumns = 16
)

// table handles a name that ends a cell of a Markdown table. In the header it names its column,
// and below that the next cell. It reports whether the name is in such a place.
func (s *scan) table(n name) bool {
	bar := skip(s.text, n.end, maxName, isCellPadding)
	if at(s.text, bar) != '|' {
		return false
	}
	start := max(0, bar-maxRow)
	start += strings.LastIndexByte(s.text[start:bar], '\n') + 1
	if !s.isRow(start) {
		return false
	}
	column, below := strings.Count(s.text[start:bar], "|"), s.nextLine(bar)
	if !s.isRule(below) {
		s.cell(n, bar)
		return true
	}
	for row := s.nextLine(below); column <= maxColumns && s.isRow(row) && !s.isRule(row); row = s.nextLine(row) {
		opening := row - 1
		for range column {
			if opening = skip(s.text, opening+1, maxRow, inCell); at(s.text, opening) != '|' {
				break
			}
		}
		s.cell(n, opening)
	}
	return true
}

// cell judges the cell that the bar at i opens. Tables mostly describe, so a plain word is never enough.
func (s *scan) cell(n name, i int) {
	if at(s.text, i) != '|' {
		return
	}
	v := s.valueAt(skip(s.text, i+1, maxName, isBlank), "|")
	alone := !inCell(at(s.text, skip(s.text, v.end, maxName, isCellPadding)))
	if alone && len(v.text) >= 6 && v.unwordly() && !isSlug(v.text) && s.holdsSecret(n, ":", v) {
		s.remove(v, n.kind)
	}
}

func inLine(c byte) bool        { return c != '\n' }
func inCell(c byte) bool        { return !oneOf(c, "|\r\n") }
func isCellPadding(c byte) bool { return oneOf(c, " \t`*") }

func (s *scan) nextLine(i int) int { return skip(s.text, i, maxRow, inLine) + 1 }

func (s *scan) isRow(start int) bool {
	return at(s.text, start-1) == '\n' && at(s.text, skip(s.text, start, 16, isBlank)) == '|'
}

// isRule reports whether the line at start is the one between a header and its rows.
func (s *scan) isRule(start int) bool {
	end := skip(s.text, start, maxRow, func(c byte) bool { return oneOf(c, "|-: \r") })
	return s.isRow(start) && at(s.text, end) == '\n' && strings.Contains(s.text[start:end], "-")
}
