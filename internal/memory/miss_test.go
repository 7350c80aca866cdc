package memory_test

import (
	"strings"
	"testing"

	"bowhead/internal/memory"
)

func TestEveryShownHitSaysWhy(t *testing.T) {
	for want, hit := range map[string]memory.RecordedHit{
		"wrote the lines":  {Reason: memory.ReasonWrote, Score: memory.Score{Total: 1, Matched: []string{"retry"}}},
		"“a”, “b” and “c”": {Score: memory.Score{Total: 2, Meaning: 1, Matched: []string{"a", "b", "c"}}},
		"close in meaning": {Score: memory.Score{Total: 1, Meaning: 1}},
		"from the time":    {Score: memory.Score{Total: 1, Date: 1}},
		"the turns around": {Score: memory.Score{Total: 1, Context: 1}},
		"without a match":  {},
	} {
		if got := hit.Explain(); !strings.Contains(got, want) {
			t.Errorf("the reason %q lacks %q", got, want)
		}
	}
}
