package recall

import (
	"context"
	"hash/crc32"
	"slices"
	"strings"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/store"
)

// surerBy is how much more relevant than a noisy one a match with no shared word must be. It is a choice, not a measurement.
const surerBy = 0.1

// RateRequest says what one entry of a recall record was worth.
type RateRequest struct {
	Record string `json:"record"`
	ID     string `json:"id"`
	// Rating is helped or noise. With none, an earlier rating is taken back.
	Rating memory.Worth `json:"rating,omitempty"`
}

// Rate keeps a person's word on an entry that their model was shown. It bears on nobody else's sessions.
func (room *Room) Rate(ctx context.Context, caller gate.Caller, req RateRequest) (gate.None, error) {
	if err := room.gate.Flush(ctx); err != nil {
		return gate.None{}, err
	}
	return gate.Write(ctx, room.gate, caller, func(tx *gate.Tx) (none gate.None, err error) {
		if req.Rating != "" && req.Rating != memory.Helped && req.Rating != memory.Noise {
			return none, memory.Errorf(memory.Invalid, "the rating is %.24q; give helped or noise, or leave it out", req.Rating)
		}
		if err := tx.RequirePerson("rate an entry"); err != nil {
			return none, err
		}
		record, err := RecordByID(tx, req.Record)
		if err != nil {
			return none, err
		}
		m, err := tx.Get(req.ID)
		if err != nil {
			return none, err
		}
		i := slices.IndexFunc(record.Hits, func(hit memory.RecordedHit) bool { return hit.ID == m.ID && hit.Missed == "" })
		if i < 0 {
			return none, memory.Errorf(memory.Invalid, "record %s did not show %s as a match; name one of its hits", record.ID, m.ID)
		}
		score := record.Hits[i].Score
		return none, tx.SaveRating(tx.Caller().Account, tx.Now(), memory.Rating{
			Memory: m.ID, Record: record.ID, Value: req.Rating, Kind: record.Kind, Words: hashWords(score.Matched), Relevance: score.Relevance,
		})
	})
}

// RecordByID returns one of the caller's stored recall records.
func RecordByID(tx *gate.Tx, id string) (memory.Record, error) {
	if err := memory.CheckID("the record's id", id); err != nil {
		return memory.Record{}, err
	}
	found, err := tx.Records(store.RecordFilter{Author: tx.Caller().Account, IDs: []string{id}})
	if err != nil {
		return memory.Record{}, err
	}
	if len(found) == 0 {
		return memory.Record{}, memory.Errorf(memory.NotFound, "no recall record has the id %q; only the latest are kept, so list them again", id)
	}
	return found[0], nil
}

// IsNoise reports whether the caller's latest rating of a memory on a like occasion is noise.
func IsNoise(tx *gate.Tx, kind memory.RecordKind, id string, score memory.Score) (bool, error) {
	ratings, err := tx.Ratings(tx.Caller().Account, id)
	i := slices.IndexFunc(ratings, func(r memory.Rating) bool { return sameOccasion(r, kind, score) })
	return i >= 0 && ratings[i].Value == memory.Noise, err
}

// sameOccasion reports whether a match comes at the same kind of moment as a rated one, and on mostly the same evidence.
func sameOccasion(r memory.Rating, kind memory.RecordKind, score memory.Score) bool {
	if r.Kind != kind && (!r.Kind.OfPrompt() || !kind.OfPrompt()) {
		return false
	}
	if len(score.Matched) == 0 {
		return score.Relevance < r.Relevance+surerBy
	}
	known := slices.DeleteFunc(hashWords(score.Matched), func(word uint32) bool { return !slices.Contains(r.Words, word) })
	return 2*len(known) > len(score.Matched)
}

func hashWords(words []string) []uint32 {
	hashes := make([]uint32, len(words))
	for i, word := range words {
		hashes[i] = crc32.ChecksumIEEE([]byte(strings.ToLower(word)))
	}
	return hashes
}
