package statement

import (
	"slices"
	"strings"
)

// Relation is how a newer statement bears on an older one.
type Relation int

// The relations, weakest first.
const (
	// Unrelated statements can both be true.
	Unrelated Relation = iota
	// Conflicts means the same subject with another value or the opposite polarity.
	Conflicts
	// Replaces means an explicit change that leaves nothing of the older statement standing.
	Replaces
)

func (r Relation) String() string { return [...]string{"unrelated", "conflicts", "replaces"}[r] }

// A longer text is a document, which no single remark retires. The bound also keeps the
// comparison of every claim with every other from growing.
const longestFact = 2000

// Relate says how newer bears on older.
func Relate(older, newer string) Relation {
	if len(older) > longestFact || len(newer) > longestFact {
		return Unrelated
	}
	news := claimsOf(newer)
	strongest, leftBehind := Unrelated, false
	for _, old := range claimsOf(older) {
		relation, restated := Unrelated, false
		for _, next := range news {
			relation = max(relation, relateClaims(&old, &next))
			restated = restated || restates(&old, &next)
		}
		if restated {
			continue
		}
		isHistory := len(old.dropped) > 0 && (old.negative || len(old.phrases) == 0)
		leftBehind = leftBehind || relation != Replaces && !isHistory
		strongest = max(strongest, relation)
	}
	if leftBehind {
		return min(strongest, Conflicts)
	}
	return strongest
}

func restates(old, next *claim) bool {
	return old.negative == next.negative && !next.unsure && sameSubject(old, next) && sameVerb(old, next) &&
		len(old.phrases) > 0 && slices.EqualFunc(old.phrases, next.phrases, samePhrase)
}

func relateClaims(old, next *claim) Relation {
	if old.unsure || next.unsure || next.additive {
		return Unrelated
	}
	relation := max(relateDropped(old, next), relateHolder(old, next), relateVersion(old, next))
	if sameSubject(old, next) && sameVerb(old, next) {
		switch {
		case old.negative != next.negative:
			relation = max(relation, relateOpposite(old, next))
		case !old.negative:
			relation = max(relation, relateValues(old, next))
		}
	}
	if old.list && len(old.said().without(slices.Concat(next.said(), next.dropped))) > 1 {
		return min(relation, Conflicts)
	}
	return relation
}

func sameSubject(a, b *claim) bool {
	if len(a.subject) > 0 && a.subject[0].unspaced() { // characters mean little out of order
		return slices.EqualFunc(a.subject, b.subject, func(x, y word) bool { return x.stem == y.stem })
	}
	return a.subject.stems().equal(b.subject.stems())
}

func sameVerb(old, next *claim) bool {
	return old.verb == next.verb || old.isTransition() || next.isTransition() ||
		old.verb == verbBe && next.verb == "in" || old.verb == "in" && next.verb == verbBe
}

func (c *claim) isTransition() bool { return c.verb == verbBecome || c.verb == verbMove }

func samePhrase(a, b phrase) bool {
	return a.preposition == b.preposition && a.words.stems().equal(b.words.stems())
}

func ifChanged(next *claim) Relation {
	if next.change {
		return Replaces
	}
	return Conflicts
}

// relateDropped handles a newer claim that names what is given up.
func relateDropped(old, next *claim) Relation {
	if len(next.dropped) == 0 || old.negative {
		return Unrelated
	}
	l := loadLexicon()
	said := old.said()
	named := len(next.dropped.without(said)) < len(next.dropped)
	if !named || len(next.dropped.without(slices.Concat(old.subject, said))) > 0 {
		return Unrelated
	}
	inUse := l.usage[old.verb] || old.verb == verbBe || old.verb == "in" || old.isTransition()
	givenUp := next.isTransition() || next.verb == verbUse
	if old.verb != next.verb && (!inUse || !givenUp) && (!sameSubject(old, next) || !next.isTransition()) {
		return Unrelated
	}
	oldWords := slices.Concat(old.subject, said)
	switch {
	case len(next.subject) == 0 && isQuantity(next.dropped):
		return Unrelated
	case len(next.subject.without(oldWords)) > 0 || len(next.scope().without(oldWords)) > 0:
		if len(old.subject) == 0 && len(old.phrases) == 1 {
			return Conflicts // given up in one place, and the older speaks of all
		}
		return Unrelated
	case old.list || len(next.subject) > 0 && len(old.subject.without(slices.Concat(next.subject, next.dropped))) > 0:
		return Conflicts
	case !namesValue(old, next.dropped):
		return Conflicts
	}
	return Replaces
}

