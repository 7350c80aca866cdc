package search

import (
	"slices"
	"strings"
	"testing"

	"bowhead/internal/memory"
)

func (s *store) injected(q Query) []int64 {
	q.Limit = 10
	return numsOf(slices.DeleteFunc(s.search(q), func(hit Hit) bool { return hit.Score.Relevance <= InjectAbove }))
}

// injection is what a labelled set draws from its stores, in percent.
type injection struct {
	// answered is the share of each kind of prompt whose note is among the first three injected.
	answered [promptKinds]float64
	// noisy is the share of unrelated prompts that get anything.
	noisy float64
}

// measureInjection divides the labelled notes into stores of one size, filled up if need be.
// embed, unless nil, is the model that Query.Model names.
func measureInjection(t testing.TB, size int, model string, embed func(string) []float32) injection {
	if embed == nil {
		embed = func(string) []float32 { return nil }
	}
	notes, unrelated := labelledNotes(t), readLines(t, "unrelated.txt")
	stores := slices.Collect(slices.Chunk(notes, size))
	var result injection
	for _, own := range stores {
		s := newStore()
		for _, note := range own {
			s.add(memory.Memory{Content: note.text})
		}
		for _, text := range fillerNotes(t, size-len(own)) {
			s.add(memory.Memory{Content: text})
		}
		for num, text := range s.texts {
			s.Vectors.Set(int64(num), Quantise(embed(text)))
		}
		injected := func(prompt string) []int64 {
			return s.injected(Query{Text: prompt, Vector: embed(prompt), Model: model})
		}
		for num, note := range own {
			for kind, prompt := range note.prompts {
				if at := slices.Index(injected(prompt), int64(num)); 0 <= at && at < 3 {
					result.answered[kind] += 100 / float64(len(notes))
				}
			}
		}
		for _, prompt := range unrelated {
			if len(injected(prompt)) > 0 {
				result.noisy += 100 / float64(len(unrelated)*len(stores))
			}
		}
	}
	t.Logf("%d notes: questions, tasks, paraphrases and pastes %.1f%% answered; unrelated %.1f%%", size, result.answered, result.noisy)
	return result
}

func TestInjectionByWords(t *testing.T) {
	for _, size := range []int{1, 30, 120, 5000} {
		got := measureInjection(t, size, "", nil)
		if got.answered[asQuestion] < 95 || got.answered[amidPaste] < 95 || got.answered[asTask] < 65 || got.noisy > 2 {
			t.Errorf("%d notes: %+v", size, got)
		}
	}
}

func TestChatterDrawsNothingEvenWhereItWasSaidBefore(t *testing.T) {
	chatter := []string{"hello", "Thanks!", "ok, carry on", "yes please", "try again", "继续", "好的，谢谢", "ありがとう", "감사합니다"}
	s := newStore(chatter...)
	for _, text := range chatter {
		s.say("a", "user", text)
	}
	for _, text := range chatter {
		if got := s.injected(Query{Text: text}); len(got) > 0 {
			t.Errorf("%q draws %v", text, got)
		}
	}
}

func TestOnlyTheWholeIdentifierIsRelevant(t *testing.T) {
	s := newStore("E_DISK_117 means that the volume is sealed.", "We lint TypeScript in CI.")
	for prompt, want := range map[string]int{
		"A colleague in another office stumbled over e_disk_117 during their lunch": 1,
		"What is E_DISK_118?":                    0,
		"Explain generic variance in TypeScript": 0,
	} {
		if got := s.injected(Query{Text: prompt}); len(got) != want {
			t.Errorf("%q draws %v", prompt, got)
		}
	}
}

func TestAnAnswerIsAsRelevantAsItsQuestion(t *testing.T) {
	s := newStore()
	s.say("a", "assistant", "Which broker should carry the events?")
	s.say("a", "user", "NATS, please.")
	s.say("a", "assistant", "Done.")
	if got := s.injected(Query{Text: "Which event broker did we pick?"}); !slices.Equal(got, []int64{1, 0}) {
		t.Errorf("draws %v", got)
	}
}

func TestALongTurnIsNotRelevantByChance(t *testing.T) {
	s := newStore()
	s.say("a", "assistant", strings.Join(fillerNotes(t, 200), " "))
	if got := s.injected(Query{Text: "Which printer ink is cheapest?"}); len(got) > 0 {
		t.Errorf("draws %v", got)
	}
}

func TestAPassingDateDrawsNothing(t *testing.T) {
	s := newStore("The mirror is in Oslo.")
	for _, prompt := range []string{"Hello, let's get going today", "Is it sunny today?", "I tried today. It went wrong. Why?"} {
		if got := s.injected(Query{Text: prompt}); len(got) > 0 {
			t.Errorf("%q draws %v", prompt, got)
		}
	}
}
