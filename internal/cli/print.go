package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"
	"golang.org/x/term"
)

// printer collects a command's output for a person. Nothing that goes through it can drive the terminal.
type printer struct {
	text strings.Builder
	// width is the terminal's, or 0 for a pipe, which gets every line whole.
	width int
}

// print writes result as JSON if that was asked for, and otherwise what show prints.
func (a *app) print(result any, show func(*printer)) error {
	if a.json {
		return a.printJSON(result)
	}
	var p printer
	if file, ok := a.stdout.(*os.File); ok {
		p.width, _, _ = term.GetSize(int(file.Fd()))
	}
	show(&p)
	_, err := fmt.Fprint(a.stdout, p.text.String())
	return err
}

func (a *app) printJSON(result any) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(result); err != nil {
		return err
	}
	_, err := fmt.Fprint(a.stdout, printable(encoded.String()))
	return err
}

// warn tells the person something that is not the result.
func (a *app) warn(format string, args ...any) {
	fmt.Fprintln(a.stderr, printable(fmt.Sprintf(format, args...)))
}

// printable spells out the characters that a terminal would obey, in a form that JSON reads back.
func printable(text string) string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	obeyed := func(r rune) bool {
		return r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r))
	}
	if !strings.ContainsFunc(text, obeyed) {
		return text
	}
	var safe strings.Builder
	for _, r := range text {
		if obeyed(r) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

func (p *printer) line(format string, args ...any) {
	p.text.WriteString(printable(fmt.Sprintf(format, args...)) + "\n")
}

// table aligns rows by display width, which text/tabwriter gets wrong for Chinese. Each cell
// takes one line, and the last column is cut to fit a terminal.
func (p *printer) table(rows [][]string) {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			row[i] = printable(strings.Join(strings.Fields(cell), " "))
			if i == len(widths) {
				widths = append(widths, 0)
			}
			if i < len(row)-1 {
				widths[i] = max(widths[i], runewidth.StringWidth(row[i]))
			}
		}
	}
	for _, row := range rows {
		var cells strings.Builder
		for i, cell := range row[:len(row)-1] {
			cells.WriteString(runewidth.FillRight(cell, widths[i]) + "  ")
		}
		start, last := cells.String(), row[len(row)-1]
		if p.width > 0 {
			const readable = 30
			last = runewidth.Truncate(last, max(p.width-runewidth.StringWidth(start), readable), "…")
		}
		p.text.WriteString(strings.TrimRight(start+last, " ") + "\n")
	}
}

// fields prints names and values, leaving out the empty ones.
func (p *printer) fields(pairs ...[2]string) {
	var rows [][]string
	for _, pair := range pairs {
		if pair[1] != "" {
			rows = append(rows, []string{pair[0] + ":", pair[1]})
		}
	}
	width := p.width
	p.width = 0
	p.table(rows)
	p.width = width
}

// counted writes a number with its noun.
func counted(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
