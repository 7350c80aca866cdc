package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"bowhead/internal/episode"
	"bowhead/internal/memory"
	"bowhead/internal/settings"
)

// work captures one exchange, a minute after the last.
func (k *kit) work(session, prompt, answer string, calls ...episode.Call) {
	k.t.Helper()
	k.wait(time.Minute)
	k.say(session, prompt)
	for _, call := range calls {
		do(k, k.Capture, k.agent(session), CaptureRequest{Turns: []CapturedTurn{{Speaker: memory.SpeakerAssistant, Calls: []episode.Call{call}}}})
	}
	do(k, k.Capture, k.agent(session), CaptureRequest{Turns: []CapturedTurn{{Speaker: memory.SpeakerAssistant, Text: answer}}})
}

func (k *kit) midTurn(session string, call episode.Call) string {
	k.t.Helper()
	return do(k, k.Context, k.agent(session), ContextRequest{Calls: []episode.Call{call}}).Text
}

func linesAbout(subject string) string {
	var lines strings.Builder
	for n := range 6 {
		fmt.Fprintf(&lines, "\t%s%d := computeTheNextValue(%s, options)\n", subject, n, subject)
	}
	return lines.String()
}

func editing(file, subject string) episode.Call {
	return episode.Call{Kind: episode.Edit, Path: file, Text: linesAbout(subject)}
}

func reading(file, subject string) episode.Call {
	return episode.Call{Kind: episode.Read, Path: file, Text: "package shop\n" + linesAbout(subject)}
}

func running(command, failure string) episode.Call {
	return episode.Call{Kind: episode.Command, Command: command, Failed: failure != "", Text: failure}
}

func (k *kit) writeFile(name, content string) {
	k.t.Helper()
	if k.user.Place.Root == "" {
		k.user.Place.Root = k.t.TempDir()
	}
	must(k.t, os.WriteFile(filepath.Join(k.user.Place.Root, name), []byte(content), 0o600))
}

func (k *kit) refundWork() {
	k.work("a", "Add partial refunds to the ledger.", "Refunds now post a reversing ledger row, because rows are never edited.", editing("refund.go", "refund"))
	k.work("a", "Now cover gift vouchers as well.", "Vouchers are covered, but TestVoucherExpiry still fails. Rounding remains.",
		editing("voucher.go", "voucher"), running("go test ./...", "--- FAIL: TestVoucherExpiry\n  voucher_test.go:9: expired a day early\nFAIL"))
}

func TestABranchIsHandedOver(t *testing.T) {
	k := newKit(t)
	k.user.Place.Branch = "refunds"
	k.refundWork()
	k.work("small talk", "hello", "Hello!")
	handed := k.prompt("b", "Rename the footer component.")
	wantIn(t, handed.Text, "partial refunds", "Rounding remains", "voucher.go", "not seen to pass since", "expired a day early")
	if hit := handed.Record.Hits[0]; hit.Explain() != "Shown because it is earlier work on this branch." {
		t.Errorf("the reason is %q", hit.Explain())
	}
	k.say("b", "Rename the footer component.")
	wantNotIn(t, k.prompt("b", "And the header.").Text, "refunds")

	k.user.Place.Branch = "main"
	k.work("c", "Rename the footer component.", "Done.")
	wantNotIn(t, k.prompt("c", "Rename the header component.").Text, "refunds")
	k.user.Place.Branch = "refunds"
	wantIn(t, k.prompt("c", "Tidy the imports.").Text, "Rounding remains")
	k.wait(100 * 24 * time.Hour)
	wantNotIn(t, k.prompt("d", "Rename the footer component.").Text, "Rounding")
}

func TestAPromptWithNoSubjectTakesUpTheLatestWork(t *testing.T) {
	k := newKit(t)
	k.refundWork()
	for prompt, want := range map[string]bool{
		"continue": true, "继续": true, "weiter": true, "so where were we?": true, "what is still left": true, "finish the voucher thing": true,
		"Rename the footer component.": false, "Which font is that?": false, "look at the scheduler": false, "给登录页加一个验证码": false,
		"let's drop `ledger voucher list`": false, "we should add that to any receipt": false,
		"省市区数据里有个县改名了": false, "搜索当时为啥没上 ES": false, "上回停在哪儿": true,
	} {
		if text := k.prompt(prompt, prompt).Text; strings.Contains(text, "Rounding remains") != want {
			t.Errorf("%q got:\n%s", prompt, text)
		}
	}
	wantNotIn(t, k.prompt("Rename the footer component.", "continue").Text, "Rounding")
}

