package statement

import (
	"slices"
	"strings"
	"unicode"
)

// longestRule bounds, in bytes, the user's words that become a standing note.
const longestRule = 320

const leadIn = `(?:(?:ok|okay|yes|no|now|next|then|first|finally|also|and|but|so|just|please|pls|actually|great|thanks|` +
	`good|oh|well|alright|from now on|going forward)\b[,.!:]? *)*`

var (
	question = pattern(`(?:\?|[吗呢么][。?]?)$`)
	asksTo   = pattern(`^` + leadIn + `(?:(?:can|could|would|will) (?:you|we)|能不能|能否|可不可以|你能|请[^问])`)
	oneTask  = pattern(`\b(?:(?:for|in|during) (?:this|the current|the rest of this) (?:one|task|session|chat|conversation|pr|commit|change|ticket|run|file|refactor)|` +
		`for now|for today|this time|this once|until (?:i|we|this)|right now|(?:just|not) yet)\b|\byet[.!]?$|这次|本次|这个任务|当前任务|本轮|这个会话|暂时|先别|先不`)
	// errand matches an order about one definite thing, or a request to do something now.
	errand = pattern(`^` + leadIn + `(?:let'?s |(?:can|could|would|will) (?:you|we)\b|帮我|把这|\pL+ (?:the|this|that|these|those|it)\b)`)
	// stated matches what errand takes for an order, though its first word is no verb: "In this repo, CI is…".
	stated = pattern(`^` + leadIn + `\pL+ (?:the|this|that|these|those) .*\b(?:is|are|all|any|only)\b`)
	// lasting marks a statement as meant for more than one occasion.
	lasting = pattern(`\b(?:always|never|ever|every|each|when|whenever|before|after|must|should|prefer|keep|stop|use|` +
		`from now on|going forward|in (?:the )?future|rule|convention)\b|总是|始终|永远|一律|必须|每次|以后|今后|统一|都`)
	personal = pattern(`\b(?:i(?:'m| am) (?:an?|allergic|based|colou?r|vegan|vegetarian|left-handed|from|new to)|i (?:prefer|like|love|hate|dislike|live|speak)|` +
		`i (?:don't|do not) (?:like|eat|drink)|my (?:name|pronouns|time ?zone|birthday|native|favou?rite|preferred)|(?:call|address) me|` +
		`(?:answer|reply|respond|talk|speak)(?: to)?(?: me)? in)\b|我叫|叫我|称呼我|我的名字|我(?:不|更)?(?:喜欢|习惯|偏好|讨厌)|我对.{1,12}过敏|我住|我是|文(?:回答|回复|跟我|和我)`)
	ofOneself = pattern(`\b(?:i|me|my|(?:every|all|any) (?:projects?|repos?))\b|我[^们]|所有项目`)
	// rebuke opens a correction, and is no part of the rule.
	rebuke = pattern(`(?i)^(?:(?:no+|nope|ugh|again|wrong|wait|不对|不是|错了)(?:[,.!:，。！]+| -) *)*` +
		`(?:(?:i(?:['’]ve| have)? (?:already |just )?(?:told you|said|asked you)(?: before| already)?|how many times(?: do i have to \w+(?: you| it| this)?)?)` +
		`[,:?]? (?:that |to )?|我?(?:不是|都|已经)?(?:跟你)?说(?:过了?|了)(?:多少[遍次]了?)?[,，:：]?)?`)
	forbids = pattern(`^(?:please |pls |and )*(?:don'?t|do not|never|stop \w+ing|quit \w+ing)\b|, not \w|\binstead of\b|^[请你]?(?:别|不要|不许|不准)`)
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

// OneTask reports whether some words say that they hold for the task at hand only.
func OneTask(said string) bool { return oneTask().MatchString(plain(said)) }

// Vouch returns the standing note that the user's words vouch for: the note itself if it says just
// what they say, and otherwise their own words. It returns "" if they are a question, a guess or an
// order for one task, or have nothing to do with the note.
func Vouch(said, note string) string {
	own := strings.TrimSpace(said[len(rebuke().FindString(said)):])
	text, ws, wording := plain(own), readRule(own), readRule(note)
	switch {
	case guesses(own, "") || OneTask(said) || errand().MatchString(text) && !lasting().MatchString(text) && !stated().MatchString(text) && !ws.negative():
		return ""
	case saysJust(ws, wording, own):
		return note
	case len(own) > longestRule || len(ws.stems()) == 0 || !ws.negative() && wording.negative() && opposes(ws, wording):
		return ""
	case !bearsOn(ws, wording, Standing(own) || personal().MatchString(text) || lasting().MatchString(text)):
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

// Corrections returns the statements in which the user corrects the assistant or forbids something,
// each without its rebuke.
func Corrections(userTurn string) []string {
	// A long turn is a brief or a paste, whose prohibitions are about its own task.
	const longestCorrection = 600
	if len(userTurn) > longestCorrection {
		return nil
	}
	var corrections []string
	rebuked := false
	for _, said := range statementsOf(userTurn) {
		opening := rebuke().FindString(said)
		own := strings.TrimSpace(said[len(opening):])
		if (rebuked || opening != "" || forbids().MatchString(plain(own))) && len(read(own).stems()) > 0 && Vouch(own, own) != "" {
			corrections = append(corrections, own)
		}
		rebuked = opening != "" && !strings.ContainsFunc(own, unicode.IsLetter)
	}
	return corrections
}

// SameCorrection reports whether two corrections ask for one thing.
func SameCorrection(a, b string) bool {
	const mostWords = 0.66
	x, y := readRule(a), readRule(b)
	shares := []float64{x.stems().share(y.stems()), y.stems().share(x.stems())}
	return x.stems().shared(y.stems()) >= min(2, max(len(x.stems()), len(y.stems()))) && slices.Max(shares) >= mostWords && slices.Min(shares) >= 0.5 &&
		!opposes(x, y) && (standIn(x, b) || standIn(y, a))
}

var stopDoing = pattern(`(?i)\b(?:stop|quit) (\pL+ing)\b`)

// readRule takes "stop asking" for a denial, and leaves out what only says where a rule holds.
func readRule(text string) words {
	return read(stopDoing().ReplaceAllString(everywhere().ReplaceAllString(text, ""), "not $1"))
}

var (
	pleasantry = pattern(`^(?:(?:ok|okay|yes|yeah|yep|no|sure|please|thanks|thank you|great|good|nice|cool|perfect|hi|hello|and|now|then|just|` +
		`continue|carry on|go on|go ahead|keep going|keep it up|proceed|do it|try again|let's go|take care|take your time|` +
		`lgtm|thx|ty|k|kk|got it|(?:sounds|looks) (?:good|great|fine|right)|a lot|(?:so|very) much|awesome|cheers|right|fine|done|next|` +
		`收到|明白|知道|没问题|不错|很好|对|是的|多谢|感谢|好的?|行|可以|嗯|谢谢你?|请|继续|吧|了|麻烦你?|辛苦)[ ,.!。]*)*$`)
	progress = pattern(`\b(?:i(?:'ll| will| am going to|'m going to)|let me|(?:it|that|this|everything)(?:'s| is) (?:fine|ok|okay|good) now)\b` +
		`|我(?:会|将|来|这就|马上|先去)|让我|现在(?:好了|正常了|没问题了)`)
)

// Substantial reports whether the user wrote more than pleasantries and pasted text.
func Substantial(userTurn string) bool {
	return slices.ContainsFunc(ownSentences(userTurn, func(string) bool { return false }), func(sentence string) bool {
		return strings.ContainsFunc(sentence, unicode.IsLetter) &&
			!pleasantry().MatchString(strings.TrimRightFunc(plain(sentence), func(r rune) bool { return !unicode.IsLetter(r) }))
	})
}

// Passing reports whether a note is not worth keeping, whatever supports it: a question, a
// pleasantry, a promise, or too few words to stand alone. Small models propose all of these.
func Passing(note string) bool {
	text := plain(note)
	return pleasantry().MatchString(text) || question().MatchString(text) || progress().MatchString(text) ||
		len(read(note).spoken()) < 2 || len(read(note).stems()) == 0 || oneTask().MatchString(text)
}