// scope returns the words that limit a change to one place or purpose.
func (c *claim) scope() words {
	var scope words
	for i, p := range c.phrases {
		if i > 0 && !c.negative && slices.Contains([]string{"for", "in", "on", "when", "dure", "under", "insid", "until"}, p.preposition) {
			scope = append(scope, p.words...)
		}
	}
	return scope
}

// namesValue reports whether dropped is what the claim is about, not a detail of it such as
// "the Heroku invoice" or "port 80 behind nginx".
func namesValue(c *claim, dropped words) bool {
	for i, p := range c.phrases {
		rest := p.words.without(dropped)
		if len(rest) == len(p.words) {
			if i > 0 || p.preposition != "" || c.verb == verbBe {
				return false
			}
			continue
		}
		chinesePurpose := len(rest) > 0 && rest[0].unspaced() && !p.words[0].unspaced()
		return len(rest) == 0 || isQuantity(rest) || isQuantity(dropped) || chinesePurpose
	}
	return false
}

// relateHolder handles "Ana is the release manager" and "Bo is now the release manager".
func relateHolder(old, next *claim) Relation {
	isRole := func(c *claim) bool {
		return c.verb == verbBe && !c.negative && len(c.subject) == 1 && c.value().article == "the" && c.value().preposition == ""
	}
	if isRole(old) && isRole(next) && !sameSubject(old, next) && slices.EqualFunc(old.phrases, next.phrases, samePhrase) {
		return ifChanged(next)
	}
	return Unrelated
}

// relateVersion handles "We use Postgres 14" and "We upgraded Postgres to 16".
func relateVersion(old, next *claim) Relation {
	if old.verb != verbUse || old.negative || len(old.subject) > 0 || len(old.phrases) != 1 ||
		next.verb != verbBecome || len(next.subject) == 0 || len(next.phrases) != 1 {
		return Unrelated
	}
	was, is := old.said().without(next.subject), next.said()
	if len(next.subject.without(old.said())) == 0 && isQuantity(was) && isQuantity(is) && !was.stems().equal(is.stems()) {
		return Replaces
	}
	return Unrelated
}

func relateOpposite(old, next *claim) Relation {
	if old.isTransition() != next.isTransition() && old.verb != verbUse && next.verb != verbUse {
		return Unrelated
	}
	a, b := old.said().stems(), next.said().stems()
	switch {
	case a.equal(b):
		return ifChanged(next)
	case len(a) > 0 && len(b) > 0 && samePhrase(old.value(), next.value()) && (a.within(b) || b.within(a)):
		return Conflicts
	}
	return Unrelated
}

// relateValues handles two claims that differ in one phrase.
func relateValues(old, next *claim) Relation {
	shared := min(len(old.phrases), len(next.phrases))
	differing := -1
	for i := range shared {
		if old.phrases[i].words.stems().equal(next.phrases[i].words.stems()) {
			continue
		}
		if differing >= 0 {
			return Unrelated
		}
		differing = i
	}
	if differing < 0 {
		return Unrelated
	}
	relation := rivalry(old, next, differing)
	if len(old.phrases) > shared || len(next.phrases) > shared && len(next.scope()) > 0 || next.list && old.verb != verbBe {
		relation = min(relation, Conflicts)
	}
	return min(relation, ifChanged(next))
}

// rivalry says how surely the two values of phrase i exclude each other: Replaces when they
// do, Conflicts when they may, and Unrelated when they answer different questions.
func rivalry(old, next *claim, i int) Relation {
	l := loadLexicon()
	was, is := old.phrases[i], next.phrases[i]
	a, b := was.words.without(is.words), is.words.without(was.words)
	transition := old.isTransition() || next.isTransition()
	if len(a) == 0 || len(b) == 0 || was.preposition != is.preposition && (i > 0 || !transition) {
		return Unrelated
	}
	if l.manyValues[old.verb] && !next.instead && (old.verb != "have" || !isQuantity(a)) {
		// "60 requests" is an amount, of which one holds at a time; "Python 3" is a name.
		if isAmount(was.words, a) && isAmount(is.words, b) {
			return min(quantityRivalry(was.words, is.words, a, b), Conflicts)
		}
		return Unrelated
	}
	// What works with one thing, or runs on one platform, may well do so with another.
	if !next.instead && !transition && (old.verb == "work" && was.preposition != "at" || old.verb == "run" && l.settings[a[0].stem]) {
		return Unrelated
	}
	if isQuantity(a) || isQuantity(b) {
		return quantityRivalry(was.words, is.words, a, b)
	}
	if i > 0 && (was.preposition == "for" || old.verb == verbBe || l.settings[a[0].stem]) {
		return Unrelated
	}
	if groupA, groupB := groupOf(l.state, a), groupOf(l.state, b); groupA > 0 && groupA == groupB {
		return Replaces
	}
	if groupA, groupB := groupOf(l.family, a), groupOf(l.family, b); groupA > 0 && groupB > 0 {
		if groupA != groupB && old.verb != "store" {
			return Unrelated
		}
		return wholeValue(a, b)
	}
	if isState(a) || isState(b) {
		return Unrelated
	}
	return nameRivalry(old, next, i, wholeValue(a, b))
}

