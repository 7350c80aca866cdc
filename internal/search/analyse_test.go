package search

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
	"pgregory.net/rapid"

	"bowhead/internal/memory"
)

func analyse(text string) []byte { return Analyse(&memory.Memory{Content: text}) }

// If this fails, stored rows no longer match queries: raise Analyser, and then record the new value.
func TestAnalysisChangesOnlyWithItsVersion(t *testing.T) {
	m := memory.Memory{Content: "Yesterday we ran parseURLs on a/b_c.go, Zoë? 缓存 배포는", Tags: []string{"ops"}, StatedAt: now()}
	if got, want := fmt.Sprintf("%d:%x", Analyser, hash64(Analyse(&m))), "1:d3bba28b03cfbc89"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAnalysisHoldsNoText(t *testing.T) {
	for _, word := range []string{"quokka", "袋鼠"} {
		if terms := analyse(word); len(terms) <= analysisHeader || bytes.Contains(terms, []byte(word[:3])) {
			t.Errorf("%s gives %q", word, terms)
		}
	}
}

func TestUnicodeFormsAnalyseAlike(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune("abZé ñÅ_-.?19がパ한글缓存"))).Draw(t, "text")
		for _, other := range []string{norm.NFD.String(text), width.Widen.String(text), "\ufeff" + text} {
			if !bytes.Equal(analyse(text), analyse(other)) {
				t.Fatalf("%+q differs", other)
			}
		}
	})
}

func TestEverySpellingOfAnIdentifierFindsTheOthers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		parts := rapid.SliceOfN(rapid.StringMatching(`[a-z]{2,6}`), 2, 4).Draw(t, "parts")
		snake, camel := strings.Join(parts, "_"), parts[0]
		for _, part := range parts[1:] {
			camel += strings.ToUpper(part[:1]) + part[1:]
		}
		for _, other := range []string{camel, strings.ToUpper(snake), strings.Join(parts, "-")} {
			if !bytes.Equal(analyse(snake), analyse(other)) {
				t.Fatalf("%s differs from %s", other, snake)
			}
		}
	})
}
