package episode

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"bowhead/internal/block"
	"bowhead/internal/memory"
	"bowhead/internal/search"
)

// talk makes turns of the user and the assistant, by turns.
func talk(texts ...string) []*memory.Memory {
	turns := make([]*memory.Memory, len(texts))
	for i, text := range texts {
		speaker := []string{memory.SpeakerUser, memory.SpeakerAssistant}[i%2]
		turns[i] = &memory.Memory{ID: fmt.Sprint(i), Content: text, Speaker: speaker, Level: memory.LevelTurn, Status: memory.StatusActive}
	}
	return turns
}

// changing says that the first request was answered by changing some files.
func changing(turns []*memory.Memory, files ...string) []*memory.Memory {
	turns[0].Trace = &memory.Trace{}
	for _, file := range files {
		turns[0].Trace.Steps = append(turns[0].Trace.Steps, memory.Step{File: file})
	}
	return turns
}

const options = "There are two ways.\n\n### 1. Polling\nSimple, but every open tab costs a request each second.\n\n" +
	"### 2. Webhooks\nThe carrier pushes each parcel scan, so idle tabs cost nothing.\n\n| way | cost |\n|---|---|\n| polling | high |"

func TestFollowUpsBelongToTheEpisodeThatTheyAnswer(t *testing.T) {
	turns := talk(
		"How should the tracking page get carrier updates?", options,
		"go with 2", "Added the webhook receiver.",
		"no, the carrier signs with HMAC, verify that before parsing", "The receiver now verifies the signature first.",
		"commit it", "Committed.",
		"把发票导出改成异步任务", "发票导出现在走队列。",
		"好的", "还有别的吗？",
		"rename LedgerRow", "Renamed.",
	)
	var starts []string
	for _, e := range Derive(turns) {
		starts = append(starts, e.First().ID)
		for _, turn := range e.Turns() {
			if around := Around(turns, turn.ID); around.First() != e.First() || len(around.Exchanges) != len(e.Exchanges) {
				t.Errorf("turn %s is in another episode when asked for alone", turn.ID)
			}
		}
	}
	if want := []string{"0", "8", "12"}; !slices.Equal(starts, want) {
		t.Fatalf("episodes begin at %v, want %v", starts, want)
	}
}

func TestAnObjectionIsKnownByTheAnswerThatConcedesIt(t *testing.T) {
	const objection = "Forgive me, the generator owns the schema, and would overwrite the colour."
	for answer, want := range map[string]int{"I undid it.": 1, "Understood. I undid it.": 1, "好的，已撤销。": 1, "Understood. The generator runs nightly.": 2} {
		if got := len(Derive(talk("Add a weight field.", "Added it to api.yaml.", objection, answer))); got != want {
			t.Errorf("%q makes %d episodes, want %d", answer, got, want)
		}
	}
}

func TestAShortOrderWithItsOwnSubjectBeginsAnEpisode(t *testing.T) {
	for request, want := range map[string]int{"need luxon": 2, "install it": 1, "hmm, not like that": 1, "we use luxon here, not moment": 1} {
		turns := talk("Show the delivery date.", "The date is shown with moment.", request, "Done.")
		turns[2].Trace = &memory.Trace{Steps: []memory.Step{{Command: "pnpm install luxon"}}}
		if got := len(Derive(turns)); got != want {
			t.Errorf("%q: %d episodes, want %d", request, got, want)
		}
	}
}

