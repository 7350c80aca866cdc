package statement

import (
	"slices"
	"strings"
	"unicode"
)

var (
	// rebuke opens a correction, and is no part of the rule.
	rebuke = pattern(`(?i)^(?:(?:no+|nope|ugh|again|wrong|wait|不对|不是|错了)(?:[,.!:，。！]+| -) *)*` +
		`(?:(?:i(?:['’]ve| have)? (?:already |just )?(?:told you|said|asked you)(?: before| already)?|how many times(?: do i have to \w+(?: you| it| this)?)?)` +
		`[,:?]? (?:that |to )?|我?(?:不是|都|已经)?(?:跟你)?说(?:过了?|了)(?:多少[遍次]了?)?[,，:：]?)?`)
	// toldBefore matches a complaint of repetition, which makes an instruction of whatever follows.
	toldBefore = pattern(`(?i)\b(?:told|said|asked|how many times|you keep \w+ing)\b|说[过了]`)
)

// Corrections returns the instructions with which the user corrects the assistant or forbids something,
// each without its rebuke. "No, the other file" is none.
func Corrections(userTurn string) []string {
	// A long turn is a brief or a paste, whose prohibitions are about its own task.
	const longestCorrection = 600
	if len(userTurn) > longestCorrection {
		return nil
	}
	var corrections []string
	// complaint is the rebuke that leads up to a statement, perhaps as the sentence before.
	complaint := ""
	for _, said := range statementsOf(userTurn) {
		opening := rebuke().FindString(said)
		own := strings.TrimSpace(said[len(opening):])
		complaint += opening
		instructs := forbids().MatchString(plain(own)) || bans(read(own)) || toldBefore().MatchString(complaint) ||
			complaint != "" && (Standing(own) || lasting().MatchString(plain(own)) || imperative().MatchString(plain(own)))
		if instructs && len(read(own).stems()) > 0 && !isPleasantry(own) && Vouch(own, own) != "" {
			corrections = append(corrections, own)
		}
		complaint = ""
		if !strings.ContainsFunc(own, unicode.IsLetter) || toldBefore().MatchString(own) {
			complaint = said
		}
	}
	return corrections
}

// bans reports whether some words rule out a kind of thing: "no default exports".
func bans(ws words) bool {
	return len(ws) > 1 && ws[0].text == "no" && ws[1].role == term && slices.ContainsFunc(ws[1:min(len(ws), 3)], word.plural) &&
		!slices.ContainsFunc(ws, func(w word) bool { return w.isCopula() || w.text == "were" || w.text == "was" })
}

// SameCorrection reports whether two corrections ask for one thing.
func SameCorrection(a, b string) bool {
	const mostWords = 0.66
	x, y := readRule(a), readRule(b)
	ofX, ofY := x.stems().share(y.stems()), y.stems().share(x.stems())
	return max(ofX, ofY) >= mostWords && min(ofX, ofY) >= 0.5 && !opposes(x, y) && (standIn(x, b) || standIn(y, a))
}
