package statement

import (
	"slices"
	"strings"
)

// difference is where two statements part: between the words that both begin and end with.
type difference struct {
	before, was, is, after words
}

// differ takes a value whole: "PostgreSQL 16" and "30 seconds", though only the number differs.
func differ(a, b words) difference {
	same := func(x, y word) bool {
		return x.isCopula() && y.isCopula() || x.stem == y.stem && (x.raw == y.raw || !x.code && isProse(x.raw, false) && isProse(y.raw, false))
	}
	start, end := 0, 0
	for start < min(len(a), len(b)) && same(a[start], b[start]) {
		start++
	}
	for start+end < min(len(a), len(b)) && same(a[len(a)-1-end], b[len(b)-1-end]) {
		end++
	}
	if start == len(a) && start == len(b) {
		return difference{before: a}
	}
	for start > 1 && (a[start-1].specific() || a[start-1].figure() || a[start-1].text == "周") {
		start--
	}
	for end > 0 && (a[len(a)-end].specific() || a[len(a)-end].figure() || dimensionOf(a[len(a)-end].text) != "") {
		end--
	}
	return difference{a[:start], a[start : len(a)-end], b[start : len(b)-end], a[len(a)-end:]}
}

func (w word) isCopula() bool {
	return !w.code && slices.Contains([]string{"is", "are", "=", "是", "为"}, w.text)
}

// The kinds of value. A measure's kind is its dimension.
const (
	kindNumber     = "number"
	kindDay        = "day"
	kindName       = "name"
	kindIdentifier = "identifier"
	kindAddress    = "address"
	kindWord       = "word"
)

var (
	weekday    = pattern(`^(?:(?:mon|tues|wednes|thurs|fri|satur|sun)days?|周[一二三四五六日])$`)
	dimensions = pattern(`^(?:(?P<time>ms|s|secs?|mins?|h|hrs?|d|(?:millisecond|second|minute|hour|day|week|month|year)s?|毫?秒|分?钟|分|小?时|小|天)` +
		`|(?P<size>[kmgt]i?b|bytes?)|(?P<share>%|percent)|(?P<clock>am|pm|点))$`)
	// describes matches what says how a thing is, and not which it is: "protected", "down", "AWS-hosted", "EOL".
	describes = pattern(`^(?:\pL+-\pL+|\pL+i[sz]ed|EOL|GA|OK|TBD|WIP|\p{Ll}+(?:ed|ing|ble|ive|ful|less|ous|[ae]nt|al|ic|[^aeo]y|line)|` +
		`up|down|on|off|out|back|over|gone|done|dead|live|idle|full|free|open|shut|safe|secure|public|private|broken|frozen|hidden|` +
		`stale|fresh|new|old|clean|green|red|slow|fast|quick|big|huge|large|small|long|short|good|bad|fine|wrong|obsolete|(?:slow|fast|bigg|larg|small|long|short|bett|new|old|high|low|cheap|saf)er)$`)
	// productName matches a name with a dot or a digit in it: "Fly.io", "S3".
	productName = pattern(`^\p{Lu}\pL*(?:\.(?:io|js|net|NET|ai|sh|dev)|\d)$`)
	// acronym matches the short ones, which are as often a property as a name: "The database is now HA".
	acronym = pattern(`^\p{Lu}[\p{Lu}\d]{1,2}(?:v\d)?$`)
	// choice matches the nouns whose value is a name even if it is an acronym.
	choice = pattern(`^(?:provider|vendor|platform|format|(?:time)?zone|region|currency|licen[cs]e|protocol|algorithm|language)$`)
	// naming matches the nouns whose value is a name even in lower case.
	naming = pattern(`^(?:(?:host|user|code)?name|codeword|host|branch|bucket|channel|cluster|editor|shell|manager|linter|formatter|level)$`)
)

func dimensionOf(unit string) string {
	match := dimensions().FindStringSubmatch(unit)
	for i := 1; i < len(match); i++ {
		if match[i] != "" {
			return dimensions().SubexpNames()[i]
		}
	}
	return ""
}