func TestCardsMakeSenseAlone(t *testing.T) {
	const lockLine = "defer couponLock.For(basket).Unlock()\n"
	filler := strings.Repeat("- Touched helper number seven in the widget folder.\n", 60)
	for name, c := range map[string]struct {
		turns     []*memory.Memory
		focus     Focus
		in, notIn []string
	}{
		"the option that was chosen": {
			turns: talk("How should the tracking page get carrier updates?", options, "go with 2", "Added the webhook receiver for parcel scans."),
			in:    []string{"User: How should the tracking", "2. Webhooks: The carrier pushes"}, notIn: []string{"|"},
		},
		"a change with its rejection": {
			turns: talk("Cache the tax table in memory.", "The tax table is cached for a day in `tax.go`.", "no, revert that, rates change at noon", "Reverted."),
			in:    []string{"cached for a day", "User: no, revert that, rates change at noon"},
		},
		"the cause, and not the status": {
			turns: talk("checkout hangs", "All tests pass and lint is clean.\n\n"+filler+"\n## Root cause\nThe basket lock is taken twice on a coupon retry."),
			in:    []string{"Root cause: The basket lock is taken twice"}, notIn: []string{"All tests pass"},
		},
		"the words asked for, deep in the answer": {
			turns: talk("tidy the widgets", filler+"\nThe Zircon theme stays for the kiosk build."),
			focus: Focus{Words: search.Words("Zircon")}, in: []string{"The Zircon theme stays for the kiosk build."},
		},
		"the error, and not the log": {
			turns: talk(strings.Repeat("09:00:01 INFO tick 1\n", 50)+"ERROR: relation \"carts\" does not exist\n???", "The migration had not run, so the carts table was missing."),
			in:    []string{`relation "carts" does not exist`, "migration had not run"}, notIn: []string{"tick"},
		},
		"the lines being read, and not the rest of the change": {
			turns: changing(talk("speed up checkout", "- `cart.go` sums the basket once.\n"+filler+"- Each `couponLock` is held per basket.\n"+filler), "cart.go", "lock.go"),
			focus: Focus{NoFiles: true, File: "lock.go", Names: NamesIn(lockLine+"basketTotal := sumTheWholeBasket(items)\n", LineHashes(lockLine))},
			in:    []string{"couponLock"}, notIn: []string{"cart.go"},
		},
		"what is said under the file being read, and not under its namesake": {
			turns: changing(talk("show parcel weights", "## Backend\n**`api/parcel.ts`**\n- Rounds each weight up, because carriers bill whole kilos\n\n"+
				"## Frontend\n**`web/parcel.ts`**\n- Shows pounds to American customers"), "src/api/parcel.ts", "src/web/parcel.ts"),
			focus: Focus{NoFiles: true, File: "src/web/parcel.ts"}, in: []string{"Shows pounds"}, notIn: []string{"Rounds", "api/"},
		},
		"a plan's purpose, and not its steps": {
			turns: talk("Implement the following plan:\n\n# Parcel lockers\n\n## Context\n\nCustomers miss a third of parcels at the door.\n\n## Steps\n\n"+filler+
				"\n### Fix `LockerRow`\nWiden the column instead.", "Lockers can be chosen at checkout."),
			in: []string{"Parcel lockers", "Customers miss a third"}, notIn: []string{"LockerRow"},
		},
		"an item with the words that it completes": {
			turns: talk("what about the label printer?", "The label printer works again.\n\nWe could still drop:\n- the retry on paper jams\n- the Zebra driver for old depots"),
			focus: Focus{Words: search.Words("Zebra")}, in: []string{"We could still drop: "},
		},
		"no objection in an order that holds back": {
			turns: talk("Round parcel weights up.", "Parcel weights are rounded up to whole kilos.", "write a commit message but don't commit it", "Here is one."),
			in:    []string{"whole kilos"}, notIn: []string{"don't commit"},
		},
		"the command that ends an error": {
			turns: talk("ClientError: session not found", "The preview token has lapsed. Run `pnpm env:pull --force`. Then restart the dev server."),
			focus: Focus{Failure: true}, in: []string{"`pnpm env:pull --force`"},
		},
		"no report that the tests pass": {
			turns: talk("Round parcel weights up.", "All 412 tests pass, with zero regressions or warnings.\n\nParcel weights are rounded up to whole kilos."),
			in:    []string{"whole kilos"}, notIn: []string{"412"},
		},
		"no question whose answer was left out": {
			turns: talk("is the basket lock still needed?", "", "make the basket lock per coupon", "The basket lock is now per coupon, because retries deadlocked."),
			focus: Focus{Turn: "2"}, in: []string{"User: make the basket lock"}, notIn: []string{"still needed"},
		},
		"the item of a list that was chosen": {
			turns: talk("why do mails go out twice?", "The job is retried.\n\n1. Lower the retry count.\n2. Claim each row before sending.", "2", "Done."),
			in:    []string{"Claim each row"},
		},
		"the last option": {
			turns: talk("how to find a harbour by name?", "## Prefixes\nThey miss every typo in a harbour's name.\n"+filler+"\n## Trigrams\nThey forgive typos, with one index.", "the last one", "Done."),
			in:    []string{"Trigrams"},
		},
		"the option named by its place, and not those left": {
			turns: talk("where should the rollout state live?", "Three candidates.\n\n## etcd\nReplicated, but the rollout reboots its hosts.\n\n"+
				"## sled\nEmbedded, but its format is unstable.\n\n## A journal\nOne checksummed line for each event.", "Third.", "It recovered from every injected crash."),
			focus: Focus{Turn: "2"}, in: []string{"A journal: One checksummed line"}, notIn: []string{"sled"},
		},
		"the option named by a word": {
			turns: talk("the seat map is slow, thoughts?", "**Canvas.** It hides the seats from screen readers.\n\n"+
				"**Keep the SVG.** Memoise each row of seats.\n\nEither takes a day.", "svg one!", "A frame takes 8 ms."),
			focus: Focus{Turn: "0"}, in: []string{"Keep the SVG: Memoise each row"}, notIn: []string{"screen readers"},
		},
		"the lettered option that a wordy reply picks": {
			turns: talk("titles are not found when misspelt", "**A. Solr.** It takes half the memory.\n\n**B. Trigrams.** They forgive typos, with one index.",
				"The last one sounds right to me. Please go ahead with it.", "Misspelt titles are found now."),
			focus: Focus{Turn: "2"}, in: []string{"B. Trigrams: They forgive typos"}, notIn: []string{"Solr"},
		},
		"the option chosen in Chinese": {
			turns: talk("订单号怎么生成？", "### 方案一：自增\n简单，但会暴露订单量。\n\n### 方案二：雪花算法\n不依赖数据库，而且按时间有序。", "第二个", "好了。"),
			focus: Focus{Turn: "2"}, in: []string{"雪花算法"}, notIn: []string{"自增"},
		},
		"the one line of code that is the fix": {
			turns: talk("two couriers got one locker", "Both requests saw the locker free.\n\nThe query now skips locked rows:\n\n```python\nfree.with_for_update(skip_locked=True)\n```\n"),
			in:    []string{"`free.with_for_update(skip_locked=True)`"},
		},
		"the fix that leads into its code": {
			turns: talk("checkouts deadlock", "## Cause\nTwo baskets lock their rows in opposite orders.\n\n## The change\nEach basket now locks its rows by ascending stock number:\n\n```go\na()\nb()\nc()\n```"),
			focus: Focus{Failure: true}, in: []string{"by ascending stock number"},
		},
		"no sentence that breaks off": {
			turns: talk("which depot serves a parcel?", "The depot comes from the postcode table.\n\nSo for `route.go`, we can do:\n\n```go\na()\nb()\nc()\n```"),
			in:    []string{"postcode table"}, notIn: []string{"we can do"},
		},
		"an objection that only the answer shows": {
			turns: talk("Darken the accent.", "The accent is darker in `tokens.css`.", "Figma regenerates everything in there on Fridays", "Reverted, and put it in the local theme."),
			focus: Focus{Turn: "0"}, in: []string{"Figma regenerates"},
		},
		"each objection that bears on it": {
			turns: talk("Add the zone to the parcel type.", "The zone is on the parcel type in `parcel.ts`.", "Ah, careful, protoc overwrites that file.", "Moved.",
				"no, and leave the weight out of exports", "Left out."),
			focus: Focus{Turn: "0"}, in: []string{"protoc overwrites", "leave the weight out"},
		},
		"the commands that worked": {
			turns: talk("get the kiosk to build", "The system linker is too old for the kiosk, so run\n\n```sh\nexport LD=mold\nmake kiosk\n```\n\nand it links."),
			in:    []string{"`export LD=mold` `make kiosk`"},
		},
		"what is open": {
			turns: talk("port the exporters", "The CSV exporter is ported to the stream writer.\n"+filler+"\nThe XML exporter remains."),
			focus: Focus{Open: true}, in: []string{"The XML exporter remains."},
		},
	} {
		card := Derive(c.turns)[0].Card(c.focus)
		holds := func(part string) bool { return strings.Contains(card.Text, part) }
		lacks := func(part string) bool { return !holds(part) }
		if !card.Tells || slices.ContainsFunc(c.in, lacks) || slices.ContainsFunc(c.notIn, holds) || block.Tokens(card.Text) > CardTokens+20 {
			t.Errorf("%s:\n%s", name, card.Text)
		}
	}
}

