// Package tokenizer turns text into the ids that a Hugging Face tokenizer.json gives it.
//
// Parsing a multilingual tokenizer.json takes about a second and 100 MB, which every command would
// pay. So Compile does that once, and New works on the resulting tables as they lie in a mapped file.
package tokenizer

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// maxTokenBytes times the limit on ids bounds the text that Encode reads.
const maxTokenBytes = 64

// Tokenizer is safe for concurrent use.
type Tokenizer struct {
	added         []addedToken
	addedStarts   [256]bool
	normalise     normaliser
	split         splitter
	encodeWord    func(ids []int32, word string) []int32
	before, after []int32
}

// New returns the tokenizer in some tables, which must stay unchanged while it is in use.
func New(tables Tables) (*Tokenizer, error) {
	var r rules
	err := json.Unmarshal(tables[tableRules], &r)
	if err != nil {
		return nil, fmt.Errorf("read the tokenizer's rules: %w", err)
	}
	t := &Tokenizer{added: slices.DeleteFunc(r.Added, func(a addedToken) bool { return a.Content == "" })}
	slices.SortStableFunc(t.added, func(a, b addedToken) int { return len(b.Content) - len(a.Content) })
	for _, added := range t.added {
		t.addedStarts[added.Content[0]] = true
	}
	t.normalise, err = newNormaliser(r.Normaliser)
	if err != nil {
		return nil, err
	}
	t.split, err = newSplitter(r.Splitter)
	if err != nil {
		return nil, err
	}
	t.before, t.after, err = r.Frame.ids()
	if err != nil {
		return nil, err
	}
	t.encodeWord, err = newWordEncoder(r.Model, tables)
	return t, err
}

// Encode returns at most limit ids: those of the text's start, between the model's special ones.
func (t *Tokenizer) Encode(text string, limit int) []int32 {
	text = strings.ToValidUTF8(text[:min(len(text), limit*maxTokenBytes)], "\uFFFD")
	ids := slices.Clone(t.before)
	room := max(limit-len(t.after), len(ids))
	for text != "" && len(ids) < room {
		plain, added, rest := t.cutAdded(text)
		if plain = t.normalise(plain); plain != "" {
			t.split(plain, func(word string) bool {
				ids = t.encodeWord(ids, word)
				return len(ids) < room
			})
		}
		text = rest
		if added != nil {
			ids = append(ids, added.ID)
		}
	}
	return append(ids[:min(len(ids), room)], t.after...)
}

// cutAdded cuts text around the first token that stands for itself, such as [MASK].
func (t *Tokenizer) cutAdded(text string) (before string, added *addedToken, after string) {
	for at := range len(text) {
		if !t.addedStarts[text[at]] {
			continue
		}
		for i := range t.added {
			added := &t.added[i]
			after, found := strings.CutPrefix(text[at:], added.Content)
			if !found {
				continue
			}
			before = text[:at]
			if added.StripLeft {
				before = strings.TrimRightFunc(before, unicode.IsSpace)
			}
			if added.StripRight {
				after = strings.TrimLeftFunc(after, unicode.IsSpace)
			}
			return before, added, after
		}
	}
	return text, nil, ""
}

func errUnsupported(what, kind string) error {
	return fmt.Errorf("the tokenizer's %s %q is not supported", what, kind)
}
