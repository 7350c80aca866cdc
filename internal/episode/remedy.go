package episode

import (
	"slices"
	"strings"

	"bowhead/internal/memory"
	"bowhead/internal/search"
)

// Remedy is what an episode knows of an error.
type Remedy struct {
	// Lines are what the trace shows, each after its line break. They are empty for an error that was only pasted.
	Lines string
	// Explained is true if the conversation is about the error, so that the episode's card is worth showing.
	Explained bool
}

// Remedy returns what the episode tells of an error with these signatures. It is zero if that is nothing.
//
// An agent mends compiler and lint errors all day, and needs no reminder of how. So edits alone
// are a remedy only where the user brought the error, the agent came upon it, or the answer speaks of it.
func (e Episode) Remedy(signatures []memory.Clue) (r Remedy) {
	shares := func(own []memory.Clue) bool {
		return slices.ContainsFunc(own, func(clue memory.Clue) bool { return slices.Contains(signatures, clue) })
	}
	r.Explained = slices.ContainsFunc(e.Exchanges, func(x Exchange) bool { return shares(x.Trace().Pasted) && len(x.Answers) > 0 })
	for _, f := range Failures(e.Steps()) {
		if !shares(f.Signatures) {
			continue
		}
		r.Explained = r.Explained || e.speaksOf(f) || e.cameUpon(f)
		if byCommand := len(f.Files) == 0 && (f.passedOtherwise() || len(f.Ran) > 0); byCommand || r.Explained {
			r.Lines = f.Lines()
			break
		}
	}
	return r
}

// cameUpon reports whether a failure was there before the agent changed anything, so that it was no slip
// of its own, and was mended with a few files.
func (e Episode) cameUpon(f Failure) bool {
	steps := e.Steps()
	first := slices.IndexFunc(steps, func(s memory.Step) bool { return s.File != "" || s.Error == f.Error })
	cause := firstCause(f.Error)
	return steps[first].File == "" && len(f.Files) > 0 && len(e.Files()) <= cardFiles && !compilerLine().MatchString(cause)
}

// workarounds returns the commands that passed only with another flag or variable.
func (e Episode) workarounds() (commands []string) {
	for _, f := range Failures(e.Steps()) {
		if f.Passed != "" && len(f.Files) == 0 && !OnlyLooks(f.Command) && f.passedOtherwise() {
			commands = append(commands, f.Command)
		}
	}
	return commands
}

// passedOtherwise reports whether the run that passed had something that the failed one lacked.
func (f Failure) passedOtherwise() bool {
	// What was chained on behind the command came too late to help it.
	passed := f.Passed
	for i := strings.LastIndex(passed, "&&"); i >= 0 && reruns(passed[:i], f.Command); i = strings.LastIndex(passed, "&&") {
		passed = passed[:i]
	}
	return len(addedTo(f.Command, passed)) > 0
}

// speaksOf reports whether an exchange is about a failure: its answer says that something failed or why,
// in the error's own words, or the user had asked about that very command.
func (e Episode) speaksOf(f Failure) bool {
	cause := firstCause(f.Error)
	if compilerLine().MatchString(cause) {
		return false
	}
	isFailure := func(text string) bool { return tellsOfFailure(text) || holdsAny(text, "cause", "因为") }
	shared := func(text, about string) (count float64) {
		said := search.VocabularyOf(text)
		for _, w := range search.Words(about) {
			count += said.Holds(w) * substanceOf([]search.Word{w})
		}
		return count
	}
	return slices.ContainsFunc(e.Exchanges, func(x Exchange) bool {
		if !slices.ContainsFunc(x.Trace().Steps, func(s memory.Step) bool { return s.Error == f.Error }) {
			return false
		}
		var account, opening []string
		for _, s := range answerSentences(x.Answers) {
			if opening == nil {
				opening = []string{s.text}
			}
			if isFailure(s.text) || len(account) == 1 {
				account = append(account, s.text)
			}
		}
		request := x.Request.Content
		// With one failure in the exchange, an answer that says why something failed can mean no other.
		alone := !slices.ContainsFunc(x.Trace().Steps, func(s memory.Step) bool { return s.Error != "" && s.Error != f.Error })
		if alone && slices.ContainsFunc(account, func(sentence string) bool { return tellsOfFailure(sentence) && holdsAny(sentence, "because", "因为") }) {
			return true
		}
		asked := len(request) <= longestFollowUp && (isFailure(request) || holdsAny(request, "doesn't ", "doesnt ", "won't ", " wont ")) && shared(request, f.Command) >= 1
		enough := min(2, substanceOf(search.Words(withoutLocation(cause))))
		if len(account) == 0 {
			// An answer may open with the cause, and never say that anything failed.
			account, enough = opening, 2
		}
		return asked && len(account) > 0 || enough > 0 && shared(strings.Join(account[:min(len(account), 3)], "\n"), withoutLocation(cause)) >= enough
	})
}

func tellsOfFailure(text string) bool {
	return holdsAny(text, " fail", " error", " broke", " crash", " rejected", "could not", "失败", "错", "挂", "没过")
}

// compilerLine has a file, a line and a column.
var compilerLine = pattern(`^\S+[:(]\d+[:,]\d+`)
