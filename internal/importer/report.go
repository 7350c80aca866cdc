package importer

import (
	"cmp"

	"bowhead/internal/memory"
)

// Reason says why an entry was not imported.
type Reason string

// The reasons.
const (
	Present  = Reason(memory.OutcomePresent)
	Removed  = Reason(memory.OutcomeRemoved)
	Excluded = Reason(memory.OutcomeExcluded)

	Deleted  Reason = "deleted"
	Repeated Reason = "repeated"
	Empty    Reason = "empty"
	TooLarge Reason = "too_large"

	// Unreadable and Homeless occur in agents' transcripts.
	Unreadable Reason = "unreadable"
	Homeless   Reason = "homeless"

	// notAnEntry marks a record that holds no memory, so there is nothing to report.
	notAnEntry Reason = "not_an_entry"
)

// Explain completes the phrase "3 skipped: …".
func (r Reason) Explain() string {
	return cmp.Or(map[Reason]string{
		Present:  "already here",
		Removed:  "erased or dropped here earlier",
		Excluded: "memory is off for their project",
		Deleted:  "deleted in the source",
		Repeated: "repeated in the source",
		Empty:    "no text",
		TooLarge: "past a limit",

		Unreadable: "a transcript's rows that are torn or of an unknown kind",
		Homeless:   "their transcript names no folder of this machine; --here puts them in this project",
	}[r], string(r))
}

// maxListed bounds the places that a report lists for one source.
const maxListed = 20

// Report says what an import did, or would do.
type Report struct {
	DryRun bool `json:"dry_run"`
	Tally
	// Retired counts the notes that went to the archive, as they have left their Markdown files.
	Retired int             `json:"retired"`
	Sources []*SourceReport `json:"sources"`
	// PassedOver are a folder's files in no known format.
	PassedOver []string `json:"passed_over,omitempty"`
}

// SourceReport is the part of a report about one file.
type SourceReport struct {
	Path   string `json:"path"`
	Format Format `json:"format"`
	Tally
	// Oversize are the first places of entries that were over a limit.
	Oversize []string `json:"oversize,omitempty"`
	// UnknownFields are names in Bowhead's own format that were ignored.
	UnknownFields []string `json:"unknown_fields,omitempty"`
}

// Tally counts entries.
type Tally struct {
	Imported int `json:"imported"`
	Skipped  int `json:"skipped"`
	// Reasons divides Skipped.
	Reasons map[Reason]int `json:"reasons"`
	// Global and Projects, which is by name, divide Imported.
	Global   int            `json:"global"`
	Projects map[string]int `json:"projects"`
	// Turns, Renamed and Redacted count those imported that are turns, got a new id, or lost a secret.
	Turns    int `json:"turns"`
	Renamed  int `json:"renamed"`
	Redacted int `json:"redacted"`
	// Updated counts those that the store had, and that took a later change from the source.
	Updated int `json:"updated"`
	// Sessions counts the agents' sessions that gave new turns.
	Sessions int `json:"sessions,omitempty"`
}

// Add counts a source that was imported by other means.
func (r *Report) Add(part *SourceReport) {
	r.Sources = append(r.Sources, part)
	r.Imported, r.Skipped, r.Global = r.Imported+part.Imported, r.Skipped+part.Skipped, r.Global+part.Global
	r.Turns, r.Renamed, r.Redacted = r.Turns+part.Turns, r.Renamed+part.Renamed, r.Redacted+part.Redacted
	r.Updated, r.Sessions = r.Updated+part.Updated, r.Sessions+part.Sessions
	for reason, count := range part.Reasons {
		r.Reasons[reason] += count
	}
	for name, count := range part.Projects {
		r.Projects[name] += count
	}
}

func newTally() Tally { return Tally{Reasons: map[Reason]int{}, Projects: map[string]int{}} }

func (t *Tally) skip(reason Reason) {
	t.Skipped++
	t.Reasons[reason]++
}

func (t *Tally) count(p *memory.Portable, arrival memory.Arrival) {
	if arrival.Outcome == memory.OutcomeUpdated {
		t.Updated++
		return
	}
	if arrival.Outcome != memory.OutcomeImported {
		t.skip(Reason(arrival.Outcome))
		return
	}
	t.Imported++
	if arrival.Project == "" {
		t.Global++
	} else {
		t.Projects[arrival.Project]++
	}
	if p.IsTurn() {
		t.Turns++
	}
	if p.ID != "" && p.ID != arrival.ID {
		t.Renamed++
	}
	if arrival.Redacted {
		t.Redacted++
	}
}