// wholeValue is Replaces unless the values are so long that more than a value differs.
func wholeValue(a, b words) Relation {
	if weight(a) > 3 || weight(b) > 4 {
		return Conflicts
	}
	return Replaces
}

// weight counts words, and two Chinese characters as one.
func weight(ws words) int {
	characters := len(ws.filter(word.unspaced))
	return len(ws) - characters/2
}

func nameRivalry(old, next *claim, i int, atBest Relation) Relation {
	l := loadLexicon()
	was := old.phrases[i]
	hasPurpose := i == 0 && len(old.phrases) > 1 && len(next.phrases) > 1 && old.phrases[1].preposition == "for"
	isPlace := was.preposition != "" || old.verb == "in" || old.verb == verbMove || l.oneValue[old.verb]
	isName := func(w word) bool { return w.capital || w.literal() || w.unspaced() }
	switch {
	case next.verb == verbMove && !l.placing[old.verb] && old.verb != verbBe && !old.isTransition() && !hasPurpose:
	case old.verb == verbBe && was.preposition != "" && slices.ContainsFunc(was.words, isName) && !slices.ContainsFunc(next.phrases[i].words, isName):
		// "in Frankfurt" and "in maintenance"
	case hasPurpose, old.verb == "work" && was.preposition == "at", i > 0 && was.preposition == "with", i > 0 && l.oneValue[old.verb]:
		return atBest
	case len(old.subject) == 0 && !l.oneValue[old.verb], next.verb == verbMove && !isPlace:
	case was.article == "a" || was.article == "an":
	case old.verb == verbBe, old.verb == "in", old.isTransition(), l.oneValue[old.verb]:
		return atBest
	case old.verb == "run" && isPlace && next.verb != verbBecome:
		return atBest
	case old.verb == verbUse && next.verb == verbBecome && old.subject[0].unspaced():
		return atBest // in "缓存用X" the subject is the purpose
	}
	if next.change && (len(old.subject) > 0 || old.verb == next.verb && old.verb != verbUse) {
		return Conflicts
	}
	return Unrelated
}

// quantityRivalry compares the phrases was and is, which differ by a and b.
func quantityRivalry(was, is, a, b words) Relation {
	l := loadLexicon()
	if !isQuantity(a) || !isQuantity(b) {
		// "Node 18" and "22", as in "upgraded Node to 22", differ by a label only.
		if !slices.ContainsFunc(a, word.numeric) || !slices.ContainsFunc(b, word.numeric) {
			return Unrelated
		}
		if unitA, unitB := groupOf(l.unit, was), groupOf(l.unit, is); unitA != unitB {
			return Unrelated
		}
		return Conflicts
	}
	unitA, unitB := groupOf(l.unit, was), groupOf(l.unit, is)
	if unitA != unitB && unitA > 0 && unitB > 0 {
		return Unrelated
	}
	return Replaces
}

func groupOf(groups map[string]int, ws words) int {
	for _, w := range ws {
		if group := groups[w.stem]; group > 0 {
			return group
		}
	}
	return 0
}

func isQuantity(ws words) bool {
	unit := loadLexicon().unit
	return len(ws) > 0 && !slices.ContainsFunc(ws, func(w word) bool { return !w.numeric() && unit[w.stem] == 0 })
}

// isAmount reports whether the part in which a phrase differs is a number that counts what follows it.
func isAmount(phrase, part words) bool {
	return isQuantity(part) && len(phrase) > 1 && phrase[0].numeric() && phrase[0].stem == part[0].stem
}

// isState reports a value that describes its subject ("protected") and does not name it.
func isState(ws words) bool {
	return slices.ContainsFunc(ws, func(w word) bool {
		if w.capital || w.literal() {
			return false
		}
		hasEnding := func(ending string) bool { return len(w.text) > len(ending)+2 && strings.HasSuffix(w.text, ending) }
		l := loadLexicon()
		return l.state[w.stem] > 0 || w.text == "只读" || w.text == "可用" ||
			!l.settings[w.stem] && slices.ContainsFunc([]string{"ed", "ing", "able", "ible", "ive", "ful", "less", "ous", "ant"}, hasEnding)
	})
}
