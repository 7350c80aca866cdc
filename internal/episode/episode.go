// Package episode derives pieces of work from a conversation's turns and tool calls, with no
// model and no store.
package episode

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"bowhead/internal/memory"
	"bowhead/internal/search"
)

// Exchange is one of the user's turns with the answers to it.
type Exchange struct {
	Request *memory.Memory
	Answers []*memory.Memory
}

// Trace returns what the agent did in the exchange. It is empty if nothing is known.
func (x Exchange) Trace() memory.Trace { return *cmp.Or(x.Request.Trace, &memory.Trace{}) }

// Turns returns the request and its answers.
func (x Exchange) Turns() []*memory.Memory { return append([]*memory.Memory{x.Request}, x.Answers...) }

// Episode is one piece of work: a request, with the exchanges that only carry it on or correct it.
type Episode struct{ Exchanges []Exchange }

// Derive divides the turns of one session, given in order, into episodes. Where an episode begins
// depends only on the exchange before it, so any stretch of a session divides as the whole does.
// What is in the trash is left out, and so is the answer to it.
func Derive(turns []*memory.Memory) []Episode {
	var episodes []Episode
	exchanges := exchangesOf(turns)
	for i, x := range exchanges {
		if i == 0 || !continues(exchanges[i-1], x) {
			episodes = append(episodes, Episode{})
		}
		last := &episodes[len(episodes)-1]
		last.Exchanges = append(last.Exchanges, x)
	}
	return episodes
}

// Around is Derive for only the episode that holds a turn. It has no exchanges if none does.
func Around(turns []*memory.Memory, id string) Episode {
	exchanges := exchangesOf(turns)
	from := Episode{exchanges}.Find(id)
	if from < 0 {
		return Episode{}
	}
	to := from + 1
	for from > 0 && continues(exchanges[from-1], exchanges[from]) {
		from--
	}
	for to < len(exchanges) && continues(exchanges[to-1], exchanges[to]) {
		to++
	}
	return Episode{exchanges[from:to]}
}

func exchangesOf(turns []*memory.Memory) []Exchange {
	var exchanges []Exchange
	for _, turn := range turns {
		if last := len(exchanges) - 1; last >= 0 && answers(turn, exchanges[last]) {
			if turn.Status == memory.StatusActive {
				exchanges[last].Answers = append(exchanges[last].Answers, turn)
			}
			continue
		}
		exchanges = append(exchanges, Exchange{Request: turn})
	}
	return slices.DeleteFunc(exchanges, func(x Exchange) bool { return x.Request.Status != memory.StatusActive })
}

// answers reports whether a turn replies to an exchange. People in an imported conversation take turns.
func answers(turn *memory.Memory, x Exchange) bool {
	if turn.Speaker == memory.SpeakerUser || turn.Speaker == memory.SpeakerAssistant {
		return turn.Speaker == memory.SpeakerAssistant
	}
	return len(x.Answers) == 0 && turn.Speaker != x.Request.Speaker
}

const (
	// A request that is longer than this, in bytes, has a subject of its own.
	longestFollowUp = 400
	mostNewWords    = 1
)

// continues reports whether an exchange belongs to the one before it: it objects to that one, lays
// down a rule about it, or brings next to no word that that one lacks.
func continues(previous, x Exchange) bool {
	text := x.Request.Content
	if len(text) > longestFollowUp || x.Request.Speaker != memory.SpeakerUser {
		return false
	}
	if x.Objects() {
		return true
	}
	words := slices.DeleteFunc(search.Words(text), func(w search.Word) bool { return !w.Specific() })
	if len(words) == 0 {
		return true
	}
	var said []string
	for _, turn := range previous.Turns() {
		said = append(said, memory.Cut(turn.Content, memory.MaxQuery))
	}
	known := search.VocabularyOf(said...)
	var fresh, old float64
	var freshName bool
	for _, w := range words {
		if known.Holds(w) > 0 {
			old += w.Weight
		} else {
			fresh, freshName = fresh+w.Weight, freshName || w.Name
		}
	}
	before, now := FilesOf(previous.Trace().Steps), FilesOf(x.Trace().Steps)
	elsewhere := len(before) > 0 && len(now) > 0 && !slices.ContainsFunc(now, func(file string) bool { return slices.Contains(before, file) })
	addsLittle := !freshName && fresh <= mostNewWords && (old > 0 || !elsewhere && !takesUp(x, words))
	return addsLittle || old > 0 && corrects(text)
}

