package statement

import (
	"slices"
	"strings"
)

// States reports whether a turn states a fact of a note, value included, in any words and
// anywhere, tool calls too. It leans towards yes: its job is to keep a withdrawn fact out of sight.
func States(turn, note string) bool {
	// A turn may hold the text as a string of JSON.
	sentences := read(strings.NewReplacer(`\n`, "\n", `\"`, `"`, `":"`, "\n", `","`, "\n").Replace(turn)).split(stop)
	stems := make([]set, len(sentences))
	for i, sentence := range sentences {
		stems[i] = sentence.stems()
	}
	return slices.ContainsFunc(read(note).split(stop), func(fact words) bool {
		value := valueOf(fact)
		needed, whole := value.stems(), fact.stems()
		// A code gives the fact away by itself, as when it is the whole answer to a question.
		isCode := slices.ContainsFunc(value, func(w word) bool { return len(w.text) >= 6 && strings.ContainsAny(w.text, "0123456789") })
		for i, sentence := range sentences {
			if len(needed) == 0 || needed.share(stems[i]) < 1 || whole.share(stems[i]) < 1 && opposes(value, sentence) {
				continue
			}
			near := slices.Concat(sentences[max(i-1, 0):min(i+2, len(sentences))]...).stems()
			if share := whole.share(near); isCode || share >= 0.6 || share >= 0.5 && whole.shared(near) > len(needed) {
				return true
			}
		}
		return false
	})
}

// valueOf returns what a fact says of its subject: its figures and identifiers, else its last name, else its last word.
func valueOf(fact words) words {
	if at := slices.IndexFunc(fact, word.isCopula); at >= 0 {
		fact = fact[at:]
	}
	if literals := fact.filter(word.literal); len(literals) > 0 {
		return literals
	}
	terms, length := fact.filter(word.specific), 1
	if len(terms) == 0 {
		terms = fact.terms()
	}
	if len(terms) > 0 && terms[len(terms)-1].unspaced() {
		length = 4
	}
	return terms[max(len(terms)-length, 0):]
}
