package statement

import (
	"slices"
	"strings"
)

// The verbs of claims that have no verb of their own.
const (
	verbBe     = "(be)"
	verbBecome = "(become)"
	verbMove   = "(move)"
	verbUse    = "use"
)

// claim is one clause: a subject, a verb, and phrases of which the first is the value.
type claim struct {
	subject words
	verb    string
	phrases []phrase
	// dropped is what the claim says is given up.
	dropped words

	negative bool
	// change is true when the claim says that things are different now.
	change bool
	// instead is true when its value takes the place of an unnamed one.
	instead bool
	// unsure is true for a plan, a question, a condition or the past.
	unsure   bool
	additive bool
	// list is true when the value is one of several, or more is said that was not understood.
	list bool
}

type phrase struct {
	preposition string
	article     string
	words       words
}

func (c *claim) value() phrase {
	if len(c.phrases) == 0 {
		return phrase{}
	}
	return c.phrases[0]
}

// said returns the words after the verb.
func (c *claim) said() words {
	var all words
	for _, p := range c.phrases {
		all = append(all, p.words...)
	}
	return all
}

func claimsOf(text string) []claim {
	var claims []claim
	for _, sentence := range read(text).split(stop) {
		unsure := sentence.has(tentative) || sentence[len(sentence)-1].text == "?"
		for i, clause := range clausesOf(markChanges(sentence)) {
			if i > 0 && len(claims) > 0 && slices.ContainsFunc(clause, takesBack) {
				claims[len(claims)-1].unsure = true
			}
			c := parseClause(clause)
			c.unsure = c.unsure || unsure
			refersBack := clause.has(anaphor) || i > 0 && !clause.has(speaker)
			if len(c.subject) == 0 && refersBack {
				if len(claims) == 0 {
					c.unsure = true
				} else {
					c.subject = claims[len(claims)-1].subject
				}
			}
			if len(c.subject)+len(c.phrases)+len(c.dropped) > 0 {
				claims = append(claims, c)
			}
		}
	}
	return claims
}

// clausesOf cuts a sentence wherever a part has a verb of its own. Other parts join a neighbour.
func clausesOf(sentence words) []words {
	if at := sentence.index(colon); at > 0 && sentence.index(copula, changed, moved, left) < 0 && headOf(sentence[at+1:]) < 0 {
		sentence = slices.Clone(sentence)
		sentence[at].role = copula // "Deploy target: Render"
	}
	var clauses []words
	var opening words
	for _, part := range sentence.split(joiner, divider, colon) {
		switch {
		case headOf(part) >= 0:
			clauses, opening = append(clauses, append(opening, part...)), nil
		case len(clauses) > 0:
			clauses[len(clauses)-1] = append(clauses[len(clauses)-1], part...)
		case !isLabel(part):
			opening = append(opening, part...)
		}
	}
	if len(opening) > 0 {
		clauses = append(clauses, opening)
	}
	return clauses
}

func isLabel(part words) bool {
	return len(part) == 2 && slices.Contains([]string{"note", "decision", "reminder"}, part[0].text)
}

// headOf returns the index of a clause's main verb, or -1.
func headOf(clause words) int {
	for i, w := range clause {
		afterArticle := i > 0 && clause[i-1].role == determiner
		if w.role >= changed && w.role <= replaced && !afterArticle {
			return i
		}
	}
	if at := clause.index(copula, pastCopula); at >= 0 {
		return at
	}
	for i := 1; i < len(clause); i++ {
		if announcesVerb(clause, i) {
			return i
		}
	}
	for i, w := range clause {
		if w.role == verb && (w.unspaced() || !isNounHere(clause, i)) {
			return i
		}
	}
	if len(clause) > 1 && loadLexicon().commands[clause[0].text] {
		return 0
	}
	return slices.IndexFunc(clause, func(w word) bool { return w.text == "在" })
}

