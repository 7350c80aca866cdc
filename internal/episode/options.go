package episode

import (
	"slices"
	"strings"
	"unicode"

	"bowhead/internal/prose"
	"bowhead/internal/search"
)

// option is one of the ways that an answer lays out, as the places of its sentences.
type option struct {
	from, to int
	// label is its number or letter, if it has one.
	label string
}

var (
	optionLabel = pattern(`^(?:(?:Option|Approach|方案) ?([1-9A-E一二三四])|([1-9A-E])[.:)、])`)
	// ordinal has a group for each place, and a last one for the last place.
	ordinal = pattern(`(?i)(?:^|\bthe |第)(?:(first|一)|(second|二)|(third|三)|(fourth|四)|(last|latter))(?: one| option|[.,!个种]|$)|(最后)`)
)

// optionsIn returns the parts of an answer that have labels or, failing that, headings.
func optionsIn(sentences []sentence) []option {
	var labelled, headed []option
	for place, s := range sentences {
		o := option{from: place, to: place + 1}
		if match := optionLabel().FindStringSubmatch(strings.TrimSpace(strings.TrimLeft(s.number, "#-*•+") + " " + s.text)); match != nil {
			o.label = match[1] + match[2]
		}
		if o.label == "" && !s.heads {
			continue
		}
		for o.to < len(sentences) && sentences[o.to].within(s) {
			o.to++
		}
		switch {
		case o.label == "":
			headed = append(headed, o)
		case len(labelled) == 0 || place >= labelled[len(labelled)-1].to:
			labelled = append(labelled, o)
		}
	}
	if len(labelled) > 1 {
		return labelled
	}
	return headed
}

// within reports whether a later sentence stands on the line or under the heading that another opens.
func (s sentence) within(opener sentence) bool {
	return s.line == opener.line || !s.heads && len(opener.part) > 0 && len(s.above) >= len(opener.part) && slices.Equal(s.above[:len(opener.part)], opener.part)
}

// chosenOptions returns the options that a short reply picks, as "2 and 3", "the last one" and "svg one" do, and those that it leaves.
func chosenOptions(x Exchange, sentences []sentence, reply string) (chosen, left []option) {
	const longestPick = 40
	if len(reply) > longestPick && len(reply) <= longestFollowUp && !objects(reply) {
		// The pick comes first, and thanks or further orders after it.
		reply = append(prose.Sentences(reply), "")[0]
	}
	if len(reply) > longestPick || prose.Asks(reply) {
		return nil, nil
	}
	options := optionsIn(sentences)
	picks := strings.FieldsFunc(strings.ToUpper(reply), func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsDigit(r) && !unicode.IsLetter(r) })
	for _, o := range options {
		// In a sentence, "a" is an article.
		if slices.Contains(picks, o.label) && (o.label != "A" || len(picks) < 3 || picks[len(picks)-1] == "A") {
			chosen = append(chosen, o)
		}
	}
	if chosen == nil && len(options) > 1 && len(FilesOf(x.Trace().Steps)) == 0 && !objects(reply) {
		chosen = pickInWords(options, sentences, reply)
	}
	if chosen == nil {
		return nil, nil
	}
	return chosen, slices.DeleteFunc(options, func(o option) bool { return slices.Contains(chosen, o) })
}

// pickInWords returns the option that a reply names by its place, or by a word that only its opening has.
func pickInWords(options []option, sentences []sentence, reply string) []option {
	const numbered = 4
	if match := ordinal().FindStringSubmatch(reply); match != nil {
		at := slices.IndexFunc(match[1:], func(group string) bool { return group != "" })
		if at >= numbered {
			at = len(options) - 1
		}
		return slices.Clone(options[min(at, len(options)):min(at+1, len(options))])
	}
	words := search.Words(reply)
	named := slices.DeleteFunc(slices.Clone(options), func(o option) bool {
		opening := search.VocabularyOf(sentences[o.from].text)
		return !slices.ContainsFunc(words, func(w search.Word) bool { return substanceOf([]search.Word{w}) > 0 && opening.Holds(w) > 0 })
	})
	if len(named) != 1 {
		return nil
	}
	return named
}
