package recall

import (
	"cmp"
	"context"
	"time"

	"bowhead/internal/gate"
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
	// InjectedByKind divides InjectedTokens by the kind of recall record.
	InjectedByKind map[memory.RecordKind]int `json:"injected_by_kind,omitempty"`
	// ToolTokens is the size of the tools' answers.
	ToolTokens int `json:"tool_tokens"`
	// ModelTokens is what selection, reflection and dreams spent.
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
func (room *Room) Growth(ctx context.Context, caller gate.Caller, req GrowthRequest) (Growth, error) {
	room.gate.FlushBriefly()
	return gate.Read(ctx, room.gate, caller, func(tx *gate.Tx) (growth Growth, err error) {
		if req.Days < 0 || req.Days > maxGrowthDays {
			return growth, memory.Errorf(memory.Invalid, "that is %d days; give 1 to %d", req.Days, maxGrowthDays)
		}
		kept := []memory.Status{memory.StatusActive, memory.StatusStale, memory.StatusArchived}
		notes, err := ListFilter(tx, ListRequest{AllProjects: req.AllProjects, Statuses: kept})
		if err != nil {
			return growth, err
		}
		turns := notes
		turns.Levels = []memory.Level{memory.LevelTurn}

		growth.Days = make([]Day, cmp.Or(req.Days, defaultGrowthDays))
		// The calendar is counted in UTC, where no day is short or lacks a midnight.
		year, month, today := tx.Now().In(tx.Zone()).Date()
		first := time.Date(year, month, today+1-len(growth.Days), 0, 0, 0, 0, time.UTC)
		byDate := map[string]*Day{}
		for i := range growth.Days {
			growth.Days[i].Date = first.AddDate(0, 0, i).Format(time.DateOnly)
			byDate[growth.Days[i].Date] = &growth.Days[i]
		}
		since := first.AddDate(0, 0, -1)
		// count returns how many memories a filter selects, and adds the recent ones to a field of their days.
		count := func(filter store.Filter, field func(*Day) *int) (int, error) {
			amounts, err := tx.Created(filter, since)
			if err != nil {
				return 0, err
			}
			for _, amount := range amounts {
				if day := byDate[amount.At.In(tx.Zone()).Format(time.DateOnly)]; day != nil {
					*field(day) += amount.Total
				}
			}
			return tx.Count(filter)
		}
		growth.Notes, err = count(notes, func(d *Day) *int { return &d.Notes })
		if err != nil {
			return growth, err
		}
		growth.Turns, err = count(turns, func(d *Day) *int { return &d.Turns })
		if err != nil {
			return growth, err
		}
		if err := addInjected(tx, byDate, notes.Scopes, since); err != nil {
			return growth, err
		}
		return growth, addCosts(tx, byDate, growth.Days[0].Date, req.AllProjects)
	})
}

func addInjected(tx *gate.Tx, byDate map[string]*Day, scopes []memory.Scope, since time.Time) error {
	injected, err := tx.Injected(tx.Caller().Account, scopes, since)
	for kind, amounts := range injected {
		for _, amount := range amounts {
			day := byDate[amount.At.In(tx.Zone()).Format(time.DateOnly)]
			if day == nil || amount.Total == 0 {
				continue
			}
			if day.InjectedByKind == nil {
				day.InjectedByKind = map[memory.RecordKind]int{}
			}
			day.InjectedTokens += amount.Total
			day.InjectedByKind[kind] += amount.Total
		}
	}
	return err
}

func addCosts(tx *gate.Tx, byDate map[string]*Day, first string, allProjects bool) error {
	var scopes []memory.Scope
	if !allProjects {
		scopes = []memory.Scope{tx.Project().ID}
	}
	costs, err := tx.Costs(tx.Caller().Account, scopes, first)
	for _, cost := range costs {
		switch day := byDate[cost.Day]; {
		case day == nil:
		case cost.Purpose == store.ForTools:
			day.ToolTokens = cost.Tokens
		default:
			day.ModelTokens = cost.Tokens
		}
	}
	if err != nil || !allProjects {
		return err
	}
	// What was spent under the first format has no project.
	spends, err := tx.Spends(tx.Caller().Account, first, tx.Today())
	for _, spend := range spends {
		byDate[spend.Day].ModelTokens = spend.Tokens
	}
	return err
}

// CountToolRequest gives the size of an answer that a tool gave its model.
type CountToolRequest struct {
	Tokens int `json:"tokens"`
}

// CountTool adds a tool's answer to what Growth reports. It does not wait for the disk.
func (room *Room) CountTool(ctx context.Context, caller gate.Caller, req CountToolRequest) (gate.None, error) {
	return gate.Read(ctx, room.gate, caller, func(tx *gate.Tx) (gate.None, error) {
		if req.Tokens < 0 || req.Tokens > memory.MaxRequest {
			return gate.None{}, memory.Errorf(memory.Invalid, "that is %d tokens; give 0 to %d", req.Tokens, memory.MaxRequest)
		}
		tx.QueueToolCost(req.Tokens)
		return gate.None{}, nil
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
func (room *Room) Tags(ctx context.Context, caller gate.Caller, req TagsRequest) (Tags, error) {
	return gate.Read(ctx, room.gate, caller, func(tx *gate.Tx) (result Tags, err error) {
		filter, err := ListFilter(tx, ListRequest{Statuses: req.Statuses, AllProjects: req.AllProjects, Limit: cmp.Or(req.Limit, defaultTags)})
		if err == nil {
			result.Tags, err = tx.TagCounts(filter)
		}
		return result, err
	})
}
