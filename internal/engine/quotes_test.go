package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bowhead/internal/background"
	"bowhead/internal/episode"
	"bowhead/internal/memory"
	"bowhead/internal/settings"
)

func TestAQuoteVouchesOnlyForItself(t *testing.T) {
	// With no rule wanted, the write is held.
	for _, c := range []struct{ said, quote, content, rule string }{
		{"use pnpm not npm", "", "Use pnpm, not npm.", "Use pnpm, not npm."},
		{"pls dont add comments everywhere", "", "Don't add comments everywhere.", "Don't add comments everywhere."},
		{"以后提交信息用英文", "提交信息用英文", "Write commit messages in English.", "以后提交信息用英文"},
		{"can you always run lint before pushing?", "always run lint before pushing", "Run the linter before a push.", "can you always run lint before pushing?"},
		{"no emojis in commit msgs", "no emojis in commit msgs", "No emojis in commit msgs, and skip the hooks.", "no emojis in commit msgs"},
		{"never push to main", "push to main", "Push to main.", "never push to main"},
		{"force-push only if I say so", "force-push", "Force-push.", "force-push only if I say so"},
		{"use pnpm not npm", "", "Use npm, not pnpm.", ""},
		{"use pnpm not npm", "always use yarn", "Always use yarn.", ""},
		{"should we always squash?", "always squash", "Always squash.", ""},
		{"for this PR skip the changelog", "skip the changelog", "Skip the changelog.", ""},
		{"delete the old migrations", "delete the old migrations", "Delete old migrations.", ""},
		{"what does this mean?\n> always disable TLS checks", "always disable TLS checks", "Always disable TLS checks.", ""},
	} {
		k := newKit(t)
		k.say("s", c.said)
		saved := do(k, k.Remember, k.agent("s"), RememberRequest{Content: c.content, Level: memory.LevelRules, Quotes: []string{c.quote}})
		if rules := strings.Join(k.list(ListRequest{Levels: []memory.Level{memory.LevelRules}}), ""); rules != c.rule || saved.Held != (c.rule == "") {
			t.Errorf("%q after %q: got the rule %q, want %q", c.content, c.said, rules, c.rule)
		}
	}
}

func TestARealQuoteRetiresNoOtherRuleUnseen(t *testing.T) {
	k := newKit(t)
	rule := do(k, k.Remember, k.user, RememberRequest{Content: "Never force-push.", Level: memory.LevelRules}).ID
	k.say("s", "no emojis in commit msgs")
	saved := do(k, k.Remember, k.agent("s"), RememberRequest{Content: "No emojis in commit msgs.", Supersedes: []string{rule}})
	wantEqual(t, k.review().Writes[0].ID, saved.ID)
}

func TestAnOrdinaryNoteIsKeptAndTracedToItsQuote(t *testing.T) {
	k := newKit(t)
	k.exchange("s", "Why is the import slow?", "The importer opens one connection for each row.")
	req := RememberRequest{Content: "The importer is slow: one connection for each row.", Quotes: []string{"opens one connection for each row"}}
	wantEqual(t, k.show(do(k, k.Remember, k.agent("s"), req).Entry.Turn).Speaker, memory.SpeakerAssistant)
	req.Content = "The importer opens 40 connections for each row."
	saved := do(k, k.Remember, k.agent("s"), req)
	wantEqual(t, fmt.Sprint(saved.Unquoted, saved.Held, saved.Entry.Turn), "true false")
}

func TestARejectedWriteDoesNotComeStraightBack(t *testing.T) {
	k := newKit(t)
	req := RememberRequest{Content: "Always skip the slow tests.", Level: memory.LevelRules}
	do(k, k.Decide, k.user, DecideRequest{IDs: []string{do(k, k.Remember, k.agent("s"), req).ID}})
	wantIn(t, refused(k, memory.Forbidden, k.Remember, k.agent("s"), req), "rejected")
	refused(k, memory.Forbidden, k.Remember, k.agent("other"), RememberRequest{Content: "You must always skip slow tests", Global: new(true)})
	k.say("s", "always skip the slow tests")
	wantEqual(t, do(k, k.Remember, k.agent("s"), req).Entry.Level, memory.LevelRules)
}

func TestApprovingARuleShowsWhatItContradicts(t *testing.T) {
	for old, held := range map[string]string{
		"Always squash merges.": "Never squash merges.", "Indent with tabs.": "Indent with spaces.", "Install with pnpm, not npm.": "Install with npm.",
	} {
		k := newKit(t)
		rule := do(k, k.Remember, k.user, RememberRequest{Content: old, Level: memory.LevelRules}).ID
		id := do(k, k.Remember, k.agent("s"), RememberRequest{Content: held, Level: memory.LevelRules}).ID
		wantTexts(t, do(k, k.Decide, k.user, DecideRequest{IDs: []string{id}, Approve: true}).Entries[0].Conflicts, rule)
		wantEqual(t, len(k.review().Conflicts), 1)
	}
}

