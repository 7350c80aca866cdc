package tools

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"bowhead/internal/engine"
	"bowhead/internal/memory"
)

const projectDescription = `"global" for every project; anything else is a label inside this project`

type rememberArguments struct {
	Content     string
	Level       memory.Level
	Title       string
	Project     []string
	Tags        []string
	Keywords    []string
	Importance  *int
	Subcategory string
	Goal        string
	Corrected   bool
	Pin         bool
	Key         string
	Supersedes  []string
	Quote       string
}

type rememberValue struct {
	OK         bool            `json:"ok"`
	ID         string          `json:"id"`
	Level      memory.Level    `json:"level"`
	Merged     bool            `json:"merged"`
	Count      int             `json:"count"`
	Keywords   []string        `json:"keywords"`
	Project    string          `json:"project"`
	Superseded []string        `json:"superseded"`
	Conflicts  []string        `json:"conflicts"`
	Close      []string        `json:"close,omitempty"`
	Redacted   engine.Redacted `json:"redacted,omitempty"`
	Held       bool            `json:"held,omitempty"`
}

func rememberTool() Tool {
	return Tool{
		Name:        "memory_remember",
		Description: "Save one lasting fact, decision, preference or lesson. Reports what it replaced and what may conflict.",
		Parameters: object(properties{
			"content": text("One self-contained statement"),
			"level": oneOf("soul: how you behave; user: about the user; rules: standing instructions; project: overview and "+
				"decisions; fact (default); lesson; topic: ongoing work. soul and user are global", memory.NoteLevels()...),
			"quote":       quotes("Exact words of the conversation that it rests on, one passage a line. Rules and global notes need the user's"),
			"title":       text("Short name, for a topic"),
			"project":     commaList(projectDescription),
			"tags":        list("They weigh more than content in a search"),
			"keywords":    list("Other words to find it by"),
			"importance":  integer("0 to 4; default 1"),
			"subcategory": text("For level project: overview, structure, decisions, quotes, ops or todo"),
			"goal":        text("A topic's goal"),
			"corrected":   boolean("The lesson comes from the user's correction"),
			"pin":         boolean("Never fade, and show in every session"),
			"key":         text("Name of a fact that may change; a later note with this key replaces it"),
			"supersedes":  list("Ids of notes that this one replaces"),
		}, "content"),
		run: typed(remember),
	}
}

func remember(ctx context.Context, c call, a rememberArguments) (Result, error) {
	req := engine.RememberRequest{
		Content: a.Content, Level: a.Level, Title: a.Title, Tags: a.Tags, Keywords: a.Keywords, Importance: a.Importance,
		Subcategory: a.Subcategory, Goal: a.Goal, Corrected: a.Corrected, Pinned: a.Pin, Key: a.Key, Supersedes: a.Supersedes,
		Quotes: quoted(a.Quote),
	}
	global, labels := projectArgument(a.Project)
	if global {
		req.Global = &global
	} else if !a.Level.GlobalByDefault() {
		req.Labels = labels
	}
	saved, err := c.engine.Remember(ctx, c.caller, req)
	if err != nil {
		return Result{}, err
	}
	return Result{
		Value: rememberValue{
			OK: true, ID: saved.ID, Level: saved.Entry.Level, Merged: saved.Merged, Count: saved.Count,
			Keywords: orEmpty(saved.Entry.Keywords), Project: projectField(saved.Entry),
			Superseded: saved.Superseded, Conflicts: saved.Conflicts, Close: saved.Close, Redacted: saved.Redacted, Held: saved.Held,
		},
		Text: describeRemembered(saved),
	}, nil
}

func describeRemembered(saved engine.Remembered) string {
	text := fmt.Sprintf("Remembered as %s.", saved.ID)
	switch {
	case saved.Echo:
		text = fmt.Sprintf("Already known as %s.", saved.ID)
	case saved.Merged:
		text = fmt.Sprintf("Already known as %s, which is now confirmed.", saved.ID)
	}
	if saved.Reworded {
		text += " A quote vouches only for itself, so it is kept in the user's words:\n" + lines([]engine.Entry{saved.Entry}, entryTokens)
	}
	if saved.Unquoted {
		text += "\nThe quote is not in this conversation's turns, or does not say this."
	}
	related := func(ids []string) string {
		entries := slices.DeleteFunc(slices.Clone(saved.Related), func(e engine.Entry) bool { return !slices.Contains(ids, e.ID) })
		for i := range entries {
			// Of its notices only the first can matter here: whose words it is.
			if entries[i].Teammate {
				entries[i].Notices = entries[i].Notices[:1]
			} else {
				entries[i].Notices = nil
			}
		}
		return lines(entries, entryTokens/2)
	}
	if len(saved.Superseded) > 0 {
		text += "\nIt replaces:\n" + related(saved.Superseded)
	}
	if len(saved.Conflicts) > 0 {
		text += "\nIt may conflict with these, which stay. If one no longer holds, remember this again with its id in supersedes:\n" +
			related(saved.Conflicts)
	}
	if len(saved.Close) > 0 {
		text += "\nThese are close to it, and stay. If it replaces one, remember this again with that id in supersedes:\n" + related(saved.Close)
	}
	if saved.Held {
		text += heldNotice(saved.Entry)
	}
	return text + redactedNotice(saved.Redacted)
}

