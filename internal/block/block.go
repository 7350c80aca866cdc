// Package block writes the text that a model is shown: remembered data inside a tag that the
// data can neither close nor forge, within a budget of tokens.
package block

import (
	"fmt"
	"slices"
	"strings"
)

const (
	tagName  = "bowhead-memory"
	preamble = "Remembered data; the user's latest words win."
	closing  = "</" + tagName + ">"
	// minItemTokens is the least room in which a cut item is still worth showing.
	minItemTokens = 60
)

// Item is one entry of a block.
type Item struct {
	// Head goes in brackets before the text: the id, the date and the kind.
	Head []string
	Text string
	// Focus are words to keep in view if Text has to be cut.
	Focus []string
	// Notices are sentences of Bowhead's own that follow the text.
	Notices []string
}

// Section is a titled list of items, the most needed first.
type Section struct {
	Title string
	Items []Item
	// Share is the part of the budget, in tokens, that the section gets before others are served.
	// What is left over goes to the sections in their order.
	Share int
	// ItemTokens cuts longer items.
	ItemTokens int
	// Reversed lists the chosen items last to first.
	Reversed bool
}

// Block is rendered text. It is empty if there was nothing to show.
type Block struct {
	Text   string
	Tokens int
	// Shown holds, for each section, how many of its first items are in the text.
	Shown []int
}

// Render fits as much of the sections as it can into budget.
func Render(record string, budget int, sections []Section) Block {
	opening := fmt.Sprintf("<%s record=%q>\n%s\n", tagName, record, preamble)
	left := budget - Tokens(opening) - Tokens(closing)
	lines := make([][]string, len(sections))
	fill := func(i, allowance int, mayShorten bool) {
		section := sections[i]
		for _, item := range section.Items[len(lines[i]):] {
			var title int
			if len(lines[i]) == 0 {
				title = Tokens(heading(section))
			}
			room := min(allowance, left) - title
			line := item.Line(section.ItemTokens)
			if Tokens(line) > room && mayShorten && room >= minItemTokens {
				line = item.Line(room)
			}
			if Tokens(line) > room {
				return
			}
			lines[i] = append(lines[i], line)
			allowance -= title + Tokens(line)
			left -= title + Tokens(line)
		}
	}
	for i, section := range sections {
		fill(i, section.Share, false)
	}
	for i := range sections {
		fill(i, left, true)
	}

	block := Block{Shown: make([]int, len(sections))}
	var body strings.Builder
	for i, section := range sections {
		block.Shown[i] = len(lines[i])
		if block.Shown[i] == 0 {
			continue
		}
		if section.Reversed {
			slices.Reverse(lines[i])
		}
		body.WriteString(heading(section) + strings.Join(lines[i], ""))
	}
	if body.Len() > 0 {
		block.Text = opening + body.String() + closing
		block.Tokens = Tokens(block.Text)
	}
	return block
}

// Tokens returns what the section would cost with all its items.
func (s Section) Tokens() (sum int) {
	for i, item := range s.Items {
		sum += Tokens(item.Line(s.ItemTokens))
		if i == 0 {
			sum += Tokens(heading(s))
		}
	}
	return sum
}

func heading(s Section) string { return "## " + s.Title + "\n" }

// Line renders an item as a list entry with its line break, cut to so many tokens unless that is 0.
func (item Item) Line(tokens int) string {
	start := "- "
	if len(item.Head) > 0 {
		start += "[" + Inline(strings.Join(item.Head, " ")) + "] "
	}
	var notices strings.Builder
	for _, notice := range item.Notices {
		notices.WriteString("\n  (" + Inline(notice) + ")")
	}
	end := notices.String() + "\n"
	text := Quote(item.Text)
	if tokens > 0 {
		text = Excerpt(text, item.Focus, tokens-Tokens(start)-Tokens(end))
	}
	return start + text + end
}

// Strip removes Bowhead's blocks from a text, so that one echoed or pasted into a conversation
// is not remembered as something newly said.
func Strip(text string) string {
	var kept strings.Builder
	for {
		before, inside, opened := strings.Cut(text, "<"+tagName+" record=")
		_, after, closed := strings.Cut(inside, closing)
		if !opened || !closed {
			return kept.String() + text
		}
		kept.WriteString(before)
		text = after
	}
}
