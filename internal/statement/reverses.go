package statement

import "slices"

var (
	permission = pattern(`\b(?:you (?:can|may)(?: now)?|feel free to|go ahead and|(?:it's|it is) (?:now )?(?:ok|okay|fine) to|` +
		`you(?:'re| are) (?:now )?(?:allowed|free) to|after all|again|this time)\b|现在可以|可以|允许你?`)
	waiver      = pattern(`\b(?:no need to|(?:don't|do not|no longer) (?:need|have) to|skip)\b|不用再?|不必|不需要`)
	withdrawal  = pattern(`\b(?:forget|ignore|disregard|scratch|never mind) (?:what i said|that rule|the rule|my (?:earlier )?\w+) (?:about|on)\b`)
	prohibition = pattern(`\b(?:leave (.{1,80}) (?:alone|untouched)|stay (?:out of|away from) (.{1,80}))`)
)

// Reverses reports whether a later instruction undoes all of an earlier one. An exception to it
// does not, nor does another instruction about the same thing.
func Reverses(earlier, later string) bool {
	if len(earlier) > longestFact || len(later) > longestFact || isQuestion(plain(later)) {
		return false
	}
	olds := ordersOf(earlier)
	if at := withdrawal().FindStringIndex(plain(later)); at != nil && len(olds) == 1 {
		topic := concepts(read(plain(later)[at[1]:]))
		return len(topic) > 0 && topic.within(olds[0].about)
	}
	news := ordersOf(later)
	for _, old := range olds {
		if !slices.ContainsFunc(news, func(next order) bool { return next.undoes(old) }) {
			return Relate(earlier, later) == Replaces
		}
	}
	return len(olds) > 0
}

// order is one clause of an instruction.
type order struct {
	claim
	// about holds the concepts of its verb and its object.
	about set
}

func ordersOf(instruction string) []order {
	text := prohibition().ReplaceAllString(plain(instruction), "never touch $1$2")
	text = permission().ReplaceAllString(waiver().ReplaceAllString(text, " not "), " ")
	var orders []order
	for _, sentence := range read(text).split(stop) {
		for _, clause := range clausesOf(sentence) {
			if about := concepts(clause); len(about) > 0 {
				c := parseClause(clause)
				c.unsure = c.unsure || clause.has(tentative) || clause.has(divider)
				orders = append(orders, order{c, about})
			}
		}
	}
	return orders
}

func (next order) undoes(old order) bool {
	if next.unsure || next.additive {
		return false
	}
	if old.negative != next.negative {
		return old.about.equal(next.about)
	}
	if old.negative {
		return false
	}
	old.unsure, next.change = false, true
	// Without a word such as "instead", only known alternatives exclude each other.
	return relateClaims(&old.claim, &next.claim) == Replaces
}
