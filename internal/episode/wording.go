package episode

import (
	"math"
	"slices"

	"bowhead/internal/memory"
	"bowhead/internal/prose"
	"bowhead/internal/search"
)

// Wording is the words of an episode, to tell what it is about.
type Wording struct {
	// Corrected is true if the user objected to something, or laid down a rule.
	Corrected bool
	// Length is in bytes.
	Length int

	// all has the turns, the trace and the branch, and asked what the user typed in short turns.
	all, asked search.Vocabulary
	// workaround has the commands that needed one, with the request.
	workaround search.Vocabulary
}

// Wording reads the episode, each turn as far as a query could be long.
func (e Episode) Wording() (w Wording) {
	all := e.Files()
	var asked []string
	for _, step := range e.Steps() {
		all = append(all, step.Command, step.Error)
	}
	if branch := e.Branch(); !IsTrunk(branch) {
		all = append(all, branch)
	}
	for _, turn := range e.Turns() {
		text := memory.Cut(turn.Content, memory.MaxQuery)
		all, w.Length = append(all, text), w.Length+len(text)
		if turn.Speaker == memory.SpeakerAssistant {
			continue
		}
		if own, _ := prose.Split(text, ""); len(own) <= longestFollowUp {
			asked, w.Corrected = append(asked, own), w.Corrected || corrects(own)
		}
	}
	w.all, w.asked = search.VocabularyOf(all...), search.VocabularyOf(asked...)
	if commands := e.workarounds(); len(commands) > 0 {
		w.workaround = search.VocabularyOf(append(commands, asked[:min(len(asked), 1)]...)...)
	}
	return w
}

// Holds is search.Vocabulary's, for all the episode's words.
func (w Wording) Holds(word search.Word) float64 { return w.all.Holds(word) }

// InWorkaround reports whether a word names a command that passed only with another flag or variable.
func (w Wording) InWorkaround(word search.Word) bool {
	return word.Specific() && w.workaround.Holds(word) > 0
}

// Prominence is 1 for a name, and for a word that the user brought up and that came again. One that
// was said once counts for less, and less still in a long episode, which holds many words by chance.
func (w Wording) Prominence(word search.Word) float64 {
	const shortEpisode, askedOnce, inPassing, repeated, saidOnce = 500, 0.6, 0.3, 0.9, 0.45
	brevity := min(1, math.Sqrt(shortEpisode/float64(max(w.Length, 1))))
	switch asked, repeats := w.asked.Holds(word) > 0, w.all.Repeats(word); {
	case word.Name || asked && repeats:
		return 1
	case asked && (word.Noun || w.Length <= shortEpisode):
		return askedOnce
	case asked:
		// "Somehow" and "necessary" are rare by chance, and nobody takes them up.
		return max(inPassing, askedOnce*brevity*brevity)
	case repeats:
		return repeated * math.Sqrt(brevity)
	}
	return saidOnce * brevity
}

// corrects reports whether a turn objects and says what to, or lays down a rule.
func corrects(own string) bool {
	return objects(own) && substanceOf(search.Words(own)) >= 2 || slices.ContainsFunc(prose.AllSentences(own), LaysDown)
}