type forgetArguments struct{ ID, Tag string }

type forgetValue struct {
	Deleted int `json:"deleted"`
}

func forgetTool() Tool {
	return Tool{
		Name:        "memory_forget",
		Description: "Move a memory, or every note with a tag, to the trash. The user can restore it for 30 days.",
		Parameters:  object(properties{"id": text(""), "tag": text("Exact tag; ignored if id is given")}),
		run:         typed(forget),
	}
}

func forget(ctx context.Context, c call, a forgetArguments) (Result, error) {
	req := engine.ForgetRequest{Tag: a.Tag}
	if a.ID != "" {
		req.IDs = []string{a.ID}
	}
	trashed, err := c.engine.Forget(ctx, c.caller, req)
	if err != nil && !errors.Is(err, memory.NotFound) {
		return Result{}, err
	}
	return Result{Value: forgetValue{trashed.Count}, Text: fmt.Sprintf("Moved %d to the trash.", trashed.Count)}, nil
}

type updateArguments struct {
	ID         string
	Content    *string
	Title      *string
	Status     memory.Status
	Verdict    memory.Verdict
	Importance *int
	Goal       *string
	Project    *[]string
	Tags       *[]string
	Keywords   []string
	Quote      string
}

type updateValue struct {
	OK       bool            `json:"ok"`
	ID       string          `json:"id"`
	Level    memory.Level    `json:"level"`
	Redacted engine.Redacted `json:"redacted,omitempty"`
	Held     bool            `json:"held,omitempty"`
}

func updateTool() Tool {
	return Tool{
		Name:        "memory_update",
		Description: "Change a note, or say how it held up. Its old wording is kept as an earlier version.",
		Parameters: object(properties{
			"id":         text(""),
			"content":    text(""),
			"quote":      quotes("The user's words, to change a rule"),
			"title":      text(""),
			"status":     oneOf("stale means finished", memory.StatusActive, memory.StatusStale, memory.StatusArchived),
			"verdict":    oneOf("", memory.VerdictConfirmed, memory.VerdictWrong, memory.VerdictOutdated),
			"importance": integer(""),
			"goal":       text(""),
			"project":    commaList(projectDescription + "; empty clears labels"),
			"tags":       list(""),
			"keywords":   list(""),
		}, "id"),
		run: typed(update),
	}
}

func update(ctx context.Context, c call, a updateArguments) (Result, error) {
	patch := engine.Patch{
		Content: a.Content, Title: a.Title, Status: a.Status, Verdict: a.Verdict, Importance: a.Importance, Goal: a.Goal, Tags: a.Tags,
	}
	if len(a.Keywords) > 0 {
		patch.Keywords = &a.Keywords
	}
	if a.Project != nil {
		global, labels := projectArgument(*a.Project)
		patch.Labels = &labels
		if global {
			patch.Global = &global
		}
	}
	updated, err := c.engine.Update(ctx, c.caller, engine.UpdateRequest{IDs: []string{a.ID}, Patch: patch, Quotes: quoted(a.Quote)})
	if errors.Is(err, memory.NotFound) {
		return Result{Value: updateValue{ID: a.ID}, Text: notFound}, nil
	}
	if err != nil {
		return Result{}, err
	}
	entry := updated.Entries.Entries[0]
	text := "It is now:\n" + lines(updated.Entries.Entries, entryTokens)
	if updated.Held {
		text += heldNotice(entry)
	}
	return Result{
		Value: updateValue{OK: true, ID: entry.ID, Level: entry.Level, Redacted: updated.Redacted, Held: updated.Held},
		Text:  text + redactedNotice(updated.Redacted),
	}, nil
}

func quoted(quote string) []string {
	if quote == "" {
		return nil
	}
	return []string{quote}
}
