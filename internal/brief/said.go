package brief

import (
	"slices"
	"strings"

	"bowhead/internal/block"
	"bowhead/internal/episode"
	"bowhead/internal/memory"
	"bowhead/internal/prose"
	"bowhead/internal/search"
)

const (
	// A turn of up to shortTurn characters always comes back whole, pasted or not.
	shortTurn = 300
	pasteGap  = "[pasted lines left out]"
	cutMark   = " […] "
	// headTokens is the most that an entry's id and date cost.
	headTokens = 20
	// recentTurns are kept ahead of any older one.
	recentTurns = 12
)

// said is a turn of the user's as it comes back after a compaction.
type said struct {
	turn *memory.Memory
	text string
}

func (s said) tokens() int { return headTokens + block.Tokens(block.Quote(s.text)) }

func (s said) isShort() bool { return len([]rune(s.text)) <= shortTurn }

func tokensOf(all []said) (sum int) {
	for _, s := range all {
		sum += s.tokens()
	}
	return sum
}

// chooseSaid fits turns into room. While they do not fit it shortens the long ones, step by step,
// and only then leaves any out.
func chooseSaid(turns []*memory.Memory, room int) []said {
	var all []said
	later := map[string]bool{}
	for _, turn := range slices.Backward(turns) {
		s := said{turn, turn.Content}
		if !s.isShort() {
			s.text = withoutBulk(turn.Content)
		}
		// A repeated order stands where it was last given.
		if !later[s.text] {
			all, later[s.text] = append(all, s), true
		}
	}
	slices.Reverse(all)
	for _, most := range []int{room / 2, room / 4, room / 8, room / 24} {
		if tokensOf(all) <= room {
			return all
		}
		for i, s := range all {
			if !s.isShort() && s.tokens() > most {
				all[i].text = gist(s.text, orderWords(all[max(0, i-recentTurns):i]), most)
			}
		}
	}
	return mostNeeded(all, room)
}

// withoutBulk leaves out what was pasted, but for the telling part of an error.
func withoutBulk(turn string) string {
	own, pasted := prose.Split(turn, pasteGap)
	if len(pasted) <= shortTurn {
		return turn
	}
	if failure, _, _ := strings.Cut(episode.PastedError(turn), "\n"); failure != "" {
		return strings.Replace(own, pasteGap, failure+"\n"+pasteGap, 1)
	}
	return own
}

// orderWords returns the specific words of those short turns that set a limit. A later sentence with one may lift it.
func orderWords(earlier []said) (words []search.Word) {
	for _, s := range earlier {
		if s.isShort() && episode.LaysDown(s.text) {
			words = append(words, specificWords(s.text)...)
		}
	}
	return words
}

func specificWords(text string) []search.Word {
	return slices.DeleteFunc(search.Words(text), func(w search.Word) bool { return !w.Specific() })
}

func holdsAny(text string, words []search.Word) bool {
	vocabulary := search.VocabularyOf(text)
	return slices.ContainsFunc(words, func(w search.Word) bool { return vocabulary.Holds(w) == 1 })
}

// gist cuts a long turn to about so many tokens of whole sentences. It prefers, in this order, those
// that may lift an earlier order, the opening, the last, and those that set a limit.
func gist(text string, orders []search.Word, tokens int) string {
	sentences := prose.AllSentences(text)
	kept := make([]bool, len(sentences))
	for _, wanted := range []func(int, string) bool{
		func(_ int, s string) bool {
			return len(orders) > 0 && holdsAny(s, orders) && len(sentences) <= recentTurns
		},
		func(i int, _ string) bool { return i < 2 },
		func(i int, _ string) bool { return i == len(sentences)-1 },
		func(_ int, s string) bool { return episode.LaysDown(s) },
		func(int, string) bool { return true },
	} {
		for i, s := range sentences {
			if cost := block.Tokens(s) + 2; !kept[i] && cost <= tokens && wanted(i, s) {
				kept[i], tokens = true, tokens-cost
			}
		}
	}
	var gist strings.Builder
	for i, s := range sentences {
		switch {
		case kept[i]:
			gist.WriteString(s + " ")
		case i == 0 || kept[i-1]:
			gist.WriteString(cutMark[1:])
		}
	}
	if !slices.Contains(kept, true) {
		return block.Shorten(text, shortTurn/2)
	}
	return strings.TrimSpace(gist.String())
}

// mostNeeded keeps the latest short turns, then older limits, then as many more of the latest as fit.
// A turn is kept only together with every later one that could withdraw it.
func mostNeeded(all []said, room int) []said {
	kept := make([]bool, len(all))
	vocabularies := make([]search.Vocabulary, len(all))
	for i, s := range all {
		vocabularies[i] = search.VocabularyOf(s.text)
	}
	keep := func(i int, withLater bool) bool {
		needed, cost := []int{}, 0
		words := specificWords(all[i].text)
		for j := i; j < len(all); j++ {
			mayWithdraw := j == i+1 && len(specificWords(all[j].text)) <= 1 ||
				slices.ContainsFunc(words, func(w search.Word) bool { return vocabularies[j].Holds(w) == 1 })
			if !kept[j] && (j == i || withLater && mayWithdraw) {
				needed, cost = append(needed, j), cost+all[j].tokens()
			}
		}
		if cost > room {
			return false
		}
		for _, j := range needed {
			kept[j] = true
		}
		room -= cost
		return true
	}
	recent := 0
	for i, s := range slices.Backward(all) {
		// A bare "yes" means nothing without the question, which is gone.
		if len(s.text) < shortTurn/15 && len(specificWords(s.text)) == 0 {
			continue
		}
		if i == len(all)-1 || s.isShort() && recent < recentTurns {
			if !keep(i, episode.LaysDown(s.text)) {
				break
			}
			if s.text == s.turn.Content && s.isShort() {
				recent++
			}
		}
	}
	for i, s := range slices.Backward(all) {
		if episode.LaysDown(s.text) && s.isShort() {
			keep(i, true)
		}
	}
	for i := range slices.Backward(all) {
		if !keep(i, true) {
			break
		}
	}
	var chosen []said
	for i, s := range all {
		if kept[i] {
			chosen = append(chosen, s)
		}
	}
	return chosen
}