// announcesVerb reports an English word that follows "we", "now", "never" or "must".
func announcesVerb(clause words, i int) bool {
	w, before := clause[i], clause[i-1]
	if !w.meaningful() || w.unspaced() || before.unspaced() || w.literal() || w.text == "have" || w.text == "has" {
		return false
	}
	switch before.role {
	case speaker:
		return i == 1 || w.role == verb
	case present, negation:
		return w.role == verb || loadLexicon().commands[w.text] || i > 1 && before.role == present
	default:
		return before.role == ceased || before.role == modal
	}
}

func isNounHere(clause words, i int) bool {
	if i > 0 && (clause[i-1].role == determiner || clause[i-1].role == preposition) {
		return true
	}
	return clause[i].stem != verbUse && i+1 < len(clause) && clause[i+1].role == verb
}

func parseClause(clause words) claim {
	c := claim{
		negative: clause.has(ceased),
		change:   clause.has(present) || clause.has(ceased) || clause.has(instead),
		instead:  clause.has(instead),
		additive: clause.has(additive),
	}
	head := headOf(clause)
	if head < 0 {
		c.readVerbless(clause)
		return c
	}
	before, after := clause[:head], clause[head+1:]
	after = c.takeRejected(after)
	c.negative = c.negative || before.has(negation) || after.has(negation)
	c.list = hasList(after)
	c.subject = subjectOf(before)
	switch w := clause[head]; {
	case w.role == copula || w.role == pastCopula:
		c.readCopula(before, w, after)
	case w.role >= changed && w.role <= replaced:
		c.readChange(before, w, after)
	default:
		c.verb, c.phrases = w.stem, phrasesOf(after)
	}
	if clause.has(ceased) {
		c.dropped = c.said()
		if len(c.dropped) == 0 && c.verb == verbUse { // "Yarn is no longer used"
			c.subject, c.dropped = nil, c.subject
		}
	}
	return c
}

// readVerbless reads "日志保留7天": the value starts at the last number.
func (c *claim) readVerbless(clause words) {
	c.negative = c.negative || clause.has(negation)
	c.list = hasList(clause)
	c.verb = verbBe
	at := slices.IndexFunc(clause, word.numeric)
	if at <= 0 || !clause[at-1].unspaced() {
		c.subject = subjectOf(clause)
		return
	}
	c.subject, c.phrases = subjectOf(clause[:at]), phrasesOf(clause[at:])
}

// takeRejected removes "instead of X" and ", not X", and records X as dropped.
func (c *claim) takeRejected(after words) words {
	for i, w := range after {
		contrast := w.role == negation && i > 0 && after[i-1].role == joiner
		if w.role != insteadOf && !contrast {
			continue
		}
		end := len(after)
		if at := after[i:].index(preposition); at > 1 {
			end = i + at
		}
		if !contrast || c.change {
			c.dropped, c.change = after[i+1:end].filter(word.meaningful), true
		}
		return slices.Concat(after[:i], after[end:])
	}
	return after
}

func (c *claim) readCopula(before words, head word, after words) {
	c.verb = verbBe
	c.unsure = head.role == pastCopula || slices.ContainsFunc(before, func(w word) bool { return w.text == "can" || w.text == "可以" })
	c.change = c.change || slices.ContainsFunc(before, func(w word) bool { return w.text == "new" }) && startsWithThe(before)
	switch at := after.index(content, verb, preposition, determiner); {
	case at < 0:
	case after[at].role == verb && isParticiple(after[at]):
		c.verb, after = after[at].stem, after[at+1:]
	case after[at].text == "called" || after[at].text == "named":
		after = after[at+1:]
	}
	c.phrases = phrasesOf(after)
}

func startsWithThe(ws words) bool { return ws[0].text == "the" || ws[0].text == "our" }

func isParticiple(w word) bool {
	_, isIrregular := loadLexicon().irregular[w.text]
	return isIrregular || strings.HasSuffix(w.text, "ed") || strings.HasSuffix(w.text, "ing")
}

