package episode

import (
	"slices"
	"strings"

	"bowhead/internal/prose"
	"bowhead/internal/search"
)

// mostSentences bounds what is read of one turn. A card is made from the start of a long answer, or around its focus.
const mostSentences = 120

// sentencesOf reads Markdown. A heading goes in front of the sentence below it, and so does a line
// that leads into a list. Tables and code are left out, but for a command or two in mid-sentence.
func sentencesOf(text string) []sentence {
	var r markdownReader
	text = inlineShortFences(text)
	end := 0
	for _, line := range prose.OwnLines(text) {
		// What led into code or a table stands alone, since that is left out.
		if between := text[end:line.Start]; r.lead != "" && (strings.Contains(between, "```") || strings.Contains(between, "|")) {
			r.add(sentence{text: r.lead, above: r.levels, underReason: r.underReason, isFragment: true, breaksOff: true})
		}
		end = line.End
		r.readLine(text[strings.LastIndexByte(text[:line.Start], '\n')+1:line.Start], text[line.Start:line.End], text[line.End:], line)
		if len(r.sentences) >= mostSentences {
			break
		}
	}
	return r.sentences
}

// markdownReader is what the lines so far mean for the next.
type markdownReader struct {
	sentences []sentence
	levels    outline
	// lead waits for the next sentence, and headed is true if it is a heading.
	lead                string
	headed, underReason bool
}

func (r *markdownReader) add(s sentence) { r.sentences, r.lead = append(r.sentences, s), "" }

// readLine takes a line's indentation and bullet as prefix, its words as raw, and all that follows as rest.
func (r *markdownReader) readLine(prefix, raw, rest string, line prose.Line) {
	// A terminal pads what is copied from it.
	body := strings.Join(strings.Fields(strings.ReplaceAll(raw, "**", "")), " ")
	marker, inBold := strings.TrimSpace(prefix), strings.HasPrefix(raw, "**") && !line.Listed
	isBold := inBold && strings.HasSuffix(raw, "**") && len(body) < 60
	depth := depthOf(prefix, isBold)
	above := r.levels.above(depth)
	r.levels = append(slices.Clip(above), level{depth, body})
	if strings.HasPrefix(marker, "#") || isBold {
		r.readHeading(body, marker == "#", line)
		return
	}
	own := prose.Sentences(body)
	for n := 1; inBold && n <= 2 && n < len(own); n++ {
		// A heading that is run into its paragraph. Its letter, as in "A. Redis.", reads as a sentence too.
		if heading := strings.Join(own[:n], " "); strings.HasPrefix(raw, "**"+heading+"**") {
			r.lead, own = strings.TrimRight(heading, ".。"), own[n:]
			break
		}
	}
	for _, one := range own[:min(len(own), mostSentences)] {
		if leadsOn(one) && strings.HasPrefix(strings.TrimLeft(rest, " \r\n"), "```") && isWhole(one) {
			one = strings.TrimRight(one, ":：")
		}
		s := sentence{text: one, above: above, underReason: r.underReason}
		switch {
		case strings.Trim(one, "0123456789.") == "":
		case leadsOn(one) && len(one) >= 100:
			s.isFragment, s.breaksOff = true, true
			r.sentences = append(r.sentences, s)
		case leadsOn(one):
			if givesReason(one) || line.Listed || strings.Contains(one, "`") {
				r.lead = strings.TrimRight(one, ":：")
			}
		default:
			s.number, s.heads, s.line = marker, inBold, line.Start
			r.addUnderLead(s, line.Listed)
			marker, inBold = "", false
		}
	}
}

// isWhole reports whether a sentence that leads into code says something without it, unlike "so we can do:".
func isWhole(sentence string) bool {
	const leastSubstance = 4
	last := sentence[strings.LastIndexByte(sentence, ' ')+1:]
	return substanceOf(search.Words(sentence)) >= leastSubstance && len(search.Words(last)) > 0
}

func (r *markdownReader) readHeading(body string, isTop bool, line prose.Line) {
	const mostWords = 6
	r.lead = strings.TrimRight(body, ":：")
	r.underReason = len(body) < 30 && (givesReason(body) || holdsAny(body, " context ", " goal ", " solution", " diagnos", " change", "原因", "方案", "修改", "修复"))
	r.headed = !isTop && len(strings.Fields(r.lead)) <= mostWords
	if !r.headed {
		r.add(sentence{text: r.lead, isTitle: isTop, isHeading: isTop, heads: !isTop, part: r.levels, line: line.Start})
	}
}

// addUnderLead adds a sentence with the heading or the words that lead into it.
func (r *markdownReader) addUnderLead(s sentence, listed bool) {
	s.opens, s.isFragment, s.part = r.lead != "", listed && r.lead == "", r.levels
	if r.headed {
		s.heads, s.part, r.headed = true, s.above, false
	}
	switch {
	case namesItsSubject(s.text) && !givesReason(r.lead):
	case r.lead != "" && !isFiller(r.lead):
		s.text, s.lead = r.lead+": "+s.text, r.lead
	case listed && s.number != "":
		s.lead = s.above.lead()
	}
	r.add(s)
}

// shortFence is a block of one or two commands, or of one line of code, with the blank lines around it.
var shortFence = pattern("\n+```(?:(?:sh|bash|shell|console|zsh)?\n([^\n`]{1,120})\n(?:([^\n`]{1,120})\n)?|[a-z]+\n([^\n`]{12,120})\n)```(?:\n+([a-z]))?")

func inlineShortFences(text string) string {
	if !strings.Contains(text, "```") {
		return text
	}
	return strings.ReplaceAll(shortFence().ReplaceAllString(text, " `$1$3` `$2` $4"), "` `` ", "` ")
}

// namesItsSubject reports whether a sentence opens as "`shop/cart.go`: sums once" does, and so needs no heading.
func namesItsSubject(text string) bool {
	name, rest, _ := strings.Cut(strings.TrimPrefix(text, "`"), "`")
	return strings.HasPrefix(text, "`") && strings.Contains(name, "/") && slices.ContainsFunc([]string{":", " —", " -", " ("}, func(mark string) bool { return strings.HasPrefix(rest, mark) })
}

// isFiller reports whether a heading says only that something follows.
func isFiller(heading string) bool {
	return len(heading) < 30 && holdsAny(heading, "summary", " context ", "overview", " changes", " details ", " notes ", "what was", "总结")
}