// kindOf is empty for words that are not plainly one value.
func kindOf(value words) string {
	unit := slices.IndexFunc(value, func(w word) bool { return !w.figure() })
	switch {
	case len(value) == 0 || len(value) > 4:
		return ""
	case weekday().MatchString(value.joined()):
		return kindDay
	case unit < 0:
		return kindNumber
	case unit > 0:
		return dimensionOf(value[unit:].joined())
	case slices.ContainsFunc(value, func(w word) bool { return w.role != term || !w.code && describes().MatchString(w.raw) }):
		return ""
	case len(value) == 1 && value[0].literal() && !productName().MatchString(value[0].raw):
		// A file that is now UTF-8 has not moved.
		if strings.ContainsAny(value[0].raw, `./\@#`) {
			return kindAddress
		}
		return kindIdentifier
	case len(value) == 1 && !value[0].specific() && !value[0].unspaced():
		return kindWord
	case slices.ContainsFunc(value, func(w word) bool { return !w.specific() }):
		return ""
	}
	return kindName
}

func (ws words) joined() string {
	var text strings.Builder
	for _, w := range ws {
		text.WriteString(w.text)
	}
	return text.String()
}

// shortens reports whether the newer side is only the start or the end of the older.
func (d difference) shortens() bool {
	same, cut := func(x, y word) bool { return x.text == y.text }, len(d.was)-len(d.is)
	return cut > 0 && (slices.EqualFunc(d.was[:len(d.is)], d.is, same) || slices.EqualFunc(d.was[cut:], d.is, same))
}

// kind is empty unless both sides are values of one kind.
func (d difference) kind() string {
	if kind := kindOf(d.was); kind == kindOf(d.is) {
		return kind
	}
	return ""
}

func (d difference) last() word {
	if len(d.before) == 0 {
		return word{role: stop}
	}
	return d.before[len(d.before)-1]
}

// otherValue reports whether the statements give one thing two values.
func (d difference) otherValue() bool {
	last := d.last()
	switch kind := d.kind(); {
	case len(d.before.terms()) == 0 || len(d.was) == 0:
		return false
	case slices.EqualFunc(d.was, d.is, func(x, y word) bool { return x.text == y.text }):
		return true // yyyy-mm and yyyy-MM
	case kind == "" || d.oneValue():
		return false
	case last.text == ":":
		// One label heads many items, so it is a subject only to a measure.
		return d.was[0].figure() && kind != kindNumber
	case kind == kindName && len(d.is) == 1 && acronym().MatchString(d.is[0].raw) && d.was[0].raw != strings.ToUpper(d.was[0].raw):
		return last.isCopula() && len(d.before) > 1 && choice().MatchString(d.before[len(d.before)-2].text)
	case kind == kindWord:
		return last.isCopula() && naming().MatchString(d.before[len(d.before)-2].text)
	case d.was[0].figure():
		// A label is no part of the subject.
		subject := d.before[slices.IndexFunc(d.before, func(w word) bool { return w.text == ":" })+1:]
		return last.isCopula() || len(subject.terms()) > 1 || len(d.after) == 0
	}
	return last.isCopula()
}

// oneValue reports two spellings of a value, or one with less detail: "30 seconds" and "30s", "Node 22" and "Node".
func (d difference) oneValue() bool {
	was, is := d.was.joined(), d.is.joined()
	return d.was[0].stem == d.is[0].stem && (len(d.was) != len(d.is) || d.was[0].figure()) && (strings.HasPrefix(was, is) || strings.HasPrefix(is, was))
}

// oneAtATime reports whether the two values cannot both hold. A person is many things at once,
// what runs on one port may run on another, and "a reviewer" is one of several.
func (d difference) oneAtATime() bool {
	kind, subject := d.kind(), d.before[:len(d.before)-1]
	switch {
	case len(subject) > 1 && slices.Contains([]string{"a", "an", "one", "another"}, subject[0].text):
		return false
	case kind == "" || d.was[0].figure() && kind != kindNumber && len(d.after) == 0:
		return true
	case !d.last().isCopula():
		return false
	case d.was[0].figure() || kind == kindDay:
		return true
	}
	head := subject[len(subject)-1]
	isPerson := head.role != term || head.text == "户" || len(subject) == 1 && head.raw != head.text && !head.capital
	return !isPerson && len(d.after) == 0
}

// siblings reports whether the subjects differ by a number, with more said after it.
func (d difference) siblings() bool {
	numbered := func(ws words) bool {
		at := slices.IndexFunc(ws, func(w word) bool { return !w.figure() })
		return len(ws) > 0 && at != 0 && (at < 0 || dimensionOf(ws[at].text) == "")
	}
	isNoun := len(d.before) == 1 || len(d.before) == 2 && d.last().unspaced()
	return isNoun && d.last().role == term && numbered(d.was) && numbered(d.is) && len(d.was)+len(d.after) > 1
}
