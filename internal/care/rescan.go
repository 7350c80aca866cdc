package care

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/store"
)

const (
	// excerptReach is how many bytes of a finding's text are shown on each side of its start.
	excerptReach = 60
	// withheldBlock stands for a recorded block that quoted a secret, perhaps cut beyond recognition.
	withheldBlock = "[redacted:block]"
)

// RescanRequest asks for today's detectors and patterns to be applied to all that is stored.
type RescanRequest struct {
	// DryRun changes nothing, and does not look into backups.
	DryRun bool `json:"dry_run,omitempty"`
}

// Rescanned is what a rescan redacted or, in a dry run, would redact.
type Rescanned struct {
	// Scanned counts the memories that were read, and Count those that held a secret.
	Scanned  int `json:"scanned"`
	Count    int `json:"count"`
	Records  int `json:"records"`
	Projects int `json:"projects"`
	// Findings are the first memory.MaxResults of Count that the caller may read.
	Findings []Finding `json:"findings"`
	Scrubbed
	DryRun bool `json:"dry_run,omitempty"`
}

// Finding is a memory that held a secret.
type Finding struct {
	ID    string        `json:"id"`
	Kinds gate.Redacted `json:"kinds"`
	// Excerpt is from the redacted text.
	Excerpt string `json:"excerpt"`
}

// rescan is one pass over a store or a backup.
type rescan struct {
	Rescanned
	// step runs a part of the pass on an unchecked transaction. Only a step that is writing may change anything.
	step func(writing bool, fn func(*gate.Tx) error) error
	// changed holds the ids of the memories that held a secret.
	changed map[string]bool
}

// Rescan redacts every account's memories, recall records and projects in place, and then rids
// the files and the backups of the old text.
func (room *Room) Rescan(ctx context.Context, caller gate.Caller, req RescanRequest) (Rescanned, error) {
	if err := room.settle(ctx); err != nil {
		return Rescanned{}, err
	}
	// It takes many writes, and doing it again is harmless.
	caller.Receipt = ""
	r := rescan{Rescanned: Rescanned{Findings: []Finding{}, DryRun: req.DryRun}}
	r.step = func(writing bool, fn func(*gate.Tx) error) error {
		transact := gate.Read[gate.None]
		if writing {
			transact = gate.Write[gate.None]
		}
		_, err := transact(ctx, room.gate, caller, func(tx *gate.Tx) (gate.None, error) {
			if err := tx.RequireOperator("rescan the store"); err != nil {
				return gate.None{}, err
			}
			return gate.None{}, fn(tx.Unchecked())
		})
		return err
	}
	err := r.run()
	if err != nil || req.DryRun {
		return r.Rescanned, err
	}
	r.Scrubbed, err = room.scrub(ctx, caller, func(tx *gate.Tx) error {
		inBackup := rescan{step: func(_ bool, fn func(*gate.Tx) error) error { return fn(tx) }}
		return inBackup.run()
	})
	if err != nil {
		err = fmt.Errorf("the store is redacted, but not yet every file; run the rescan again: %w", err)
	}
	return r.Rescanned, err
}

func (r *rescan) run() error {
	r.changed = map[string]bool{}
	for after, more := int64(0), true; more; {
		var ids []string
		err := r.step(false, func(tx *gate.Tx) error {
			batch, err := tx.List(store.Filter{AllAccounts: true, Order: store.AsStored, AfterNum: after, Limit: gate.BatchSize})
			if err != nil {
				return err
			}
			r.Scanned, more = r.Scanned+len(batch), len(batch) == gate.BatchSize
			for _, m := range batch {
				after = m.Num
				if err := r.inspect(tx, m); err != nil {
					return err
				}
				if r.changed[m.ID] {
					ids = append(ids, m.ID)
				}
			}
			return nil
		})
		if err == nil {
			err = r.mend(len(ids), func(tx *gate.Tx) error { return redactStored(tx, ids) })
		}
		if err != nil {
			return err
		}
	}
	if err := r.records(); err != nil {
		return err
	}
	return r.projects()
}

// mend runs fn in a write, if anything was found and this is no dry run.
func (r *rescan) mend(found int, fn func(*gate.Tx) error) error {
	if found == 0 || r.DryRun {
		return nil
	}
	return r.step(true, func(tx *gate.Tx) error {
		if err := fn(tx); err != nil {
			return err
		}
		return tx.NeedScrub()
	})
}

