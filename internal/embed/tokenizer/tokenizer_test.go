package tokenizer

import (
	"slices"
	"testing"
)

// The models' own tokenizers are compared with the reference in ../model_test.go.
const (
	framed = `{"post_processor": {"type": "TemplateProcessing", "special_tokens": {"s": {"ids": [90]}, "e": {"ids": [91]}},
		"single": [{"SpecialToken": {"id": "s"}}, {"Sequence": {}}, {"SpecialToken": {"id": "e"}}]},
		"added_tokens": [{"id": 80, "content": "[M]", "lstrip": true}],`
	bytePairs = framed + `"pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": false}, "model": {"type": "BPE",
		"vocab": {"a": 0, "b": 1, "Ġ": 2, "ab": 3, "bb": 4, "Ġa": 5, "aa": 6}, "merges": ["b b", ["a", "b"], "Ġ a", "a a"]}}`
	wordPieces = framed + `"normalizer": {"type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true, "lowercase": true},
		"pre_tokenizer": {"type": "BertPreTokenizer"}, "model": {"type": "WordPiece", "unk_token": "?", "continuing_subword_prefix": "##",
		"max_input_chars_per_word": 6, "vocab": {"?": 0, "a": 1, "ab": 2, "##b": 3, "中": 4, "!": 5}}}`
	unigrams = framed + `"normalizer": {"type": "Sequence", "normalizers": [{"type": "Precompiled", "precompiled_charsmap": "BAAAAAAAAAAA"},
		{"type": "Replace", "pattern": {"Regex": " {2,}"}, "content": " "}]}, "pre_tokenizer": {"type": "Metaspace", "replacement": "▁"},
		"model": {"type": "Unigram", "unk_id": 0, "vocab": [["?", 0], ["▁", -1], ["▁a", -5], ["ab", -1], ["b", -1], ["a", -9]]}}`
)

func open(file string) (*Tokenizer, error) {
	tables, err := Compile([]byte(file))
	if err != nil {
		return nil, err
	}
	return New(tables)
}

func TestEncode(t *testing.T) {
	for _, c := range []struct {
		file, text string
		want       []int32
	}{
		{bytePairs, "abb ab", []int32{0, 4, 2, 3}},
		{bytePairs, "aaa  a", []int32{6, 0, 2, 5}},
		{bytePairs, "a  [M]b", []int32{0, 80, 1}},
		{bytePairs, "a a a a a a a a a", []int32{0, 5, 5, 5, 5, 5}},
		{wordPieces, "ÁBb!中中", []int32{2, 3, 5, 4, 4}},
		{wordPieces, "abc abbbbbb a\x00\xffb", []int32{0, 0, 2}},
		{unigrams, "ab   a", []int32{1, 3, 2}},
		{unigrams, "xyb", []int32{1, 0, 4}},
		{unigrams, "", nil},
	} {
		tokenizer, err := open(c.file)
		if err != nil {
			t.Fatal(err)
		}
		if got, want := tokenizer.Encode(c.text, 8), slices.Concat([]int32{90}, c.want, []int32{91}); !slices.Equal(got, want) {
			t.Errorf("%q gives %v, want %v", c.text, got, want)
		}
	}
}

// FuzzEncode holds that no tokenizer.json and no text crash the process, or give more ids than were asked for.
func FuzzEncode(f *testing.F) {
	for _, file := range []string{bytePairs, wordPieces, unigrams} {
		f.Add(file, "ab É中 \xff\n\n[M] bb's")
	}
	f.Fuzz(func(t *testing.T, file, text string) {
		tokenizer, err := open(file)
		if err != nil {
			return
		}
		if ids := tokenizer.Encode(text, 16); len(ids) > max(16, len(tokenizer.before)+len(tokenizer.after)) {
			t.Fatalf("got %d ids", len(ids))
		}
	})
}
