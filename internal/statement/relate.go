package statement

import (
	"slices"
	"strings"
)

// Relation is how a newer statement bears on an older one.
type Relation int

// The relations, weakest first.
const (
	// Unrelated statements give no reason to look further.
	Unrelated Relation = iota
	// Close statements share enough words that the newer may change the older. Only a model or a person can tell.
	Close
	// Conflicts means the same statement with another value, or its denial.
	Conflicts
	// Replaces is Conflicts with a plain sign of change.
	Replaces
)

func (r Relation) String() string {
	return [...]string{"unrelated", "close", "conflicts", "replaces"}[r]
}

// A longer text is a document, which no single remark changes.
const longestFact = 2000

var (
	// signOfChange can be left out with no other effect on a statement.
	signOfChange = pattern(`(?i)^(?:update|correction|更正|纠正|更新) ?: ?|\b(?:from now on|as of today|starting today|going forward|now)\b,?|现在|如今`)
	// becomes stands where the older statement has "is".
	becomes = pattern(`(?i)\b(?:(?:has|have) (?:been )?|was |were )?(?:changed|switched|renamed|moved|bumped|raised|lowered|increased|reduced|upgraded)` +
		`(?: from \S+)? to\b|(?:已经?)?(?:从[^,。]{1,20}?)?(?:改成|改为|换成|调整为|改名为|切换为)`)
	// moves gives a thing another place or time, and leaves it what it was: "The tracker moved to AWS".
	moves  = pattern(`(?i)\bmoved to\b`)
	ceases = pattern(`(?i)\bno longer\b|不再`)
	// tellsOfChange only makes a pair worth a look, so it may be wrong.
	tellsOfChange = pattern(`(?i)\b(?:now|no longer|any ?more|instead|again|(?:chang|switch|mov|migrat|replac|renam|upgrad|swapp|dropp|stopp|remov)ed)\b` +
		`|现在|不再|改|换|迁|搬|调[到整]|已`)
	label = pattern(`^[^:.]{1,40}(?:: |:\PN)`)
)

// Relate says how newer bears on older.
func Relate(older, newer string) Relation { return Comparer{}.Relate(older, newer) }

// A Comparer reads each text once, however many others it is compared with. It is not safe for concurrent use.
type Comparer map[string]*fact

// fact is a statement as it is compared.
type fact struct {
	text string
	// bare is all without the signs of change, and changed is true if there were any.
	all, bare                    words
	changed, tellsOfChange, asks bool
}

// Read does the slow part of comparing a text ahead of time.
func (c Comparer) Read(text string) {
	if c[text] != nil || len(text) > longestFact {
		return
	}
	f := &fact{text: normalise(text), all: read(text), asks: isQuestion(plain(text))}
	f.tellsOfChange = TellsOfChange(f.text)
	stripped := becomes().ReplaceAllString(signOfChange().ReplaceAllString(f.text, ""), " is ")
	f.bare, f.changed = f.all, stripped != f.text
	if stripped = ceases().ReplaceAllString(stripped, " not "); stripped != f.text {
		f.bare = read(stripped)
	}
	f.bare = withoutFrame(f.bare)
	c[text] = f
}

// Relate says how newer bears on older.
func (c Comparer) Relate(older, newer string) Relation {
	c.Read(older)
	c.Read(newer)
	was, is := c[older], c[newer]
	if was == nil || is == nil || Same(older, newer) {
		return Unrelated
	}
	d := differ(was.bare, is.bare)
	switch {
	case d.siblings():
		return Unrelated
	case was.asks || is.asks:
	case denies(was.bare, is.bare):
		return either(ceases().MatchString(newer) && is.bare.negative(), Replaces, Conflicts)
	case d.otherValue():
		return either(is.changed && d.oneAtATime() && (d.kind() != kindName || !moves().MatchString(newer)), Replaces, Conflicts)
	}
	return either(areClose(was, is), Close, Unrelated)
}

func either(condition bool, yes, no Relation) Relation {
	if condition {
		return yes
	}
	return no
}

// withoutFrame leaves out the words that two wordings of one statement have or lack as they please.
func withoutFrame(ws words) words {
	ws = ws.filter(func(w word) bool {
		return w.role != stop && w.text != "the" && w.text != "了" && w.text != "do" && w.text != "does"
	})
	for i := len(ws) - 1; i > 0; i-- {
		// "Standup is at 9:30" and "Standup moved to 10:00".
		if i+1 < len(ws) && ws[i-1].isCopula() && (ws[i].text == "at" && ws[i+1].figure() || ws[i].text == "on" && weekday().MatchString(ws[i+1].text)) {
			ws = slices.Delete(ws, i, i+1)
		}
	}
	return ws
}

// denies reports whether two statements are one but for a single "not".
func denies(a, b words) bool {
	affirmed := func(ws words) words {
		return ws.filter(func(w word) bool { return w.role != negation && w.text != "always" })
	}
	return a.negative() != b.negative() && len(a.terms()) > 0 &&
		slices.EqualFunc(affirmed(a), affirmed(b), func(x, y word) bool { return x.stem == y.stem })
}

// areClose asks for half the words of the shorter statement, or fewer where the newer tells of a change.
func areClose(older, newer *fact) bool {
	was, is, changes := older.all, newer.all, newer.tellsOfChange
	if shared := label().FindString(older.text); shared != "" && strings.EqualFold(shared, label().FindString(newer.text)) {
		// Items under one label are a list, unless each is a bare value.
		if d := differ(was.spoken(), is.spoken()); len(d.after) == 0 && d.kind() != "" {
			return true
		}
		rest := newer.text[len(label().FindString(newer.text)):]
		was, is, changes = read(older.text[len(shared):]), read(rest), TellsOfChange(rest)
	}
	if older.tellsOfChange {
		// That two things have both "moved" makes no topic of them.
		was = was.filter(func(w word) bool { return w.unspaced() || !TellsOfChange(w.text) })
	}
	a, b := topic(was), topic(is)
	shared, share := a.shared(b), max(a.share(b), b.share(a))
	if !changes {
		return shared >= 2 && share >= 0.4 || share >= 0.5
	}
	names := was.filter(func(w word) bool { return w.specific() && !w.figure() }).stems()
	return share >= 0.25 || names.shared(b) > 0
}

// topic returns the stems of the terms. Chinese characters count in pairs, since one alone means little.
func topic(ws words) set {
	stems := ws.filter(func(w word) bool { return !w.unspaced() }).stems()
	for i := 1; i < len(ws); i++ {
		if a, b := ws[i-1], ws[i]; a.unspaced() && b.unspaced() && a.role == term && b.role == term {
			stems[a.text+b.text] = true
		}
	}
	return stems
}

// Contradicts reports whether two rules seem to ask for opposite things: one denies what the other
// asks, or they differ in one word. It is wrong too often for anything but a question to a person.
func Contradicts(a, b string) bool {
	x, y := read(a), read(b)
	d := differ(x.terms(), y.terms())
	swapped := len(d.was) == 1 && len(d.is) == 1 && len(d.before)+len(d.after) > 0 && !x.negative() && !y.negative() && !d.siblings()
	return Relate(a, b) >= Conflicts || swapped || opposes(x, y) && max(x.stems().share(y.stems()), y.stems().share(x.stems())) >= 0.5
}

// TellsOfChange reports whether a statement has a word such as "now" or "moved".
func TellsOfChange(text string) bool { return tellsOfChange().MatchString(text) }

// Siblings reports whether two notes speak of like but numbered things, such as worker 1 and worker 2.
func Siblings(a, b string) bool { return differ(read(a).spoken(), read(b).spoken()).siblings() }