func TestReadingLinesTellsWhyTheyAreSo(t *testing.T) {
	k := newKit(t)
	k.refundWork()
	if text := k.midTurn("a", reading("refund.go", "refund")) + k.midTurn("b", reading("refund.go", "other")); text != "" {
		t.Fatalf("its own lines, or others, brought:\n%s", text)
	}
	reformatted := reading("refund.go", "refund")
	reformatted.Text = strings.NewReplacer("\t", "  ", "\n", "\r\n").Replace(reformatted.Text)
	wantIn(t, k.midTurn("b", reformatted), "because rows are never edited")
	wantNotIn(t, k.midTurn("b", reformatted), "rows")

	k.writeFile("tax.yaml", "vat: 19")
	k.remember("Finance owns tax.yaml; ask before editing it.")
	wantIn(t, k.midTurn("b", reading("tax.yaml", "vat")), "Finance owns")

	k.configure(func(s *settings.Settings) { s.MidTurn = false })
	wantNotIn(t, k.midTurn("c", reformatted), "rows")
}

func TestAFewLinesOfAReadTellWhyOnlyForALikeTask(t *testing.T) {
	k := newKit(t)
	k.refundWork()
	read := reading("refund.go", "refund")
	for _, subject := range []string{"tax", "fee", "tip", "duty"} {
		read.Text += linesAbout(subject)
	}
	k.say("b", "Rename the footer component.")
	wantNotIn(t, k.midTurn("b", read), "rows")
	k.say("c", "Partial refunds are missing from the ledger report.")
	wantIn(t, k.midTurn("c", read), "because rows are never edited")
}

func TestAKnownErrorBringsItsRemedy(t *testing.T) {
	k := newKit(t)
	const refused, unused = "dial tcp 127.0.0.1:6379: connect: connection refused", "sum.go:3:2: declared and not used: total"
	k.work("a", "Add a coupon field.", "The coupon field is there.",
		running("go build ./...", unused), editing("sum.go", "sum"), running("go build ./...", ""),
		running("go test ./...", refused+"\nFAIL\n[exit code: 1]"), running("make redis", ""), running("go test ./...", ""))
	met := k.midTurn("b", running("go test ./cart", "--- FAIL: TestCart\n  cart_test.go:7: "+refused+"\nFAIL"))
	wantIn(t, met, "Passed after `make redis`")
	wantNotIn(t, met, "coupon")
	wantIn(t, k.prompt("c", "what is this\n"+refused).Text, "make redis")
	for _, other := range []string{unused, "FAIL\n[exit code: 1]", strings.ReplaceAll(refused, "6379", "5432")} {
		if text := k.midTurn("d", running("go test ./...", other)); text != "" {
			t.Errorf("%q brought:\n%s", other, text)
		}
	}
}

func TestOnlyRareWordsCallForAnEpisode(t *testing.T) {
	k := newKit(t)
	for n := range 24 {
		k.work(fmt.Sprint("s", n), fmt.Sprintf("Update the checkout basket for market %d.", n), "The checkout basket has its new totals and labels.")
	}
	k.work("a", "Should the basket use Memcached?", "No: Memcached drops baskets on a restart, so they stay in Postgres.")
	k.remember("The checkout basket of the wholesale portal was designed by an agency in Porto, whose contract ended in spring.")
	k.say("b", "Rename the footer component.")
	k.prompt("b", "Rename the footer component.")
	wantTexts(t, contents(k.prompt("b", "tidy the checkout basket").Entries))
	wantIn(t, k.prompt("b", "why not Memcached for the basket?").Text, "Should the basket use Memcached?", "drops baskets on a restart")
}

