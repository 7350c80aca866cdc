package engine

import (
	"cmp"
	"context"
	"time"

	"bowhead/internal/memory"
	"bowhead/internal/store"
)

const (
	defaultGrowthDays = 30
	maxGrowthDays     = 3660
	defaultTags       = 100
)

// GrowthRequest asks how the store has grown.
type GrowthRequest struct {
	// Days ends with today, and defaults to 30.
	Days        int  `json:"days,omitempty"`
	AllProjects bool `json:"all_projects,omitempty"`
}

// Day is what one day in the user's time zone added.
type Day struct {
	Date string `json:"date"`
	// Notes and Turns count those created that day that are still kept, outside the trash and in their current version.
	Notes int `json:"notes"`
	Turns int `json:"turns"`
	// InjectedTokens is the size of the blocks that agents were shown, as far as recall records go back.
	InjectedTokens int `json:"injected_tokens"`
	// ModelTokens is what selection, reflection and dreams spent, in whichever project.
	ModelTokens int `json:"model_tokens"`
}

// Growth is a run of days, oldest first.
type Growth struct {
	Days []Day `json:"days"`
	// Notes and Turns are today's totals, counted as a Day's are.
	Notes int `json:"notes"`
	Turns int `json:"turns"`
}

// Growth returns what each recent day added and spent.
func (e *Engine) Growth(ctx context.Context, caller Caller, req GrowthRequest) (Growth, error) {
	e.flushBriefly()
	return read(ctx, e, caller, func(g *gate) (growth Growth, err error) {
		if req.Days < 0 || req.Days > maxGrowthDays {
			return growth, memory.Errorf(memory.Invalid, "that is %d days; give 1 to %d", req.Days, maxGrowthDays)
		}
		kept := []memory.Status{memory.StatusActive, memory.StatusStale, memory.StatusArchived}
		notes, err := g.listFilter(ListRequest{AllProjects: req.AllProjects, Statuses: kept})
		if err != nil {
			return growth, err
		}
		turns := notes
		turns.Levels = []memory.Level{memory.LevelTurn}

		growth.Days = make([]Day, cmp.Or(req.Days, defaultGrowthDays))
		// The calendar is counted in UTC, where no day is short or lacks a midnight.
		year, month, today := g.now.In(g.zone()).Date()
		first := time.Date(year, month, today+1-len(growth.Days), 0, 0, 0, 0, time.UTC)
		byDate := map[string]*Day{}
		for i := range growth.Days {
			growth.Days[i].Date = first.AddDate(0, 0, i).Format(time.DateOnly)
			byDate[growth.Days[i].Date] = &growth.Days[i]
		}
		add := func(field func(*Day) *int) func([]store.Amount, error) error {
			return func(amounts []store.Amount, err error) error {
				for _, amount := range amounts {
					if day := byDate[amount.At.In(g.zone()).Format(time.DateOnly)]; day != nil {
						*field(day) += amount.Total
					}
				}
				return err
			}
		}
		since := first.AddDate(0, 0, -1)
		spends, errSpends := g.tx.Spends(g.caller.Account, growth.Days[0].Date, g.today())
		for _, spend := range spends {
			byDate[spend.Day].ModelTokens = spend.Tokens
		}
		var errNotes, errTurns error
		growth.Notes, errNotes = g.count(notes)
		growth.Turns, errTurns = g.count(turns)
		return growth, cmp.Or(errSpends, errNotes, errTurns,
			add(func(d *Day) *int { return &d.Notes })(g.tx.Created(notes, since)),
			add(func(d *Day) *int { return &d.Turns })(g.tx.Created(turns, since)),
			add(func(d *Day) *int { return &d.InjectedTokens })(g.tx.Injected(g.caller.Account, notes.Scopes, since)),
		)
	})
}

// TagsRequest says whose tags to count.
type TagsRequest struct {
	// Statuses defaults to active.
	Statuses    []memory.Status `json:"statuses,omitempty"`
	AllProjects bool            `json:"all_projects,omitempty"`
	// Limit defaults to 100.
	Limit int `json:"limit,omitempty"`
}

// Tags lists tags, most used first.
type Tags struct {
	Tags []store.TagCount `json:"tags"`
}

// Tags counts the notes under each tag.
func (e *Engine) Tags(ctx context.Context, caller Caller, req TagsRequest) (Tags, error) {
	return read(ctx, e, caller, func(g *gate) (result Tags, err error) {
		filter, err := g.listFilter(ListRequest{Statuses: req.Statuses, AllProjects: req.AllProjects, Limit: cmp.Or(req.Limit, defaultTags)})
		if err == nil {
			result.Tags, err = g.tx.TagCounts(filter)
		}
		return result, err
	})
}
