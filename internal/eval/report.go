package eval

import (
	"cmp"
	"slices"
	"strings"
)

// Depth is how many results of each question are scored.
const Depth = 10

// Report gathers the scores of some corpora.
type Report struct {
	// Model is the embedding model, and empty for a search by words alone.
	Model string `json:"model"`
	// Scores has one entry for each set, followed by one for each of its categories.
	Scores []Score `json:"scores"`
}

// Score is the mean share, in percent, of a question's evidence among its first results.
type Score struct {
	Set        string  `json:"set"`
	Category   string  `json:"category,omitempty"`
	Questions  int     `json:"questions"`
	RecallAt5  float64 `json:"recall_at_5"`
	RecallAt10 float64 `json:"recall_at_10"`
}

// Add scores the ids that were found for a question of a set, best first.
func (r *Report) Add(set string, q Question, found []string) {
	evidence := slices.Compact(slices.Sorted(slices.Values(q.Evidence)))
	recallAt := func(depth int) float64 {
		held := 0
		for _, id := range evidence {
			if slices.Contains(found[:min(depth, len(found))], id) {
				held++
			}
		}
		return 100 * float64(held) / float64(len(evidence))
	}
	for _, category := range slices.Compact([]string{"", q.Category}) {
		s := r.score(set, category)
		s.Questions++
		s.RecallAt5 += (recallAt(Depth/2) - s.RecallAt5) / float64(s.Questions)
		s.RecallAt10 += (recallAt(Depth) - s.RecallAt10) / float64(s.Questions)
	}
}

func (r *Report) score(set, category string) *Score {
	wanted := Score{Set: set, Category: category}
	at, found := slices.BinarySearchFunc(r.Scores, wanted, func(a, b Score) int {
		return cmp.Or(strings.Compare(a.Set, b.Set), strings.Compare(a.Category, b.Category))
	})
	if !found {
		r.Scores = slices.Insert(r.Scores, at, wanted)
	}
	return &r.Scores[at]
}
