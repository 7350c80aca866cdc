package memory

import (
	"fmt"
	"strings"
)

// Score explains a hit: Total is (Words + Context + Meaning + Date) × Prior × Freshness.
type Score struct {
	Total float64 `json:"total"`
	// Words is the match of the memory's own terms.
	Words float64 `json:"words"`
	// Context is what a turn gains from its neighbours and its session.
	Context float64 `json:"context,omitempty"`
	// Meaning is what the embedding model adds.
	Meaning float64 `json:"meaning,omitempty"`
	// Date is what falling in a period that the query names adds.
	Date float64 `json:"date,omitempty"`
	// Prior multiplies the effects of speaker, form, length and importance.
	Prior float64 `json:"prior"`
	// Freshness is a factor from 0.85 to 1.
	Freshness float64 `json:"freshness"`
	// Relevance, from 0 to 1, says how surely the memory bears on the query at all.
	// Unlike Total it is comparable between queries, so it decides what is injected.
	Relevance float64 `json:"relevance"`
	// Closeness is the evidence of the embeddings alone, in log-odds, and 0 without them.
	Closeness float64 `json:"-"`
	// Matched are the query's words that the memory holds.
	Matched []string `json:"matched,omitempty"`
}

// String writes the score as the sum that it is.
func (s Score) String() string {
	sum := fmt.Appendf(nil, "words %.2f", s.Words)
	for _, term := range []struct {
		name  string
		value float64
	}{{"context", s.Context}, {"meaning", s.Meaning}, {"date", s.Date}} {
		if term.value != 0 {
			sum = fmt.Appendf(sum, " + %s %.2f", term.name, term.value)
		}
	}
	text := fmt.Sprintf("score %.2f = (%s) × prior %.2f × freshness %.2f; relevance %.2f", s.Total, sum, s.Prior, s.Freshness, s.Relevance)
	if len(s.Matched) > 0 {
		text += "; matched " + strings.Join(s.Matched, ", ")
	}
	return text
}
