package background

import (
	"cmp"
	"context"
	"slices"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/recall"
	"bowhead/internal/store"
)

// DreamsRequest pages through the caller's reports.
type DreamsRequest struct {
	// ID, or the start of one, selects a report in any project.
	ID string `json:"id,omitempty"`
	// Kinds defaults to all: dream, selection, reflection and comparison.
	Kinds       []memory.Writer `json:"kinds,omitempty"`
	AllProjects bool            `json:"all_projects,omitempty"`
	// Limit defaults to 20.
	Limit  int `json:"limit,omitempty"`
	Offset int `json:"offset,omitempty"`
}

// Report is what a dream, a selection or a reflection did.
type Report struct {
	memory.Report
	// Project is the name of its project.
	Project string `json:"project"`
	// Notes counts those that a dream has been through.
	Notes int `json:"notes"`
}

// Reports are reports, newest first.
type Reports struct {
	Reports []Report `json:"reports"`
	// Memories holds, by id and as they are now, the notes and turns that the changes name. An erased one is missing.
	Memories map[string]recall.Entry `json:"memories"`
}

// Dreams lists what the caller's dreams, selections and reflections did.
func (room *Room) Dreams(ctx context.Context, caller gate.Caller, req DreamsRequest) (Reports, error) {
	return gate.Read(ctx, room.gate, caller, func(tx *gate.Tx) (Reports, error) {
		if err := tx.RequirePerson("list dreams"); err != nil {
			return Reports{}, err
		}
		listed, err := recall.ListFilter(tx, recall.ListRequest{AllProjects: req.AllProjects, Limit: req.Limit, Offset: req.Offset})
		if err != nil {
			return Reports{}, err
		}
		for _, kind := range req.Kinds {
			if !kind.IsModel() || kind == memory.WriterAgent {
				return Reports{}, memory.Errorf(memory.Invalid, "unknown kind %.24q; use dream, selection, reflection or comparison", kind)
			}
		}
		found := make([]*memory.Report, 1)
		if req.ID != "" {
			found[0], err = getReport(tx, req.ID)
		} else {
			found, err = tx.Reports(store.ReportFilter{
				Author: tx.Caller().Account, Scopes: listed.Scopes, Kinds: slices.Compact(slices.Sorted(slices.Values(req.Kinds))),
				Limit: cmp.Or(req.Limit, 20), Offset: req.Offset,
			})
		}
		if err != nil {
			return Reports{}, err
		}
		return reportsOf(tx, found)
	})
}

func getReport(tx *gate.Tx, id string) (*memory.Report, error) {
	if err := memory.CheckID("the id", id); err != nil {
		return nil, err
	}
	found, err := tx.Reports(store.ReportFilter{Author: tx.Caller().Account, IDPrefix: id, Limit: 2})
	switch {
	case err != nil:
		return nil, err
	case len(found) == 0 || id == "":
		return nil, memory.Errorf(memory.NotFound, "no dream has the id %q; see `bowhead dream list`", id)
	case len(found) > 1:
		return nil, memory.Errorf(memory.Ambiguous, "%q begins several ids, such as %s and %s; give more of it", id, found[0].ID, found[1].ID)
	}
	return found[0], nil
}

func reportsOf(tx *gate.Tx, found []*memory.Report) (Reports, error) {
	result := Reports{Reports: []Report{}, Memories: map[string]recall.Entry{}}
	for _, r := range found {
		var ids []string
		for _, change := range r.Changes {
			ids = slices.Concat(ids, change.Others, []string{change.Note, change.Turn})
		}
		named, err := tx.GetAll(ids...)
		if err != nil {
			return result, err
		}
		for id, m := range named {
			result.Memories[id], err = recall.EntryOf(tx, m)
			if err != nil {
				return result, err
			}
		}
		project, err := tx.ProjectName(r.Scope)
		if err != nil {
			return result, err
		}
		report := Report{Report: *r, Project: project, Notes: len(r.Seen)}
		report.Seen = nil
		result.Reports = append(result.Reports, report)
	}
	return result, nil
}

// reportOf returns a job's report, which may not be stored yet.
func reportOf(tx *gate.Tx, job *memory.Job) (*memory.Report, error) {
	found, err := tx.Reports(store.ReportFilter{Author: job.Author, IDPrefix: job.ID, Limit: 1})
	if len(found) > 0 || err != nil {
		return cmp.Or(found...), err
	}
	return &memory.Report{
		ID: job.ID, Kind: job.Kind, State: memory.ReportWaiting, Author: job.Author, Session: job.Session, Scope: job.Scope,
		At: tx.Now(), DreamAt: job.DreamAt, DryRun: job.DryRun, Changes: []memory.Change{},
	}, nil
}

// Refusal is why a proposal was turned down. Reports count them under these names.
type Refusal string

// The refusals.
const (
	RefusedUnknown     Refusal = "names nothing that it was shown"
	RefusedUnsupported Refusal = "not supported by the conversation"
	RefusedPassing     Refusal = "not worth keeping"
	RefusedKnown       Refusal = "already known"
	RefusedWithdrawn   Refusal = "withdrawn since"
	RefusedForbidden   Refusal = "not allowed"
	RefusedTooMany     Refusal = "over the limit"
	RefusedDifferent   Refusal = "the notes say different things"
	RefusedReworded    Refusal = "adds or loses something"
	RefusedDecided     Refusal = "the user has decided otherwise"
	RefusedNewer       Refusal = "would override something newer"
)

func (r Refusal) addTo(report *memory.Report) {
	if report.Refused == nil {
		report.Refused = map[string]int{}
	}
	report.Refused[string(r)]++
}