// inspect notes m as changed if it holds a secret.
func (r *rescan) inspect(tx *gate.Tx, m *memory.Memory) error {
	finding, before := Finding{ID: m.ID}, m.Content
	if err := redactAgain(tx, m, &finding.Kinds); err != nil || len(finding.Kinds) == 0 {
		return err
	}
	r.Count++
	r.changed[m.ID] = true
	if len(r.Findings) < memory.MaxResults && tx.Checked().MayRead(m) {
		finding.Excerpt = excerptOfChange(before, m.Content)
		r.Findings = append(r.Findings, finding)
	}
	return nil
}

// excerptOfChange returns the part of after around where it first differs from before, or else its start.
func excerptOfChange(before, after string) string {
	i := 0
	for before != after && i < min(len(before), len(after)) && before[i] == after[i] {
		i++
	}
	return strings.ToValidUTF8(after[max(0, i-excerptReach):min(len(after), i+excerptReach)], "")
}

func redactAgain(tx *gate.Tx, m *memory.Memory, redacted *gate.Redacted) error {
	err := tx.RedactForeign(m, redacted)
	m.Content = memory.Cut(m.Content, memory.MaxNote)
	return err
}

// redactStored reads the memories afresh, as they may have changed since they were inspected.
func redactStored(tx *gate.Tx, ids []string) error {
	found, err := tx.ByID(ids...)
	if err != nil {
		return err
	}
	for _, m := range inOrder(found) {
		if err := redactAgain(tx, m, nil); err != nil {
			return err
		}
		if err := tx.Save(store.ActionRedact, m); err != nil {
			return err
		}
	}
	return nil
}

// records redacts recall records in place, since a session's records say what it has in view.
func (r *rescan) records() error {
	clean := map[string]memory.Record{}
	err := r.step(false, func(tx *gate.Tx) error {
		_, err := tx.RecordIDs(func(record memory.Record) bool {
			if r.redactRecord(tx, &record) {
				clean[record.ID] = record
			}
			return false
		})
		return err
	})
	r.Records = len(clean)
	if err != nil {
		return err
	}
	return r.mend(len(clean), func(tx *gate.Tx) error { return tx.ReplaceRecords(clean) })
}

// redactRecord reports whether it changed the record.
func (r *rescan) redactRecord(tx *gate.Tx, record *memory.Record) bool {
	query, text := tx.Redact(record.Query), tx.Redact(record.Text)
	quoted := slices.Concat(record.Shown, record.Excerpted, record.Retired)
	if text != "" && slices.ContainsFunc(quoted, func(id string) bool { return r.changed[id] }) {
		text = withheldBlock
	}
	changed := query != record.Query || text != record.Text
	for i := range record.Hits {
		// The matched words can be pieces of a secret, which no pattern would know again.
		if hit := &record.Hits[i]; len(hit.Score.Matched) > 0 && (query != record.Query || r.changed[hit.ID]) {
			hit.Score.Matched, changed = nil, true
		}
	}
	record.Query, record.Text = query, text
	return changed
}

// projects redacts names and marks, as the gate does with those that callers bring.
func (r *rescan) projects() error {
	found := map[memory.Scope]bool{}
	err := r.step(false, func(tx *gate.Tx) error {
		return eachTaintedProject(tx, func(_ string, p memory.Project) error { found[p.ID] = true; return nil })
	})
	r.Projects = len(found)
	if err != nil {
		return err
	}
	return r.mend(len(found), func(tx *gate.Tx) error { return eachTaintedProject(tx, tx.SaveRedactedProject) })
}

// eachTaintedProject calls fn with the redacted form of each project that holds a secret for some account.
func eachTaintedProject(tx *gate.Tx, fn func(account string, p memory.Project) error) error {
	accounts, err := tx.Accounts()
	if err != nil {
		return err
	}
	for _, account := range append(accounts, memory.Account{}) {
		projects, err := tx.Projects(account.Name)
		if err != nil {
			return err
		}
		for _, p := range projects {
			clean := tx.RedactProject(p)
			if clean.Name == p.Name && slices.Equal(clean.Marks, p.Marks) {
				continue
			}
			if err := fn(account.Name, clean); err != nil {
				return err
			}
		}
	}
	return nil
}
