package brief

import (
	"maps"
	"slices"
	"time"

	"bowhead/internal/block"
	"bowhead/internal/episode"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/recall"
	"bowhead/internal/sessions"
)

// sessionCards is a conversation's budget: the most episodes that are in view at one time.
const sessionCards = 10

// card is an episode as one moment would show it.
type card struct {
	episode.Episode
	text string
	// odds order the cards that one prompt calls for.
	odds     float64
	explains bool
	// hit says why it is shown. Its id is that of the request that the card centres on.
	hit     memory.RecordedHit
	request *memory.Memory
}

// cardOf returns an episode's card, or nil if that would tell nothing. It leaves out the exchanges
// that state a fact which has since been forgotten or superseded.
func cardOf(tx *gate.Tx, e episode.Episode, focus episode.Focus, reason memory.Reason) (*card, error) {
	for len(e.Exchanges) > 0 {
		made := e.Card(focus)
		if !made.Tells {
			return nil, nil
		}
		outdated, err := firstOutdated(tx, made.Quoted)
		if err != nil {
			return nil, err
		}
		if outdated == nil {
			request := e.Exchanges[max(e.Find(focus.Turn), 0)].Request
			hit := memory.RecordedHit{ID: request.ID, Reason: reason}
			return &card{Episode: e, text: made.Text, explains: made.Explains, request: request, hit: hit}, nil
		}
		at := e.Find(outdated.ID)
		if at == 0 {
			return nil, nil
		}
		e.Exchanges = slices.Delete(slices.Clone(e.Exchanges), at, at+1)
	}
	return nil, nil
}

// firstOutdated returns the first of some turns that states a retired note, or nil.
func firstOutdated(tx *gate.Tx, turns []*memory.Memory) (*memory.Memory, error) {
	filter := tx.Here()
	filter.Levels = memory.NoteLevels()
	filter.Statuses = []memory.Status{memory.StatusSuperseded, memory.StatusTrashed, memory.StatusStale}
	if retired, err := tx.Count(filter); retired == 0 || err != nil {
		return nil, err
	}
	for _, turn := range turns {
		if outdated, err := recall.StatesRetired(tx, turn, time.Time{}); outdated || err != nil {
			return turn, err
		}
	}
	return nil, nil
}

// cardAround is cardOf for the episode of a turn, unless that is in view.
func cardAround(tx *gate.Tx, v *view, turn *memory.Memory, focus episode.Focus, reason memory.Reason) (*card, error) {
	e, err := sessions.EpisodeOf(tx, turn)
	if err != nil || v.seesEpisode(e) {
		return nil, err
	}
	focus.Turn = turn.ID
	return cardOf(tx, e, focus, reason)
}

func (v *view) seesEpisode(e episode.Episode) bool {
	return slices.ContainsFunc(e.Turns(), func(turn *memory.Memory) bool { return v.sees(turn) || v.holdsTurn(turn) })
}

// holdsTurn reports whether a turn is part of the conversation that the model has before it.
func (v *view) holdsTurn(turn *memory.Memory) bool {
	return turn.Position < v.below(turn.Session) && !v.dropped(turn.Position, turn.StatedAt)
}

// cardsInView returns the turns for which cards are in view.
func cardsInView(tx *gate.Tx, v *view) ([]*memory.Memory, error) {
	found, err := tx.GetAll(slices.Collect(maps.Keys(v.carded))...)
	return slices.DeleteFunc(slices.Collect(maps.Values(found)), func(m *memory.Memory) bool { return !m.IsTurn() }), err
}

// cardPart makes a section of the cards that the session's budget has room for, notes them on the
// record, and counts them as in view from then on.
func cardPart(tx *gate.Tx, v *view, title string, cards []*card, record *memory.Record) (part, error) {
	p := part{Section: block.Section{Title: title, Share: tx.Settings().HitTokens}}
	if len(cards) == 0 {
		return p, nil
	}
	inView, err := cardsInView(tx, v)
	if err != nil {
		return p, err
	}
	var branches []string
	for _, c := range cards {
		// What ended an error saves more than its tokens cost.
		if len(inView)+len(p.Items) >= sessionCards && c.hit.Reason != memory.ReasonError {
			c.hit.Missed = memory.MissLimit
		}
		noise, err := recall.IsNoise(tx, record.Kind, c.hit.ID, c.hit.Score)
		if err != nil {
			return p, err
		}
		if noise {
			c.hit.Missed = memory.MissNoise
		}
		record.Hits = append(record.Hits, c.hit)
		if c.hit.Missed != "" {
			continue
		}
		entry, err := entryOf(tx, c, !slices.Contains(branches, c.Branch()))
		branches = append(branches, c.Branch())
		if err != nil {
			return p, err
		}
		head := []string{entry.ID, entry.Date}
		if branch := c.Branch(); !episode.IsTrunk(branch) && branch != tx.Caller().Place.Branch {
			head = append(head, branch)
		}
		p.entries, p.Items = append(p.entries, entry), append(p.Items, block.Item{Head: head, Text: entry.Content, Notices: entry.Notices})
		v.shown[entry.ID], v.carded[entry.ID] = memory.Latest(tx.Now(), entry.StatedAt), true
	}
	return p, nil
}

// entryOf returns the card's request with the card as its content. The first of a branch's cards says what became of it.
func entryOf(tx *gate.Tx, c *card, firstOfBranch bool) (recall.Entry, error) {
	entry, err := recall.EntryOf(tx, c.request)
	entry.Content = c.text
	if c.hit.Reason == "" {
		entry.Score = &c.hit.Score
	}
	// The lines that are being read are plainly here.
	if err != nil || c.hit.Reason == memory.ReasonWrote || !firstOfBranch {
		return entry, err
	}
	fate, err := recall.FateOf(tx, c.Branch())
	if notice := fateNotices[fate]; notice != "" {
		entry.Notices = append(entry.Notices, notice)
	}
	return entry, err
}

var fateNotices = map[recall.Fate]string{
	recall.FateUncertain: "This branch may not be merged.",
	recall.FateMerged:    "This branch was merged, but most of its lines are not in those files now.",
	recall.FateOpen:      "This branch is not merged: its work is not in the tree.",
	recall.FateAbandoned: "This branch was never merged: its work is not in the tree.",
}
