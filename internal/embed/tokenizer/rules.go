package tokenizer

import (
	"errors"
	"regexp"

	"github.com/dlclark/regexp2"
)

// rules is a tokenizer.json without its vocabulary.
type rules struct {
	Added      []addedToken `json:"added_tokens"`
	Normaliser step         `json:"normalizer"`
	Splitter   step         `json:"pre_tokenizer"`
	Frame      frame        `json:"post_processor"`
	Model      model        `json:"model"`
}

type addedToken struct {
	ID         int32  `json:"id"`
	Content    string `json:"content"`
	StripLeft  bool   `json:"lstrip"`
	StripRight bool   `json:"rstrip"`
}

// step is a normaliser or a splitter, with the options of every type.
type step struct {
	Type        string `json:"type"`
	Normalisers []step `json:"normalizers"`
	Splitters   []step `json:"pretokenizers"`

	Pattern struct{ String, Regex string } `json:"pattern"`
	Content string                         `json:"content"`

	Charmap      []byte `json:"precompiled_charsmap"`
	CleanText    bool   `json:"clean_text"`
	SpaceChinese bool   `json:"handle_chinese_chars"`
	StripAccents *bool  `json:"strip_accents"`
	Lowercase    bool   `json:"lowercase"`
	StripLeft    bool   `json:"strip_left"`
	StripRight   bool   `json:"strip_right"`

	Behaviour     string `json:"behavior"`
	Invert        bool   `json:"invert"`
	Replacement   string `json:"replacement"`
	PrefixSpace   *bool  `json:"add_prefix_space"`
	PrependScheme string `json:"prepend_scheme"`
	Split         *bool  `json:"split"`
	UseRegex      *bool  `json:"use_regex"`
}

// pattern needs regexp2, since the patterns of byte-level tokenizers look ahead.
func (s step) pattern() (*regexp2.Regexp, error) {
	if s.Pattern.Regex != "" {
		return regexp2.Compile(s.Pattern.Regex, regexp2.None)
	}
	return regexp2.Compile(regexp.QuoteMeta(s.Pattern.String), regexp2.None)
}

func unlessFalse(option *bool) bool { return option == nil || *option }

type model struct {
	Type string `json:"type"`

	IgnoreMerges bool   `json:"ignore_merges"`
	ByteFallback bool   `json:"byte_fallback"`
	WordSuffix   string `json:"end_of_word_suffix"`

	UnknownToken string `json:"unk_token"`
	Continuation string `json:"continuing_subword_prefix"`
	LongestWord  int    `json:"max_input_chars_per_word"`

	UnknownID int32 `json:"unk_id"`
	// LowestScore is not in the file. Compile works it out.
	LowestScore float64 `json:"lowest_score"`
}

// frame says which special ids go around a text's.
type frame struct {
	Type   string `json:"type"`
	Single []struct {
		SpecialToken *struct{ ID string }
	} `json:"single"`
	Specials map[string]struct{ IDs []int32 } `json:"special_tokens"`
	// CLS and SEP are a token and its id.
	CLS [2]any `json:"cls"`
	SEP [2]any `json:"sep"`
}

func (f frame) ids() (before, after []int32, err error) {
	switch f.Type {
	case "BertProcessing", "RobertaProcessing":
		first, hasFirst := f.CLS[1].(float64)
		last, hasLast := f.SEP[1].(float64)
		if !hasFirst || !hasLast {
			return nil, nil, errors.New("the tokenizer's cls or sep token has no id")
		}
		return []int32{int32(first)}, []int32{int32(last)}, nil
	case "TemplateProcessing":
		side := &before
		for _, part := range f.Single {
			if part.SpecialToken == nil {
				side = &after
			} else {
				*side = append(*side, f.Specials[part.SpecialToken.ID].IDs...)
			}
		}
		return before, after, nil
	}
	return nil, nil, errUnsupported("post-processor", f.Type)
}