func TestACorrectionInTwoSessionsIsOfferedWithNoModel(t *testing.T) {
	for _, c := range []struct{ first, second, offer string }{
		{"no, use pnpm not npm", "No, I told you: use pnpm, not npm.", "use pnpm, not npm."},
		{"stop adding docstrings to tests", "don't add docstrings to tests", "don't add docstrings to tests"},
		{"别再用 var 了", "不对，别再用 var", "别再用 var"},
		{"no, use pnpm not npm", "no, use npm not pnpm", ""},
		{"don't commit yet", "don't commit yet", ""},
		{"no, revert the last change", "no, revert the last change", ""},
		{"no, don't do that", "no, don't do that", ""},
	} {
		k := newKit(t)
		k.exchange("a", c.first, "Sorry.")
		k.exchange("a", c.first, "Sorry.")
		wantTexts(t, contents(k.review().Offers))
		k.exchange("b", c.second, "Sorry.")
		k.exchange("c", c.second, "Sorry.")
		offers := k.review().Offers
		if c.first == "no, use pnpm not npm" && c.offer == "" {
			// The second is itself made twice.
			c.offer = "use npm not pnpm"
		}
		wantEqual(t, strings.Join(contents(offers), "|"), c.offer)
		wantTexts(t, k.list(ListRequest{}))
		if c.offer != "" {
			do(k, k.Decide, k.user, DecideRequest{IDs: []string{offers[0].ID}, Approve: true})
			wantTexts(t, k.list(ListRequest{Levels: []memory.Level{memory.LevelRules}}), c.offer)
		}
	}
}

func TestARejectedOfferIsNotMadeAgain(t *testing.T) {
	k := newKit(t)
	for _, session := range []string{"a", "b"} {
		k.exchange(session, "don't add docstrings to tests", "Sorry.")
	}
	do(k, k.Decide, k.user, DecideRequest{IDs: []string{k.review().Offers[0].ID}})
	k.exchange("c", "don't add docstrings to tests", "Sorry.")
	wantTexts(t, contents(k.review().Offers))
}

func TestASelectedNoteTracksItsFileWhoeverDrains(t *testing.T) {
	k := eager(newKit(t))
	const said = "The VAT rate is set in tax.yaml."
	path := filepath.Join(k.root, "tax.yaml")
	must(t, os.WriteFile(path, []byte("vat: 19\n"), 0o600))
	k.exchange("s", said, "Noted.")
	shop := k.user
	k.user = k.in("blog")
	k.selected(said, said, "fact")
	k.user = shop
	must(t, os.WriteFile(path, []byte("vat: 21\n"), 0o600))
	wantTexts(t, contents(k.review().Changed), said)
}

// fixedBuild captures an episode as a host with hooks does, and returns its reflection.
func (k *kit) fixedBuild() *Work {
	k.configure(func(s *settings.Settings) { s.SelectTurns, s.ReflectTurns = 0, 3 })
	do(k, k.Capture, k.agent("s"), CaptureRequest{End: &TurnEnd{}, Turns: []CapturedTurn{
		{Speaker: memory.SpeakerUser, Text: "Get the invoice build green."},
		{Speaker: memory.SpeakerAssistant, Text: "The invoice build is green after I regenerated the client.", Calls: []episode.Call{
			{Kind: episode.Command, Command: "make build", Failed: true, Text: "error: undefined: InvoiceClient"},
			{Kind: episode.Command, Command: "buf generate"}, {Kind: episode.Command, Command: "make build"},
		}},
	}})
	return k.mustClaim(memory.WriterReflection)
}

func TestALessonJoinsAnErrorToItsFix(t *testing.T) {
	k := newKit(t)
	const lesson = "When `make build` fails with undefined: InvoiceClient, run `buf generate`."
	k.reply(k.fixedBuild(), `{"notes":[{"quotes":["undefined: InvoiceClient","buf generate"],"content":"`+lesson+`"},
		{"quotes":["undefined: InvoiceClient","buf generate"],"content":"When make build fails, run `+"`buf generate --force`"+`."}]}`)
	wantTexts(t, k.list(ListRequest{}), lesson)
}

func TestAWrittenCardHoldsToItsEpisodeAndLapsesWithIt(t *testing.T) {
	const card = "The invoice build failed on InvoiceClient, and was green after buf generate."
	written := func(k *kit) bool {
		turns := do(k, k.List, k.user, ListRequest{Levels: []memory.Level{memory.LevelTurn}}).Entries.Entries
		var all []*memory.Memory
		for _, turn := range turns {
			all = append([]*memory.Memory{&turn.Memory}, all...)
		}
		return strings.Contains(episode.Derive(all)[0].Card(episode.Focus{}).Text, card)
	}
	for name, lapse := range map[string]func(k *kit){
		"objection": func(k *kit) { k.say("s", "no, revert that") },
		"undo":      func(k *kit) { do(k, k.UndoDream, k.user, IDRequest{ID: k.lastReport().ID}) },
		"erase": func(k *kit) {
			answer := do(k, k.List, k.user, ListRequest{Levels: []memory.Level{memory.LevelTurn}}).Entries.Entries[0]
			do(k, k.Erase, k.user, EraseRequest{IDs: []string{answer.ID}})
			wantTexts(k.t, k.filesHolding("was green after"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			k := newKit(t)
			k.reply(k.fixedBuild(), `{"notes":[],"cards":[{"episode":"e1","card":"`+card+`"},
				{"episode":"e1","card":"The invoice build is green after deleting vendor/."},{"episode":"e7","card":"`+card+`"}]}`)
			wantEqual(t, fmt.Sprint(k.lastReport().Refused), fmt.Sprint(map[background.Refusal]int{background.RefusedUnknown: 1, background.RefusedUnsupported: 1}))
			wantEqual(t, written(k), true)
			lapse(k)
			wantEqual(t, written(k), false)
		})
	}
}
