package statement

import (
	"slices"
	"strings"
)

// longestRule bounds, in bytes, the user's words that become a standing note.
const longestRule = 320

const everyTime = `\b(?:always|never|ever|every|each|whenever|from now on|going forward|in (?:the )?future|rule|convention)\b|总是|始终|永远|一律|每次|以后|今后`

const leadIn = `(?:(?:ok|okay|yes|no|now|next|then|first|finally|also|and|but|so|just|please|pls|actually|great|thanks|` +
	`good|oh|well|alright|from now on|going forward)\b[,.!:]? *)*`

var (
	question = pattern(`(?:\?|[吗呢么][。?]?)$`)
	asksTo   = pattern(`^` + leadIn + `(?:(?:can|could|would|will) (?:you|we)|能不能|能否|可不可以|你能|请[^问])`)
	oneTask  = pattern(`\b(?:(?:for|in|during) (?:this|the current|the rest of this) (?:one|task|session|chat|conversation|pr|commit|change|ticket|run|file|refactor)|` +
		`for now|for today|this time|this once|until (?:i|we|this)|right now|(?:just|not) yet)\b|\byet[.!]?$|这次|本次|这个任务|当前任务|本轮|这个会话|暂时|先别|先不`)
	// atHand ties an order to the work in progress, and thisPlace is the "this" that does not.
	atHand    = pattern(`\b(?:(?:for|on|in|during|fix|finish) this|today|tonight)\b|, just |今天`)
	thisPlace = pattern(`\bthis (?:project|repo|repository|monorepo|codebase|team|app|service|package|module|folder|directory|machine)\b`)
	// errand matches an order about one definite thing, or a request to do something now.
	errand = pattern(`^` + leadIn + `(?:let'?s |(?:can|could|would|will) (?:you|we)\b|帮我|把这|把.*(?:改成|改为|删)|\pL+ (?:the|this|that|these|those|(?:\pL+ )?it)\b)`)
	// manner matches what errand takes for one, though it says how such things are done: "put the tests in…".
	manner = pattern(`^` + leadIn + `(?:put|run|write|name|format) the (?:\S+ )?\pL+s (?:in|with|using|via) `)
	// acts matches the opening of an order to do something, which is done once unless it is about things in general.
	acts = pattern(`^` + leadIn + `(?:go ahead and |(?:add|create|delete|remove|rename|move|change|replace|update|upgrade|bump|install|fix|implement|refactor|` +
		`revert|run|restart|deploy|merge|commit|push|try|show|check|review|investigate|(?:make|write) an?)\b)`)
	// stated matches what errand takes for an order, though its first word is no verb: "In this repo, CI is…".
	stated = pattern(`^` + leadIn + `\pL+ (?:the|this|that|these|those) .*\b(?:is|are|all|any|only|we)\b`)
	// habitual says that a statement is meant for more than one occasion, and lasting suggests it.
	habitual = pattern(everyTime)
	lasting  = pattern(everyTime + `|\b(?:every(?:thing|where)|when|before|after|first[.!]?$|must|should|prefer|keep|follow|leave|stop|use)\b|必须|统一|都`)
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

// OneTask reports whether some words say that they hold for the task at hand only.
func OneTask(said string) bool { return oneTask().MatchString(plain(said)) }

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

// doneOnce reports whether some words are an order for the work at hand, though they do not say so.
func doneOnce(text string, ws words) bool {
	switch {
	case habitual().MatchString(text):
		return false
	case atHand().MatchString(thisPlace().ReplaceAllString(text, "")):
		return true
	case lasting().MatchString(text) || stated().MatchString(text) || ws.negative():
		return false
	}
	if opening := acts().FindString(text); opening != "" && !strings.HasPrefix(text[len(opening):], " the ") {
		// "Remove unused imports" is about things in general, and "run migrations" is not.
		object := read(text[len(opening):])
		inGeneral := len(object.terms()) > 1 && slices.ContainsFunc(object[:min(len(object), 2)], word.plural)
		// In "merge strategy is squash" the first word is no verb.
		isSubject := slices.ContainsFunc(object[:min(len(object), 3)], func(w word) bool { return w.isCopula() || w.text == ":" })
		return !inGeneral && !isSubject
	}
	return errand().MatchString(text) && !manner().MatchString(text)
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
