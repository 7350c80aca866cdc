package background

import (
	"slices"

	"bowhead/internal/dream"
	"bowhead/internal/episode"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/notebook"
	"bowhead/internal/statement"
	"bowhead/internal/store"
)

// maxCardBytes bounds a card, and likewise a handover, to about the size of a derived one.
const maxCardBytes = 600

// card is a model's account of an episode of so many turns.
type card struct {
	first          string
	text, handover string
	turns          int
}

// checkCard keeps those of the two accounts that hold to the episode.
func checkCard(episodes []episode.Episode, lease *memory.Lease, p dream.Proposal) pick {
	at := slices.IndexFunc(episodes, func(e episode.Episode) bool {
		return p.Subject >= 0 && p.Subject < len(lease.Episodes) && e.First().ID == lease.Episodes[p.Subject]
	})
	if at < 0 {
		return pick{refusal: RefusedUnknown}
	}
	e := episodes[at]
	if e.EndedAt().After(lease.At) {
		return pick{refusal: RefusedNewer}
	}
	all := notebook.EpisodeText(e)
	checked := func(account string) string {
		if len(account) > maxCardBytes || !statement.Summarises(all, account) {
			return ""
		}
		return account
	}
	c := card{first: e.First().ID, text: checked(p.Content), handover: checked(p.Handover), turns: len(e.Turns())}
	if c.text+c.handover == "" {
		return pick{refusal: RefusedUnsupported}
	}
	return pick{card: &c}
}

func keepCard(tx *gate.Tx, c card, report *memory.Report) error {
	first, err := activeTurns(tx, []string{c.first})
	if err != nil || len(first) == 0 {
		return err
	}
	report.Changes = append(report.Changes, memory.Change{Action: memory.ChangeCard, Note: c.first, At: tx.Now()})
	return saveCard(tx, first[0], c)
}

func saveCard(tx *gate.Tx, first *memory.Memory, c card) error {
	if first.Trace == nil {
		first.Trace = &memory.Trace{}
	}
	first.Trace.Card, first.Trace.Handover, first.Trace.Told = c.text, c.handover, c.turns
	return tx.Save(store.ActionUpdate, first)
}
