package engine

import (
	"cmp"
	"fmt"
	"reflect"
	"testing"
	"time"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/settings"
)

func TestGrowthAndTagsCountByTheUsersDaysOnBothDatabases(t *testing.T) {
	for name, k := range map[string]*kit{"sqlite": newKit(t), "postgres": newPostgresKit(t)} {
		// Midnight in Kathmandu is at 18:15 UTC.
		k.configure(func(s *settings.Settings) { s.TimeZone = "Asia/Kathmandu" })
		k.wait(9*time.Hour + 14*time.Minute)
		do(k, k.Remember, k.user, RememberRequest{Content: "The mascot is a heron.", Tags: []string{"art", "birds"}})
		k.wait(2 * time.Minute)
		do(k, k.Remember, k.user, RememberRequest{Content: "Gulls nest on the roof.", Tags: []string{"birds"}})
		blog := do(k, k.Remember, k.in("blog"), RememberRequest{Content: "Posts go out weekly.", Tags: []string{"blog"}})
		binned := do(k, k.Remember, k.user, RememberRequest{Content: "Lunch is at noon.", Tags: []string{"food"}})
		do(k, k.Forget, k.user, ForgetRequest{IDs: []string{binned.ID}})
		k.say("s", "Hello there.")
		shown := do(k, k.Context, k.agent("s"), ContextRequest{Prompt: "What is the mascot?"}).Record.Tokens
		must(t, k.gate.Flush(t.Context()))
		_, err := gate.Write(t.Context(), k.gate, k.user, func(tx *gate.Tx) (None, error) {
			return None{}, cmp.Or(tx.AddSpend("", tx.Project().ID, memory.Spend{Day: "2026-03-01", Tokens: 70}),
				tx.AddSpend("", k.show(blog.ID).Scope, memory.Spend{Day: "2026-03-01", Tokens: 5}))
		})
		must(t, err)
		do(k, k.CountTool, k.agent("s"), CountToolRequest{Tokens: 9})
		do(k, k.CountTool, k.in("blog"), CountToolRequest{Tokens: 2})
		must(t, k.gate.Flush(t.Context()))

		got := do(k, k.Growth, k.user, GrowthRequest{Days: 3})
		want := []Day{{Date: "2026-03-01", ModelTokens: 70}, {Date: "2026-03-02", Notes: 1}, {
			Date: "2026-03-03", Notes: 1, Turns: 1, ToolTokens: 9, InjectedTokens: shown, InjectedByKind: map[memory.RecordKind]int{memory.RecordOpening: shown},
		}}
		if !reflect.DeepEqual(got.Days, want) || got.Notes != 2 || got.Turns != 1 || shown == 0 {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
		for all, want := range map[bool]string{false: "[{birds 2} {art 1}]", true: "[{birds 2} {art 1} {blog 1}]"} {
			if got := fmt.Sprint(do(k, k.Tags, k.user, TagsRequest{AllProjects: all}).Tags); got != want {
				t.Errorf("%s: the tags are %s, want %s", name, got, want)
			}
		}
		do(k, k.MergeProjects, k.user, MergeRequest{From: "blog", Into: "shop"})
		if days := do(k, k.Growth, k.user, GrowthRequest{Days: 3}).Days; days[0].ModelTokens != 75 || days[2].ToolTokens != 11 {
			t.Errorf("%s: after a merge the days are %+v", name, days)
		}
	}
}