func (c *claim) readChange(before words, head word, after words) {
	habit := before.has(copula) && !head.unspaced() && head.role != replaced && head.role != left
	if habit { // "Old rows are moved to S3" tells of no change.
		c.verb, c.phrases = head.stem, phrasesOf(after)
		return
	}
	c.unsure = c.negative || before.has(modal)
	c.change, c.verb = true, verbBecome
	if head.role == moved {
		c.verb = verbMove
	}
	switch {
	case head.role == left:
		c.readLeaving(after)
	case head.role == replaced:
		c.readReplacement(after)
	case head.unspaced():
		if from := slices.IndexFunc(before, func(w word) bool { return w.stem == "from" }); from >= 0 {
			c.subject, c.dropped = subjectOf(before[:from]), before[from:].filter(word.meaningful)
		}
		c.phrases = phrasesOf(after)
	default:
		c.readFromTo(head, after)
	}
}

func (c *claim) readLeaving(after words) {
	for _, p := range phrasesOf(after) {
		if p.preposition == "to" {
			c.phrases = append(c.phrases, phrase{words: p.words})
		} else {
			c.dropped = append(c.dropped, p.words...)
		}
	}
	if len(c.dropped) == 0 { // "Jenkins was retired"
		c.subject, c.dropped = nil, c.subject
	}
}

func (c *claim) readReplacement(after words) {
	phrases := phrasesOf(after)
	if len(phrases) == 0 {
		return
	}
	switch first := phrases[0]; {
	case first.preposition == "by" || first.preposition == "with": // "X was replaced by Y"
		c.subject, c.dropped, c.phrases = nil, c.subject, phrases
	case len(phrases) > 1 && (phrases[1].preposition == "with" || phrases[1].preposition == "by"):
		c.dropped, c.phrases = first.words, phrases[1:]
	default: // "Y replaced X"
		phrases[0] = phrase{words: c.subject}
		c.subject, c.dropped, c.phrases = nil, first.words, phrases
	}
	c.phrases[0].preposition = ""
}

// readFromTo reads "[the port] [from 80] to 81 [in staging]".
func (c *claim) readFromTo(head word, after words) {
	var value, others []phrase
	for _, p := range phrasesOf(after) {
		switch {
		case p.preposition == "from":
			c.dropped = p.words
		case p.preposition == "to" && value == nil, head.text == "became" && p.preposition == "":
			value = []phrase{{words: p.words}}
		case p.preposition == "":
			c.subject = slices.Concat(c.subject, subjectOf(p.words))
		default:
			others = append(others, p)
		}
	}
	c.unsure = c.unsure || value == nil && c.dropped == nil
	c.phrases = append(value, others...)
}

func subjectOf(before words) words {
	light := loadLexicon().light
	subject := before.filter(func(w word) bool {
		return w.meaningful() && !light[w.stem] && w.stem != "have" || w.text == "his" || w.text == "her" || w.text == "their"
	})
	// "保留时间" and "保留" name the same thing.
	if n := len(subject); n > 2 && slices.Contains([]string{"时间", "时长", "期限", "数量"}, subject[n-2].text+subject[n-1].text) {
		return subject[:n-2]
	}
	return subject
}

func hasList(ws words) bool {
	at := ws.index(joiner, divider, colon)
	return at >= 0 && slices.ContainsFunc(ws[at:], word.meaningful)
}

func phrasesOf(ws words) []phrase {
	phrases := []phrase{{}}
	for _, w := range ws {
		last := &phrases[len(phrases)-1]
		switch {
		case w.role == preposition:
			phrases = append(phrases, phrase{preposition: w.stem})
		case w.role == determiner && len(last.words) == 0:
			last.article = w.text
		case w.meaningful():
			last.words = append(last.words, w)
		}
	}
	// When a change happened is no part of what it changed.
	return slices.DeleteFunc(phrases, func(p phrase) bool {
		return len(p.words) == 0 || p.preposition == "sinc" || p.preposition == "as of"
	})
}
