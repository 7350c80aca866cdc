package sessions

import (
	"cmp"
	"slices"
	"strings"

	"bowhead/internal/episode"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/recall"
	"bowhead/internal/store"
)

// EpisodeFilter selects the episodes that fit every field that is set.
type EpisodeFilter struct {
	// Text is words that must all occur in an episode's turns, commands, errors or files, or in the session's title.
	Text string `json:"text,omitempty"`
	// File is a part of the path of a file that the episode changed.
	File   string `json:"file,omitempty"`
	Branch string `json:"branch,omitempty"`
}

// clean checks f, and spells it as the store would.
func (f EpisodeFilter) clean(tx *gate.Tx) (EpisodeFilter, error) {
	if err := memory.CheckSize("the filter", f.Text+f.File+f.Branch, memory.MaxField); err != nil {
		return f, err
	}
	if n := len(strings.Fields(f.Text)); n > recall.MaxFindWords {
		return f, memory.Errorf(memory.Invalid, "the text has %d words; give at most %d", n, recall.MaxFindWords)
	}
	tidy := func(text string) string { return tx.Redact(strings.TrimSpace(text)) }
	return EpisodeFilter{Text: tidy(f.Text), File: tidy(strings.ReplaceAll(f.File, `\`, "/")), Branch: tidy(f.Branch)}, nil
}

func (f EpisodeFilter) fits(e episode.Episode, title string) bool {
	if f.Branch != "" && e.Branch() != f.Branch ||
		f.File != "" && !strings.Contains(strings.ToLower(strings.Join(e.Files(), "\n")), strings.ToLower(f.File)) {
		return false
	}
	if f.Text == "" {
		return true
	}
	texts := []string{title}
	for _, turn := range e.Turns() {
		texts = append(texts, turn.Content)
	}
	for _, step := range e.Steps() {
		texts = append(texts, step.File, step.Command, step.Error)
	}
	all := strings.ToLower(strings.Join(texts, "\n"))
	return !slices.ContainsFunc(strings.Fields(strings.ToLower(f.Text)), func(word string) bool { return !strings.Contains(all, word) })
}

// candidates returns the sessions that can have an episode that fits f, so that only those are read whole.
func (f EpisodeFilter) candidates(tx *gate.Tx, scopes []memory.Scope) ([]*memory.Session, error) {
	longest := slices.MaxFunc(append(strings.Fields(f.Text), f.File, f.Branch), func(a, b string) int { return len(a) - len(b) })
	holding, err := tx.SessionsHolding(store.Filter{Account: tx.Caller().Account, Scopes: scopes}, longest)
	if err != nil {
		return nil, err
	}
	all, err := tx.Sessions(tx.Caller().Account, scopes, sessionsSearched, 0)
	return slices.DeleteFunc(all, func(s *memory.Session) bool { return !holding[s.ID] }), err
}

// listSessions summarises the page of sessions that a request asks for.
func listSessions(tx *gate.Tx, scopes []memory.Scope, req SessionsRequest) (Sessions, error) {
	result, limit := Sessions{[]SessionSummary{}}, cmp.Or(req.Limit, 50)
	filter, err := req.clean(tx)
	if err != nil {
		return result, err
	}
	var sessions []*memory.Session
	var skip int
	narrowed := filter != EpisodeFilter{}
	if narrowed {
		skip = req.Offset
		sessions, err = filter.candidates(tx, scopes)
	} else {
		sessions, err = tx.Sessions(tx.Caller().Account, scopes, limit, req.Offset)
	}
	if err != nil {
		return result, err
	}
	for _, session := range sessions {
		summary, episodes, err := summarise(tx, session)
		if err != nil {
			return result, err
		}
		var title string
		if len(episodes) > 0 {
			title = episodes[0].Exchanges[0].Trace().Title
		}
		episodes = slices.DeleteFunc(episodes, func(e episode.Episode) bool { return !filter.fits(e, title) })
		if narrowed && len(episodes) == 0 {
			continue
		}
		skip--
		if skip >= 0 {
			continue
		}
		summary.Matching = len(episodes)
		for _, e := range episodes[max(0, len(episodes)-max(0, req.Cards)):] {
			summary.Cards = append(summary.Cards, summariseEpisode(e))
		}
		result.Sessions = append(result.Sessions, summary)
		if len(result.Sessions) == limit {
			break
		}
	}
	return result, nil
}
