package notebook

import (
	"context"
	"maps"
	"slices"
	"time"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/recall"
	"bowhead/internal/set"
	"bowhead/internal/store"
)

// reviewLimit bounds each list of a review.
const reviewLimit = 100

// ReviewRequest says where to look.
type ReviewRequest struct {
	AllProjects bool `json:"all_projects,omitempty"`
	// NoFading leaves out the fading notes, which need no decision.
	NoFading bool `json:"no_fading,omitempty"`
}

// Conflict is two notes that may contradict each other.
type Conflict struct {
	Later   recall.Entry `json:"later"`
	Earlier recall.Entry `json:"earlier"`
}

// Review is what waits for a person's decision, up to 100 of each kind.
type Review struct {
	Conflicts []Conflict `json:"conflicts"`
	// Writes are agents' changes to global scope, rules or pinned notes that the user was not seen to ask for.
	Writes []recall.Entry `json:"writes"`
	// Offers are corrections that the user made in two sessions. Approving one makes it a rule.
	Offers []recall.Entry `json:"offers"`
	// Replaced are notes that a model judged to be replaced by later ones. Rejecting the earlier brings it back.
	Replaced []Conflict `json:"replaced"`
	// Abandoned are rules from branches that were given up. Approving one keeps it for the whole project.
	Abandoned []recall.Entry `json:"abandoned"`
	// Changed are notes whose cited files have changed, as seen from the caller's folder.
	Changed []recall.Entry `json:"changed"`
	// Unchecked are the projects of which Changed can say nothing.
	Unchecked []Unchecked `json:"unchecked"`
	// Fading are the coldest notes that have been unused for over one and a half half-lives.
	Fading []recall.Entry `json:"fading"`
}

// Review lists what waits for a person's decision.
func (room *Room) Review(ctx context.Context, caller gate.Caller, req ReviewRequest) (Review, error) {
	return gate.Read(ctx, room.gate, caller, func(tx *gate.Tx) (Review, error) {
		review := Review{
			Conflicts: []Conflict{}, Writes: []recall.Entry{}, Offers: []recall.Entry{}, Replaced: []Conflict{},
			Changed: []recall.Entry{}, Fading: []recall.Entry{},
		}
		active, err := recall.ListFilter(tx, recall.ListRequest{AllProjects: req.AllProjects})
		if err != nil {
			return review, err
		}
		flagged, err := tx.List(store.Filter{Account: active.Account, Scopes: active.Scopes, Flagged: true})
		if err != nil {
			return review, err
		}
		for _, m := range flagged {
			if err := addToReview(tx, &review, m); err != nil {
				return review, err
			}
		}
		review.Abandoned, err = abandonedRules(tx)
		if err != nil {
			return review, err
		}
		review.Unchecked, err = unchecked(tx, flagged)
		if err != nil || req.NoFading {
			return review, err
		}
		review.Fading, err = fading(tx, active)
		return review, err
	})
}

// Unchecked is a project whose files cannot be seen from where the caller stands.
type Unchecked struct {
	Scope   memory.Scope `json:"scope"`
	Project string       `json:"project"`
	// Notes counts the active ones that cite a file.
	Notes int `json:"notes"`
}

func unchecked(tx *gate.Tx, flagged []*memory.Memory) ([]Unchecked, error) {
	citing := map[memory.Scope]int{}
	for _, m := range flagged {
		if m.Status == memory.StatusActive && len(m.Files) > 0 && !recall.CanSeeFiles(tx, m) {
			citing[m.Scope]++
		}
	}
	projects := []Unchecked{}
	for _, scope := range slices.Sorted(maps.Keys(citing)) {
		name, err := tx.ProjectName(scope)
		if err != nil {
			return nil, err
		}
		projects = append(projects, Unchecked{scope, name, citing[scope]})
	}
	return projects, nil
}

func fading(tx *gate.Tx, active store.Filter) ([]recall.Entry, error) {
	counts, err := tx.Counts(active)
	halfLife := tx.Settings().HalfLife()
	if err != nil || halfLife <= 0 || len(counts) == 0 {
		return []recall.Entry{}, err
	}
	// With its scopes named and no level, the search can follow the index of the coldest.
	filter := store.Filter{
		Account: active.Account, Statuses: active.Statuses, Order: store.ColdestFirst, Limit: reviewLimit,
		Fading: true, UsedBefore: tx.Now().Add(-time.Duration(1.5 * float64(halfLife))),
	}
	for _, count := range counts {
		filter.Scopes = set.Union(filter.Scopes, []memory.Scope{count.Scope})
	}
	notes, err := tx.List(filter)
	if err != nil {
		return nil, err
	}
	entries, err := recall.EntriesOf(tx, notes)
	return entries.Entries, err
}

func addToReview(tx *gate.Tx, review *Review, m *memory.Memory) error {
	if m.Status == memory.StatusSuperseded && m.Review != nil && m.Review.Replaced && len(review.Replaced) < reviewLimit {
		found, err := tx.GetAll(m.SupersededBy)
		if err != nil || len(found) == 0 {
			return err
		}
		pair, err := recall.EntriesOf(tx, []*memory.Memory{m, found[m.SupersededBy]})
		if err == nil {
			review.Replaced = append(review.Replaced, Conflict{Earlier: pair.Entries[0], Later: pair.Entries[1]})
		}
		return err
	}
	if m.Status == memory.StatusSuperseded || m.Status == memory.StatusTrashed && (m.Review == nil || m.Review.Held) {
		return nil
	}
	entry, err := recall.EntryOf(tx, m)
	if err != nil {
		return err
	}
	switch {
	case m.Review == nil:
	case m.Review.Offered && len(review.Offers) < reviewLimit:
		review.Offers = append(review.Offers, entry)
	case !m.Review.Offered && len(review.Writes) < reviewLimit:
		review.Writes = append(review.Writes, entry)
	}
	if m.Status != memory.StatusActive {
		return nil
	}
	if len(entry.ChangedFiles) > 0 && len(review.Changed) < reviewLimit {
		review.Changed = append(review.Changed, entry)
	}
	_, earlier, err := recall.Conflicting(tx, m)
	if err != nil {
		return err
	}
	others, err := recall.EntriesOf(tx, earlier[:min(len(earlier), reviewLimit-len(review.Conflicts))])
	for _, other := range others.Entries {
		review.Conflicts = append(review.Conflicts, Conflict{Later: entry, Earlier: other})
	}
	return err
}
