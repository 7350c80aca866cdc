package episode

import (
	"slices"
	"strings"

	"bowhead/internal/memory"
	"bowhead/internal/prose"
	"bowhead/internal/search"
)

// maxQuotedError is enough to know an error by, and leaves the card room for its remedy.
const maxQuotedError = 150

// sentence is a candidate for a card.
type sentence struct {
	text string
	// exchange is its place in the episode, and place its own among the sentences of that speaker there.
	exchange, place int
	fromUser        bool
	// underReason is true below a heading such as "Root cause".
	underReason bool
	// opens is true for the first sentence below a heading.
	opens bool
	// isTitle is true for what a request is best known by, and isHeading if the user wrote that as one.
	isTitle, isHeading bool
	// isFragment is true for an item of a list, or a line that leads into one, which says little alone.
	isFragment bool
	// breaksOff is true for a line that leads into code, a table or a list, which does not come with it.
	breaksOff bool
	// nearPaste is true for what seems typed around a pasted error.
	nearPaste bool
	// above is where it stands in its turn, and lead what it completes if it is an item of a list.
	above outline
	lead  string
	// heads is true if it opens a part of its turn, with a heading or in bold. part is the outline of what it opens.
	heads bool
	part  outline
	// line is where its line starts.
	line int
	// number is that of the item of a list which it opens.
	number string
	// decides is true if it opens an option that the user chose.
	decides bool
	words   []search.Word
	score   float64
}

// requestSentences returns what the user typed, and the telling line of an error that they pasted.
func requestSentences(turn *memory.Memory) []sentence {
	own, pasted := prose.Split(turn.Content, "")
	sentences := sentencesOf(own)
	if failure := firstCause(PastedError(turn.Content)); failure != "" {
		for i, s := range sentences {
			sentences[i].nearPaste = !LaysDown(s.text)
		}
		sentences = slices.Insert(sentences, 0, sentence{text: clip(withoutLocation(failure), maxQuotedError), isTitle: true})
	}
	if file := diffedFile().FindStringSubmatch(pasted); file != nil && len(own) <= longestReport {
		sentences = append(sentences, sentence{text: "[a diff of " + file[1] + "]", isTitle: true})
	}
	if len(sentences) == 0 {
		first, _, _ := strings.Cut(turn.Content, "\n")
		sentences = []sentence{{text: clip(first, maxTellingLine)}}
	}
	return sentences
}

var diffedFile = pattern(`(?m)^\+\+\+ (?:b/)?(\S+)`)

// firstCause returns the first of some telling lines, or the second if the first only names a failed test.
func firstCause(telling string) string {
	first, rest, more := strings.Cut(telling, "\n")
	if more && namesTest(first) {
		first, _, _ = strings.Cut(rest, "\n")
	}
	return first
}

func answerSentences(turns []*memory.Memory) []sentence {
	var sentences []sentence
	// The last answer is the account. Those before it mostly say what is about to be done.
	for _, turn := range slices.Backward(turns) {
		words, _ := splitWritten(turn.Content)
		if sentences = append(sentencesOf(words), sentences...); len(sentences) >= 2 {
			break
		}
	}
	return sentences
}

// announces reports whether an agent's sentence only says what comes next.
func announces(text string) bool {
	return holdsAny(text[:min(len(text), 12)], " let me ", " now let", " i'll ", " here's ", " here is ", " committed ", " pushed ", " now i ", " want me ", " would you ")
}

// reportsStatus matches a sentence that says only that the checks pass.
var reportsStatus = pattern(`(?i)^(?:all|both|\d+)[^.:;]{0,30} (?:tests?|checks?) (?:now |still |are )?pass[^.:;]{0,50}[.!]?$`)

func holdsAny(text string, cues ...string) bool {
	text = " " + strings.ToLower(text) + " "
	return slices.ContainsFunc(cues, func(cue string) bool { return strings.Contains(text, cue) })
}

// givesReason reports whether a text explains or decides, which the code alone does not tell a later reader.
func givesReason(text string) bool {
	return holdsAny(text, "because", "cause", " why", " so ", " since ", "instead", "rather than", " fix", "problem", "the issue", " bug ",
		"otherwise", "recommend", " must ", " never ", "cannot", "can't", " cant ", "don't", " dont ", "reverted", "slower",
		"因为", "所以", "原因", "导致", "不要", "不能", "必须")
}

// LeavesOpen reports whether a sentence speaks of work that is still to do.
func LeavesOpen(text string) bool {
	return holdsAny(text, "remain", " still ", " yet", " next", " todo", " left", "haven't", "pending", "follow-up", "blocked",
		"还没", "尚未", "剩", "下一步", "仍然", "待")
}

// substanceOf adds up the words of a sentence that a mere report of success would not have. A name counts twice.
func substanceOf(words []search.Word) float64 {
	var sum float64
	for _, w := range words {
		isStatus := slices.ContainsFunc([]string{
			"test", "pass", "lint", "clean", "fmt", "format", "build", "compil", "success", "commit", "push", "complete", "implement", "verif", "green", "check",
		}, func(start string) bool { return strings.HasPrefix(w.Text, start) })
		if w.Name {
			sum += 2
		} else if w.Specific() && !isStatus && strings.Trim(w.Text, "0123456789") != "" {
			sum += w.Weight
		}
	}
	return sum
}
