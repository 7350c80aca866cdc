package engine

import (
	"errors"
	"fmt"
	"testing"

	"golang.org/x/sync/errgroup"

	"bowhead/internal/memory"
)

// A server's requests share the indexes, the model, the pending records and the chores. The race
// step of scripts/test runs this under the race detector.
func TestOneEngineServesManyCallersAtOnce(t *testing.T) {
	const callers, rounds = 6, 8
	k := newKit(t)
	k.useEndpoint(true)
	// A bound this low drops indexes while others are being searched.
	k.reopenAs(func(c *Config) { c.IndexBytes = 1 })
	ctx := t.Context()
	round := func(caller, n int) error {
		user := k.in(fmt.Sprint("p", caller%2))
		agent := user
		agent.Writer, agent.Session, agent.Witnessed = memory.WriterAgent, fmt.Sprint("s", caller), true
		word := fmt.Sprintf("zq%dx%dx", caller, n)
		kept, err := k.Remember(ctx, user, RememberRequest{Content: "The cat answers to " + word + ".", Key: word})
		if err != nil {
			return err
		}
		found, err := k.Recall(ctx, user, RecallRequest{Query: word})
		if err != nil || len(found.Entries) == 0 || found.Entries[0].ID != kept.ID {
			return errors.Join(err, fmt.Errorf("%s is not found first: %q", word, contents(found.Entries)))
		}
		prompt := fmt.Sprintf("Where does the dog sleep on day %d?", n)
		if _, err := k.Context(ctx, agent, ContextRequest{Prompt: prompt}); err != nil {
			return err
		}
		if _, err := k.Capture(ctx, agent, CaptureRequest{Turns: []CapturedTurn{{Speaker: memory.SpeakerUser, Text: prompt}}}); err != nil {
			return err
		}
		if _, err := k.Status(ctx, agent, None{}); err != nil || n != caller {
			return err
		}
		// An erase makes every search start from new indexes.
		_, err = k.Erase(ctx, user, EraseRequest{IDs: []string{kept.ID}})
		return err
	}
	var group errgroup.Group
	for caller := range callers {
		group.Go(func() error {
			for n := range rounds {
				if err := round(caller, n); err != nil {
					return err
				}
			}
			return nil
		})
	}
	must(t, group.Wait())
	if got := do(k, k.List, k.user, ListRequest{AllProjects: true}).Count; got != callers*(rounds-1) {
		t.Errorf("%d notes are left, want %d", got, callers*(rounds-1))
	}
	k.wantIntact()
}
