package search

import (
	"slices"
	"testing"
)

func TestOnlyWordsOfSubstanceAreSpecific(t *testing.T) {
	for text, want := range map[string][]string{
		"please look at internal/cart/sum.go and the RetryQueue": {"sum.go", "RetryQueue"},
		"fix ci db pool leak":             {"ci", "db", "pool", "leak"},
		"Où est la facture du client ?":   {"facture", "client"},
		"Wo ist die Rechnung von der API": {"rechnung", "api"},
		"Где же у нас лежит договор":      {"лежит", "договор"},
		"继续": nil,
		"ok thanks, what did you change yesterday": nil,
	} {
		var got []string
		for _, w := range Words(text) {
			if w.Specific() {
				got = append(got, w.Text)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestAPieceOfANameIsHalfAMatch(t *testing.T) {
	vocabulary := VocabularyOf("Added ResetBasket to shop/cart/sum.go, with a retry queue.")
	for word, want := range map[string]float64{"sum.go": 1, "reset_basket": 1, "queues": 1, "basket": 0.5, "RetryQueue": 0.5, "tax.go": 0} {
		if got := vocabulary.Holds(Words(word)[0]); got != want {
			t.Errorf("%s is held to %v, want %v", word, got, want)
		}
	}
}

func TestAMemoryIsAsCloseAsItsClosestPiece(t *testing.T) {
	vs := NewVectors()
	vs.Set(1, QuantisePieces([][]float32{{1, 0, 0}, {0, 1, 0}}))
	vs.Set(2, Quantise([]float32{0, 0, 1}))
	query := quantise([]float32{0, 1, 0})
	if long, short := vs.cosine(query, 1), vs.cosine(query, 2); long < 0.99 || short != 0 {
		t.Fatalf("the cosines are %v and %v", long, short)
	}
	vs.Set(1, Quantise([]float32{1, 0, 0}))
	if vs.Len() != 2 || vs.cosine(query, 1) != 0 {
		t.Fatalf("a piece outlived its memory's wording: %d vectors", vs.Len())
	}
}
