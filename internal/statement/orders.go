package statement

import (
	"slices"
	"strings"
)

// A rule speaks of kinds of things and occasions. An order for one task points at particular ones.

const everyTime = `\b(?:always|never|ever|every|each|whenever|from now on|going forward|in (?:the )?future|rule|convention)\b|总是|始终|永远|一律|每次|以后|今后`

var (
	oneTask = pattern(`\b(?:(?:for|in|during) (?:this|the current|the rest of this) (?:one|task|session|chat|conversation|pr|commit|change|ticket|run|file|refactor)|` +
		`for now|for today|this time|this once|until (?:i|we|this)|right now|(?:just|not) yet)\b|\byet(?:,|[.!]?$)|这次|本次|这个任务|当前任务|本轮|这个会话|暂时|先别|先不`)
	// habitual says that a statement is meant for more than one occasion, and lasting suggests it.
	habitual = pattern(everyTime)
	lasting  = pattern(everyTime + `|\b(?:every(?:thing|where)|when|before|after|first[.!]?$|must|should|prefer|keep|follow|leave|stop|use)\b|必须|统一|都`)
	// complains matches an "always" or a "never" that tells how something behaves.
	complains = pattern(`\b(?:(it|(?:why [^,.]{1,30}|that) (?:is|are)) (?:always|never)|never (?:mind|goes|works|loads))\b|总是[^，,。]{0,2}不`)
	// atHand ties an order to the work in progress.
	atHand = pattern(`\b(?:(?:for|on|in|during|fix|finish) this|today|tonight)\b|, just |今天`)
	// particular points at a thing or a day, tells what is going on, or asks to see a result. A rule may do so to give its reason.
	particular = pattern(`\b(?:(?:keep|with|,) (?:this|these)|tomorrow|yesterday)\b|[明昨]天|等下|[这那][个段几条行]` +
		`|\b(?:i'?m|i am|is still) \pL{4,}ing\b|\bis being\b|\bi (?:just \pL+ed|haven'?t)\b|\bwhile you\b|正在` +
		`|\b(?:so (?:that )?i can|and see|to see (?:if|the)|and (?:show|tell) me|and wait)\b|一[下遍版]|看[看下]|试试|[发给]我(?:$|[，,。看])|先把`)
	// occasion says when a rule applies.
	occasion = pattern(`\b(?:when|before|after|unless)\b|^if\b|之?[前后][^端台]|[改写做]完|时候|都要|统一|禁`)
	// thisPlace is the "this" that points at no task.
	thisPlace = pattern(`\bthis (?:project|repo|repository|monorepo|codebase|team|app|service|package|module|folder|directory|machine)\b|这个(?:项目|仓库|团队)`)
	// errand matches an order about one definite thing, or a request to do something now.
	errand = pattern(`^` + leadIn + `(?:let'?s |(?:can|could|would|will) (?:you|we)\b|帮我|把这|把.*(?:改成|改为|删)|` +
		`\pL+(?: (?:off|out|up|through|to|in))? (?:the|this|that|these|those|why|me an?|(?:\pL+ )?it)\b)`)
	// manner matches what errand takes for one, though it says how such things are done: "put the tests in…".
	manner = pattern(`^` + leadIn + `(?:put|run|write|name|format) the (?:\S+ )?\pL+s (?:in|with|using|via) `)
	// acts matches the opening of an order to do something, which is done once unless it is about things in general.
	acts = pattern(`^` + leadIn + `(?:go ahead and |(?:add|create|delete|remove|rename|move|change|replace|update|upgrade|bump|install|fix|implement|refactor|` +
		`revert|run|restart|deploy|merge|commit|push|try|show|check|review|investigate|(?:make|write|do) an?)\b)`)
	// stated matches what errand takes for an order, though its first word is no verb: "In this repo, CI is…".
	stated = pattern(`^` + leadIn + `\pL+ (?:the|this|that|these|those) [^,]*(?:, \S+ )?\b(?:is|are|all|any|only|we)\b`)
)

// OneTask reports whether some words say that they hold for the task at hand only.
func OneTask(said string) bool { return oneTask().MatchString(plain(said)) }

// doneOnce reports whether some words are an order for the work at hand, though they do not say so.
func doneOnce(text string, ws words) bool {
	text = thisPlace().ReplaceAllString(complains().ReplaceAllString(text, "$1"), "the project")
	switch {
	case habitual().MatchString(text):
		return false
	case atHand().MatchString(text), particular().MatchString(text) && !general(text, ws):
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

// general reports whether some words name an occasion, speak of the user, or open with a kind of thing: "keep commits small".
func general(text string, ws words) bool {
	const opening = 3
	at := slices.IndexFunc(ws[:min(len(ws), opening)], word.plural)
	return occasion().MatchString(text) || personal().MatchString(text) || at == 0 || at > 0 && ws[at-1].role != grammar
}