func TestAQuestionWithoutItsAnswerTellsNothing(t *testing.T) {
	unanswered, trashed := talk("Which queue holds the invoices?"), talk("Which queue holds the invoices?", "They wait in the Marten queue.")
	trashed[1].Status = memory.StatusTrashed
	for _, turns := range [][]*memory.Memory{unanswered, trashed} {
		if card := Derive(turns)[0].Card(Focus{}); card.Tells {
			t.Errorf("it would be shown: %s", card.Text)
		}
	}
	trashed[0].Status, trashed[1].Status = memory.StatusTrashed, memory.StatusActive
	if episodes := Derive(trashed); len(episodes) != 0 {
		t.Errorf("an answer came without its question: %+v", episodes)
	}
}

func TestCallsWrittenAsLinesAreSteps(t *testing.T) {
	e := Derive(talk("fix the cart", "[bash] make check"+memory.TraceFailed+"no rule for tax\n[edit] cart/sum.go\n[read] README.md"))[0]
	if failures := Failures(e.Steps()); !slices.Equal(e.Files(), []string{"cart/sum.go"}) || len(failures) != 1 || failures[0].Error != "no rule for tax" {
		t.Fatalf("steps are %+v", e.Steps())
	}
}

func FuzzCard(f *testing.F) {
	f.Add("why?", options, "go with 2")
	f.Add("**a**\n# \n- x.go:\n```sh\nb\n```\n", "[ab] \n¿Qué és/ n't", "别")
	f.Fuzz(func(t *testing.T, request, answer, reply string) {
		for _, e := range Derive(talk(request, answer, reply)) {
			e.IsWork()
			if card := e.Card(Focus{Words: search.Words(reply), File: reply}); block.Tokens(card.Text) > 12*CardTokens {
				t.Fatalf("the card has %d tokens", block.Tokens(card.Text))
			}
		}
	})
}
