package engine

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"bowhead/internal/block"
	"bowhead/internal/memory"
	"bowhead/internal/settings"
)

func TestAModelThatThinksGetsRoomOnceAndIsThenGivenUp(t *testing.T) {
	for name, cut := range map[string]FinishRequest{
		"hidden":   {Truncated: true},
		"reported": {Truncated: true, Thought: true, Reply: `{"notes":[`},
		"inline":   {Truncated: true, Reply: "<think>Let me see"},
	} {
		t.Run(name, func(t *testing.T) {
			k := eager(newKit(t))
			k.exchange("a", poolerTurn, "Noted.")
			first := k.mustClaim(memory.WriterSelection)
			cut.ID = first.ID
			wantEqual(t, do(k, k.Finish, k.user, cut), Finished{Refitted: true})
			second := k.mustClaim(memory.WriterSelection)
			wantEqual(t, second.MaxTokens, first.MaxTokens+6000)
			wantEqual(t, k.reply(second, poolerReply), Finished{Changes: 1})

			k.exchange("b", poolerTurn, "Noted.")
			next := k.mustClaim(memory.WriterSelection)
			wantEqual(t, next.MaxTokens, second.MaxTokens)
			cut.ID = next.ID
			wantIn(t, do(k, k.Finish, k.user, cut).Failure, "thinking")
			wantEqual(t, k.background().Waiting, 0)

			k.wait(24 * time.Hour)
			k.exchange("c", poolerTurn, "Noted.")
			wantEqual(t, k.mustClaim(memory.WriterSelection).MaxTokens, first.MaxTokens)
		})
	}
}

func TestALongDreamIsFittedToASmallContext(t *testing.T) {
	const context, notes = 4096, 30
	for _, c := range []struct {
		name    string
		setting int
		// tooLong is the server's answer to a call that does not fit.
		tooLong FinishRequest
		wasted  int
	}{
		{"refused", 0, FinishRequest{Error: "the request exceeds the available context size", Refused: true}, 2},
		{"cut in silence", 0, FinishRequest{Reply: `{"actions":[]}`, PromptTokens: context}, 1},
		{"set", context, FinishRequest{}, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			k := newDreamKit(t)
			k.configure(func(s *settings.Settings) { s.ModelContext = c.setting })
			for i := range notes {
				text := fmt.Sprintf("Service s%d: %s", i, strings.Repeat(fmt.Sprintf("queue q%d feeds worker w%d. ", i, i), 12))
				k.exchange("s", text, text)
				k.note("s", text)
			}
			do(k, k.Dream, k.agent("s"), DreamRequest{})
			var wasted int
			for work := k.claim(); work != nil; work = k.claim() {
				outcome := FinishRequest{Reply: `{"actions":[]}`}
				if block.Tokens(work.System+work.Prompt.Prompt)+work.MaxTokens > context {
					outcome = c.tooLong
					wasted++
				}
				outcome.ID = work.ID
				wantEqual(t, do(k, k.Finish, k.user, outcome).Failure, "")
			}
			wantEqual(t, wasted, c.wasted)
			wantEqual(t, k.lastReport().State, memory.ReportDone)
			wantEqual(t, k.lastReport().Notes, notes)
		})
	}
}

func TestAContextThatHoldsNoCallEndsTheJob(t *testing.T) {
	k := eager(newKit(t))
	k.exchange("s", poolerTurn, "Noted.")
	var failure string
	for work := k.claim(); work != nil; work = k.claim() {
		failure = do(k, k.Finish, k.user, FinishRequest{ID: work.ID, Error: "maximum context length is 512 tokens", Refused: true}).Failure
	}
	wantIn(t, failure, "did not fit", "512")
	wantEqual(t, k.background().Waiting, 0)
}