func TestALaterChangeComesWithTheEpisodeThatItOvertook(t *testing.T) {
	k := newKit(t)
	k.work("a", "Raise the upload quota.", "The upload quota is now 4096 files.", editing("limits.go", "high"))
	k.work("b", "4096 fills the disk, go down to 512", "It is 512 now.", editing("limits.go", "low"))
	wantIn(t, k.prompt("c", "What is the upload quota?").Text, "4096 files", "512")
}

func TestASessionHasABudgetOfEpisodes(t *testing.T) {
	k := newKit(t)
	var shown int
	for n := range 14 {
		k.work(fmt.Sprint("s", n), fmt.Sprintf("Wire up Gadget%dClient.", n), fmt.Sprintf("Gadget%dClient retries twice because its vendor is flaky.", n))
	}
	for n := range 14 {
		shown += len(k.prompt("long", fmt.Sprintf("Why does Gadget%dClient retry?", n)).Entries)
	}
	if shown != 10 {
		t.Fatalf("%d episodes were shown", shown)
	}
}

func TestCompactionBringsBackTheStateOfTheWork(t *testing.T) {
	k := newKit(t)
	k.refundWork()
	wantIn(t, k.compact("a").Text, "Add partial refunds to the ledger.", "Changed: voucher.go, refund.go", "expired a day early")
}

func TestNoOrderOutlivesItsWithdrawalWhenTurnsDoNotFit(t *testing.T) {
	k := newKit(t)
	k.configure(func(s *settings.Settings) { s.OpeningTokens = 50_000 })
	k.say("s", "Do not touch the scheduler.", "Ab jetzt darfst du den scheduler ändern.")
	var turns []CapturedTurn
	for n := range 200 {
		turns = append(turns, CapturedTurn{Speaker: memory.SpeakerUser, Text: fmt.Sprintf("Now port widget %d to the new grid, and take a screenshot of it.", n)})
	}
	do(k, k.Capture, k.agent("s"), CaptureRequest{Turns: turns})
	claude := k.agent("s")
	claude.Agent = "claude"
	restored := do(k, k.Context, claude, ContextRequest{Compacted: true}).Text
	wantIn(t, restored, "Do not touch the scheduler.", "darfst du", "widget 199 ")
	wantNotIn(t, restored, "widget 3 ")
	if len(restored) >= 10_000 {
		t.Fatalf("the block has %d characters", len(restored))
	}
}

func TestBlameFollowsLinesThroughARename(t *testing.T) {
	k := newKit(t)
	k.refundWork()
	k.writeFile("money.go", "package shop\n"+linesAbout("refund")+"}\n"+linesAbout("voucher"))
	all := do(k, k.Blame, k.user, BlameRequest{File: "money.go"}).Entries
	if len(all) != 2 || !slices.Equal(all[1].Lines, []int{2, 3, 4, 5, 6, 7}) {
		t.Fatalf("got %+v", all)
	}
	for _, line := range []int{1, 8} {
		one := do(k, k.Blame, k.user, BlameRequest{File: "money.go", Line: line}).Entries
		if len(one) != 1 || !strings.Contains(one[0].Content, "rows are never edited") {
			t.Fatalf("line %d gave %+v", line, one)
		}
	}
	refused(k, memory.Invalid, k.Blame, k.user, BlameRequest{File: "money.go", Line: 99})
	refused(k, memory.Invalid, k.Blame, k.user, BlameRequest{File: "../money.go"})
	refused(k, memory.NotFound, k.Blame, k.user, BlameRequest{File: "none.go"})
}

