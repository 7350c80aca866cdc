package statement

import (
	"slices"
	"strings"
)

// longestRule bounds, in bytes, the user's words that become a standing note.
const longestRule = 320

const leadIn = `(?:(?:ok|okay|yes|no|now|next|then|first|finally|also|and|but|so|just|please|pls|actually|great|thanks|` +
	`good|oh|well|alright|from now on|going forward)\b[,.!:]? *)*`

var (
	question = pattern(`(?:\?|[吗呢么][。?]?)$`)
	asksTo   = pattern(`^` + leadIn + `(?:(?:can|could|would|will) (?:you|we)|能不能|能否|可不可以|你能|请[^问])`)
	personal = pattern(`\b(?:i(?:'m| am) (?:an?|allergic|based|colou?r|vegan|vegetarian|left-handed|from|new to)|i (?:prefer|like|love|hate|dislike|live|speak)|` +
		`i (?:don't|do not) (?:like|eat|drink)|my (?:name|pronouns|time ?zone|birthday|native|favou?rite|preferred)|(?:call|address) me|` +
		`(?:answer|reply|respond|talk|speak)(?: to)?(?: me)? in)\b|我叫|叫我|称呼我|我的名字|我(?:不|更)?(?:喜欢|习惯|偏好|讨厌)|我对.{1,12}过敏|我住|我是|文(?:回答|回复|跟我|和我)`)
	ofOneself = pattern(`\b(?:i|me|my|(?:every|all|any) (?:projects?|repos?))\b|我[^们]|所有项目`)
	forbids   = pattern(`^(?:please |pls |and )*(?:don'?t|do not|never|(?:stop|quit) (?:with|(?:\w+ )?\w+ing))\b|, not \w|\binstead of\b|^[请你]?(?:别|不要|不许|不准)`)
	// everywhere says where a rule holds, which its level and scope record.
	everywhere = pattern(`(?i)\b(?:from now on|going forward|by the way|remember(?: that)?|(?:in|for) (?:this|every|all) (?:projects?|repos?))\b|以后|今后|记住`)
)

// isQuestion is false for a request that is only phrased as a question.
func isQuestion(text string) bool { return question().MatchString(text) && !asksTo().MatchString(text) }

// Standing reports whether some words are put as a rule or a prohibition.
func Standing(said string) bool {
	return forbids().MatchString(plain(said)) || constraint().MatchString(plain(said))
}

// Personal reports whether the user speaks of themselves, or of all their projects.
func Personal(said string) bool {
	text := plain(said[len(rebuke().FindString(said)):])
	return ofOneself().MatchString(text) || personal().MatchString(text)
}

// Vouch returns the standing note that the user's words vouch for: the note itself if it says just
// what they say, and otherwise their own words. It returns "" if they are a question, a guess or an
// order for one task, or have nothing to do with the note.
func Vouch(said, note string) string {
	own := strings.TrimSpace(said[len(rebuke().FindString(said)):])
	text, ws, wording := plain(own), readRule(own), readRule(note)
	putAsRule := Standing(own) || personal().MatchString(text) || lasting().MatchString(text)
	switch {
	case guesses(own, "") || OneTask(said) || doneOnce(text, ws):
		return ""
	case saysJust(ws, wording, own) && (putAsRule || !habitual().MatchString(plain(note))):
		return note
	case len(own) > longestRule || len(ws.stems()) == 0 || !bearsOn(ws, wording, putAsRule):
		return ""
	case !putAsRule && !ws.negative() && wording.negative() && opposes(ws, wording):
		return ""
	}
	return own
}

// bearsOn reports whether what was said can be the source of a wording. A few words put as a rule need
// share none with it, since they may be in another language. Many words hold any one by chance.
func bearsOn(said, wording words, putAsRule bool) bool {
	const fewWords, enough = 8, 0.4
	a, b := said.stems(), wording.stems()
	if max(a.share(b), b.share(a)) >= enough {
		return true
	}
	if slices.ContainsFunc(said, word.unspaced) != slices.ContainsFunc(wording, word.unspaced) {
		return putAsRule || a.shared(b) > 0
	}
	return len(a) <= fewWords && (a.shared(b) > 0 || len(a) > 1 && putAsRule)
}

// OtherScript reports whether only one of two texts has Chinese or Japanese in it.
func OtherScript(a, b string) bool {
	return strings.ContainsFunc(a, isUnspaced) != strings.ContainsFunc(b, isUnspaced)
}

// saysJust reports whether a wording has the terms of what was said, in their order and with their
// denials. It may leave out closing clauses, unless those set a condition.
func saysJust(said, wording words, text string) bool {
	outline := func(ws words) (stems []string) {
		for _, w := range ws {
			for _, part := range w.parts() {
				stems = append(stems, map[bool]string{true: "-", false: "+"}[w.denied]+part)
			}
		}
		return stems
	}
	wanted, clauses := outline(wording), said.split(pause)
	var got []string
	for i, clause := range clauses {
		if got = append(got, outline(clause)...); len(got) >= len(wanted) {
			mayEnd := len(slices.Concat(clauses[i+1:]...).terms()) == 0 || !condition().MatchString(text)
			return len(wanted) > 0 && mayEnd && slices.Equal(got, wanted) && standIn(wording, text)
		}
	}
	return false
}

var stopDoing = pattern(`(?i)\b(?:stop|quit) (?:with|((?:\pL+ )?\pL+ing))\b`)

// readRule takes "stop asking" for a denial, and leaves out what only says where a rule holds.
func readRule(text string) words {
	return read(stopDoing().ReplaceAllString(everywhere().ReplaceAllString(text, ""), "not $1"))
}
