package episode

import (
	"slices"
	"strings"

	"bowhead/internal/prose"
	"bowhead/internal/statement"
)

// objects reports whether a request turns down what was just done.
func objects(request string) bool {
	own, _ := prose.Split(request[:min(len(request), longestFollowUp)], "")
	words := strings.FieldsFunc(strings.ToLower(own), func(r rune) bool { return strings.ContainsRune(" \n\t.,;:!?，。！", r) })
	tells := !strings.Contains(own, "?")
	if tells && strings.Contains(own, ", not ") {
		return true
	}
	for i, word := range words {
		// It may follow a word or two, as in "hmm, not like that".
		opens := (i == 0 || i < 3 && tells) && slices.Contains([]string{"no", "nope", "not", "don't", "dont", "don’t", "wrong", "careful"}, word) ||
			i == 0 && slices.Contains([]string{"wait", "stop", "actually"}, word)
		if opens || slices.Contains([]string{"revert", "undo", "rollback", "scrap"}, word) || word == "forget" && i < 3 {
			return true
		}
	}
	return slices.ContainsFunc([]string{"不", "别", "错了"}, func(start string) bool { return strings.HasPrefix(own, start) }) ||
		slices.ContainsFunc([]string{"撤销", "回滚", "改回", "算了"}, func(part string) bool { return strings.Contains(own, part) })
}

// Objects reports whether the exchange turns down what was just done. People have many ways to say
// so, and an agent has few to concede it.
func (x Exchange) Objects() bool {
	if objects(x.Request.Content) {
		return true
	}
	return len(x.Request.Content) <= longestFollowUp && len(x.Answers) > 0 && conceding().MatchString(x.Answers[len(x.Answers)-1].Content)
}

// conceding may follow a word or two of assent: "Understood. I undid it."
var conceding = pattern(`^(?:[\pL'’ ]{1,24}[.!,。，！] ?)?(?:I(?:'ve| have)? )?(?i:reverted|restored|undid|undone|sorry|my mistake|took it out|put \S+ back|已(?:还原|撤销|回滚)|抱歉)`)

// LaysDown reports whether a sentence of the user's forbids something or sets a standing rule.
func LaysDown(sentence string) bool {
	sentence = holdsBack().ReplaceAllString(sentence, "")
	return forbids(sentence) || statement.Standing(sentence)
}

// holdsBack ends an order by saying how far to go with it, which is nothing to keep to later: "…, but don't commit it".
var holdsBack = pattern(`(?i)\b(?:but|and|just) (?:don['’]?t|do not) \pL+(?: (?:it|them|anything))?(?: yet)?[.! ]*$`)

// forbids reports whether a sentence rules something out, and does not just ask or tell what is not so.
func forbids(sentence string) bool {
	return forbidding().MatchString(sentence) && !strings.HasSuffix(sentence, "?")
}

var forbidding = pattern(`(?i)(?:^ ?|[,.;:!] |\b(?:and|but|btw|ok|so|please|pls|also|just) )(?:don['’]?t|do not|never)\b` +
	`|\b(?:can['’]?t|cannot) use\b|\bmust (?:not|never)\b|\bwe (?:don['’]?t|never)\b|(?-i: NOT |^NO\b)|(?:^|[^要])不要|不能[用改删动]|不[准许]|禁止|(?:^|[，。 ])别`)