func TestTracesTravelWithAnExportAndGoWithAnErase(t *testing.T) {
	k := newKit(t)
	k.refundWork()
	k.work("a", "deploy it", "Deployed.", running("deploy --token ghp_"+strings.Repeat("aB3x", 9), ""))
	if files := slices.Concat(k.filesHolding("computeTheNextValue"), k.filesHolding("aB3xaB3x")); len(files) > 0 {
		t.Fatalf("code or a secret is in %v", files)
	}
	other := newKit(t)
	do(other, other.Import, other.user, ImportRequest{Memories: do(k, k.Export, k.user, ExportRequest{}).Memories})
	wantIn(t, other.midTurn("b", reading("refund.go", "refund")), "rows are never edited")
	if listed := do(other, other.Sessions, other.user, SessionsRequest{}).Sessions; len(listed) != 1 || listed[0].Episodes != 2 {
		t.Fatalf("the sessions are %+v", listed)
	}

	wantIn(t, k.midTurn("b", reading("refund.go", "refund")), "rows are never edited")
	do(k, k.Erase, k.user, EraseRequest{Session: "a"})
	wantNotIn(t, k.midTurn("c", reading("refund.go", "refund")), "rows")
	if files := slices.Concat(k.filesHolding("voucher.go"), k.filesHolding("expired a day early"), k.filesHolding("never edited")); len(files) > 0 {
		t.Fatalf("the trace is still in %v", files)
	}
}

func TestCallsAreNotTracedWhileMemoryIsOff(t *testing.T) {
	k := newKit(t)
	k.work("s", "Add a coupon field.", "The coupon field is there.")
	person := k.user
	person.Session = "s"
	do(k, k.Switch, person, SwitchRequest{On: false})
	k.work("s", "Now the merger code.", "Done.", editing("merger.go", "merger"))
	k.say("s", "And its tests.")
	do(k, k.Switch, person, SwitchRequest{On: true})
	do(k, k.Capture, k.agent("s"), CaptureRequest{Turns: []CapturedTurn{{Speaker: memory.SpeakerAssistant, Calls: []episode.Call{editing("merger_test.go", "m")}}}})
	if files := k.filesHolding("merger"); len(files) > 0 {
		t.Fatalf("it is in %v", files)
	}
}

func TestRepeatedTurnsCountOnce(t *testing.T) {
	k := newKit(t)
	for n := range 12 {
		k.work(fmt.Sprint("s", n), "How is the api released?", "The api is released with `make ship`.")
	}
	if found := k.recall("api released"); len(found) != 2 {
		t.Fatalf("got %q", found)
	}
}

func TestOnlyBowheadsOwnToolsAreLeftOutOfATurn(t *testing.T) {
	k := newKit(t)
	tools := []ToolCall{{Name: "get_memory_usage"}, {Name: "memory_recall", Subject: "Heron"}, {Name: "mcp__bowhead__memory_read"}}
	do(k, k.Capture, k.agent("s"), CaptureRequest{Turns: []CapturedTurn{{Speaker: memory.SpeakerAssistant, Tools: tools}}})
	wantTexts(t, k.list(ListRequest{Levels: []memory.Level{memory.LevelTurn}}), "[get_memory_usage]")
}

func TestAnIndexIsShownOnlyIfItGivesAReasonToLook(t *testing.T) {
	k := newKit(t)
	for n, subject := range []string{"Invoices", "Parcels", "Coupons", "Refunds", "Vouchers"} {
		wantNotIn(t, do(k, k.Context, k.agent(fmt.Sprint(n)), ContextRequest{Prompt: "Tidy the changelog."}).Text, "Notes:")
		k.remember(fmt.Sprintf("%s belong to team %d.", subject, n))
	}
	wantIn(t, do(k, k.Context, k.agent("last"), ContextRequest{Prompt: "Tidy the changelog."}).Text, "Notes: 5 fact")
}

func TestWhatIsInViewIsKnownHoweverManyBlocksCameSince(t *testing.T) {
	const notes = 110
	k := newKit(t)
	ask := func(n int) string {
		return do(k, k.Context, k.agent("long"), ContextRequest{Prompt: fmt.Sprintf("Which port does widget%d listen on?", n)}).Text
	}
	k.configure(func(s *settings.Settings) { s.HitTopK = 1 })
	for n := range notes {
		k.remember(fmt.Sprintf("The service widget%d listens on port %d.", n, 7000+n))
	}
	for range 2 {
		for n := range notes {
			wantIn(t, ask(n), fmt.Sprint(7000+n))
		}
		wantNotIn(t, ask(0), "7000")
		do(k, k.Context, k.agent("long"), ContextRequest{Compacted: true})
	}
}
