package notebook

import (
	"slices"
	"time"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/recall"
	"bowhead/internal/set"
	"bowhead/internal/statement"
	"bowhead/internal/store"
)

const (
	// closeMeaning is the similarity by meaning from which two notes are close, whatever their words.
	closeMeaning = 0.3
	// compareAfter gives an agent the time to settle a pair itself, and lets several pairs share a call.
	compareAfter = time.Minute
	// mostPairs bounds the pairs that wait in one scope, where there is no model. The oldest give way.
	mostPairs = 120
)

// findRivals finds the current notes that are most like the draft's. It needs a read transaction.
func (d *Draft) findRivals(tx *gate.Tx) error {
	d.Rivals, d.closeInMeaning, d.comparer = nil, nil, statement.Comparer{}
	if count, err := tx.Count(tx.ActiveNotes()); count == 0 || err != nil {
		return err
	}
	matches, err := recall.SimilarNotes(tx, tx.Scopes(), d.Note, tx.EmbedMemory(d.Note), recall.SimilarCandidates)
	for _, m := range matches {
		d.Rivals = append(d.Rivals, m.ID)
		d.comparer.Read(m.Content)
		if m.Score.Meaning >= closeMeaning {
			d.closeInMeaning = append(d.closeInMeaning, m.ID)
		}
	}
	return err
}

// queueComparison asks for a model's judgement of some pairs of notes, the earlier of each first.
func queueComparison(tx *gate.Tx, scope memory.Scope, pairs [][2]string) error {
	if len(pairs) == 0 || !tx.Settings().Dream.Enabled {
		return nil
	}
	jobs, err := tx.SessionJobs(tx.Caller().Account, "")
	if err != nil {
		return err
	}
	job := &memory.Job{
		ID: memory.NewID(tx.Now()), Kind: memory.WriterComparison, Author: tx.Caller().Account, Scope: scope,
		CreatedAt: tx.Now(), DueAt: tx.Now().Add(compareAfter),
	}
	// The new job takes over the one that waits, which would otherwise expire with the new pairs in it.
	if i := slices.IndexFunc(jobs, func(j *memory.Job) bool { return j.Kind == job.Kind && j.Scope == scope && j.Claims == 0 }); i >= 0 {
		job.Pairs, job.DueAt = jobs[i].Pairs, memory.Earliest(job.DueAt, jobs[i].DueAt)
		if err := tx.DeleteJob(jobs[i].ID); err != nil {
			return err
		}
	}
	job.Pairs = append(job.Pairs, pairs...)
	job.Pairs = job.Pairs[max(len(job.Pairs)-mostPairs, 0):]
	return tx.SaveJob(job)
}

// SetLink marks two active notes of one scope as a possible conflict, or removes the mark.
func SetLink(tx *gate.Tx, a, b string, linked bool) error {
	return changePair(tx, a, b, func(m, other *memory.Memory) bool {
		if m.Status != memory.StatusActive || other.Status != memory.StatusActive || slices.Contains(m.Conflicts, other.ID) == linked &&
			!slices.Contains(m.Close, other.ID) {
			return false
		}
		m.Conflicts, m.Close = set.Without(m.Conflicts, other.ID), set.Without(m.Close, other.ID)
		if linked {
			m.Conflicts = append(m.Conflicts, other.ID)
		}
		return true
	})
}

// MarkDecided records that a person has ruled on two notes, so that background work does not rule again.
func MarkDecided(tx *gate.Tx, a, b string) error {
	return changePair(tx, a, b, func(m, other *memory.Memory) bool {
		m.Decided, m.Close = set.Union(m.Decided, []string{other.ID}), set.Without(m.Close, other.ID)
		return true
	})
}

// changePair saves each of two stored notes of one scope if change says that it has changed it.
func changePair(tx *gate.Tx, a, b string, change func(m, other *memory.Memory) bool) error {
	found, err := tx.GetAll(a, b)
	if err != nil || len(found) < 2 || found[a].Scope != found[b].Scope {
		return err
	}
	for _, pair := range [][2]string{{a, b}, {b, a}} {
		if m := found[pair[0]]; change(m, found[pair[1]]) {
			if err := tx.Save(store.ActionLink, m); err != nil {
				return err
			}
		}
	}
	return nil
}