// takesUp reports whether the agent did something about a request's own word, as for "we need dayjs" and not for "deploy it".
func takesUp(x Exchange, words []search.Word) bool {
	if holdsAny(strings.TrimRight(x.Request.Content, ".!"), " it ", " that ", " this ", " them ") {
		return false
	}
	var done []string
	for _, step := range x.Trace().Steps {
		if !strings.HasPrefix(step.Command, "git ") {
			done = append(done, step.Command, step.File)
		}
	}
	vocabulary := search.VocabularyOf(done...)
	return slices.ContainsFunc(words, func(w search.Word) bool { return substanceOf([]search.Word{w}) > 0 && vocabulary.Holds(w) > 0 })
}

// Find returns the place of the exchange that holds a turn, or -1.
func (e Episode) Find(id string) int {
	return slices.IndexFunc(e.Exchanges, func(x Exchange) bool {
		return slices.ContainsFunc(x.Turns(), func(turn *memory.Memory) bool { return turn.ID == id })
	})
}

// First returns the turn that begins the episode. Its id is the episode's.
func (e Episode) First() *memory.Memory { return e.Exchanges[0].Request }

// Turns returns all the episode's turns, in order.
func (e Episode) Turns() []*memory.Memory {
	var turns []*memory.Memory
	for _, x := range e.Exchanges {
		turns = append(turns, x.Turns()...)
	}
	return turns
}

// EndedAt returns the time of the last turn.
func (e Episode) EndedAt() time.Time {
	turns := e.Exchanges[len(e.Exchanges)-1].Turns()
	return turns[len(turns)-1].CreatedAt
}

// Steps returns what the agent did, in order.
func (e Episode) Steps() []memory.Step {
	var steps []memory.Step
	for _, x := range e.Exchanges {
		steps = append(steps, x.Trace().Steps...)
		if len(x.Trace().Steps) == 0 {
			for _, answer := range x.Answers {
				steps = append(steps, writtenSteps(answer.Content)...)
			}
		}
	}
	return steps
}

// Files returns the files that were changed, in the order of their first change.
func (e Episode) Files() []string { return FilesOf(e.Steps()) }

// FilesOf returns the files that some steps changed, in the order of their first change.
func FilesOf(steps []memory.Step) []string {
	files := []string{}
	for _, step := range steps {
		if step.File != "" {
			files = append(files, step.File)
		}
	}
	return distinct(files, len(files))
}

// Branch returns the branch of the episode's last change to a file, or else the first that is known.
func (e Episode) Branch() string {
	var branch string
	for _, x := range e.Exchanges {
		if trace := x.Trace(); trace.Branch != "" && (branch == "" || len(FilesOf(trace.Steps)) > 0) {
			branch = trace.Branch
		}
	}
	return branch
}

// IsTrunk reports whether a branch is one that all work ends up on, so that being on it says nothing of the task.
func IsTrunk(branch string) bool { return branch == "" || slices.Contains(Trunks(), branch) }

// Trunks returns the names by which a trunk is known.
func Trunks() []string { return []string{"main", "master", "trunk", "develop", "development", "dev"} }

// WasOn reports whether any of the episode was said on a branch.
func (e Episode) WasOn(branch string) bool {
	return slices.ContainsFunc(e.Exchanges, func(x Exchange) bool { return x.Trace().Branch == branch })
}

// IsWork reports whether the episode is something that a later session could take up: it changed a
// file or met a failure, or a request with a subject got an answer with more than that subject in it.
func (e Episode) IsWork() bool {
	const leastSubstance = 6
	if slices.ContainsFunc(e.Steps(), func(s memory.Step) bool { return s.File != "" || s.Error != "" && !OnlyLooks(s.Command) }) {
		return true
	}
	return slices.ContainsFunc(e.Exchanges, func(x Exchange) bool {
		var told float64
		for _, s := range answerSentences(x.Answers) {
			told += substanceOf(search.Words(s.text))
			if told >= leastSubstance || told >= 2 && LeavesOpen(s.text) {
				return true
			}
		}
		return false
	})
}
