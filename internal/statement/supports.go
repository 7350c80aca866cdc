package statement

import (
	"slices"
	"strconv"
	"strings"

	"bowhead/internal/prose"
)

// synonyms are words that a paraphrase exchanges freely.
func synonyms() []string {
	return []string{
		`touch edit modify change alter 动 改 碰 修`, `answer reply response respond`, `short brief concise terse`,
		`call address name`, `delete remove erase`, `run execute`, `folder directory dir`, `begin start`, `write written`,
		`large big`, `need require`, `check verify validate`, `error failure fail`, `ship deploy release`, `store keep save`,
		`allergic allergy`, `live based`, `indent indentation`, `dependency dependencies deps`, `document docs documentation`,
	}
}

// framing are words that a note puts around what was said, or that only point at a name.
const framing = ` user users prefer prefers preferred preference want wants wanted like likes ask asks asked say says said ` +
	`remember assistant agent use uses using used have has folder directory file files ever make sure thing things of ` +
	`用户 用 使用 喜欢 偏好 要求 希望 记 住 目 录 以 后 `

// concepts returns the meaningful words of ws, with synonyms made equal.
func concepts(ws words) set {
	l := loadLexicon()
	result := set{}
	for _, w := range ws {
		isChange := w.role >= changed && w.role <= replaced
		if !w.meaningful() && !isChange || strings.Contains(framing, " "+w.text+" ") {
			continue
		}
		if group := l.synonym[w.stem]; group > 0 {
			result["("+strconv.Itoa(group)] = true
		} else {
			result[w.stem] = true
		}
	}
	return result
}

var dislike = pattern(`(?i)\b(?:hates?|dislikes?|can['’]t stand|refrain from)\b|讨厌`)

// passage is a clause, with what surrounds it.
type passage struct {
	words    words
	about    set
	negative bool
	unsure   bool
	// hedged is true for a guess or a thing of the past.
	hedged bool
	// sentence holds the concepts of the whole sentence, and condition those of its "if".
	sentence, condition set
}

func passagesOf(text string) []passage {
	// A turn may hold the text as a string of JSON.
	text = strings.NewReplacer(`\n`, "\n", `\"`, `"`, `":"`, "\n", `","`, "\n", `": "`, "\n", `", "`, "\n").Replace(text)
	var passages []passage
	for _, sentence := range read(dislike().ReplaceAllString(text, " not like ")).split(stop) {
		whole, unsure, negative := concepts(sentence), asksQuestion(sentence), false
		condition, hedged := conditionOf(sentence), false
		for _, part := range sentence.split(joiner, divider, colon) {
			hedged = hedged || slices.ContainsFunc(part, hedges)
			for _, clause := range splitContrast(part) {
				denies := clause.index(negation, ceased, left, insteadOf) >= 0
				// A negation reaches over a list: "no tabs or emoji".
				negative = denies || negative && headOf(clause) < 0 && clause.index(speaker, modal, filler) < 0
				if about := concepts(clause); len(about) > 0 {
					passages = append(passages, passage{clause, about, negative, unsure, hedged, whole, condition})
				}
			}
			// A hedge reaches as far as "but".
			hedged = hedged && !part.has(divider)
		}
	}
	return passages
}

func hedges(w word) bool {
	return w.role == tentative && slices.Contains([]string{
		"maybe", "might", "perhaps", "possibly", "probably", "considering", "evaluating", "i wonder", "not sure", "used to", "previously",
		"formerly", "可能", "也许", "或许", "大概", "考虑", "曾经",
	}, w.text)
}

func conditionOf(sentence words) set {
	at := slices.IndexFunc(sentence, func(w word) bool {
		return w.role == tentative && slices.Contains([]string{"if", "unless", "如果", "假如", "要是", "万一"}, w.text)
	})
	if at < 0 {
		return nil
	}
	return concepts(sentence[at:].split(joiner, divider, colon)[0].filter(func(w word) bool { return w.text != "possible" }))
}

func splitContrast(part words) []words {
	at := slices.IndexFunc(part, func(w word) bool { return w.role == insteadOf || w.text == "without" })
	if at > 0 {
		return []words{part[:at], part[at:]}
	}
	return []words{part}
}

func asksQuestion(sentence words) bool {
	last := sentence[len(sentence)-1].text
	polite := len(sentence) > 1 && sentence[1].text == "you" && sentence[0].text != "do" && sentence[0].text != "did"
	return (last == "?" || last == "吗") && !polite && !slices.ContainsFunc(sentence, func(w word) bool { return w.text == "please" || w.text == "请" })
}

// evidence indexes a turn's passages by concept.
type evidence struct {
	passages []passage
	holding  map[string][]int
}

// Only so many passages are tried for one concept, which keeps the search linear.
const passagesPerConcept = 16

func evidenceOf(text string) evidence {
	e := evidence{passages: passagesOf(text), holding: map[string][]int{}}
	for i, p := range e.passages {
		for concept := range p.about {
			if len(e.holding[concept]) < passagesPerConcept {
				e.holding[concept] = append(e.holding[concept], i)
			}
		}
	}
	return e
}

// closest returns the passages that share most concepts with p.
func (e evidence) closest(p passage) []int {
	shared, most := map[int]int{}, 0
	for concept := range p.about {
		for _, i := range e.holding[concept] {
			shared[i]++
			most = max(most, shared[i])
		}
	}
	var closest []int
	for i, count := range shared {
		if count == most {
			closest = append(closest, i)
		}
	}
	slices.Sort(closest)
	return closest[:min(len(closest), passagesPerConcept)]
}

// near reports whether a concept is in the sentence of passage i or in one next to it.
func (e evidence) near(i int, concept string) bool {
	for _, p := range e.passages[max(i-1, 0):min(i+2, len(e.passages))] {
		if p.sentence[concept] {
			return true
		}
	}
	return false
}

func (e evidence) share(i int, about set) float64 {
	found := 0
	for concept := range about {
		if e.near(i, concept) {
			found++
		}
	}
	return float64(found) / float64(max(len(about), 1))
}

// Supports reports whether the turn really says what the note claims. Each clause of the note
// needs a passage of the same polarity with two thirds of its words, and every number, name,
// identifier and command of the note must be in the turn. Quotations and code blocks may
// supply those, but cannot themselves support a claim.
func Supports(turn, note string) bool {
	claims := passagesOf(note)
	if len(claims) == 0 {
		return false
	}
	var own strings.Builder
	for _, l := range prose.OwnLines(turn) {
		own.WriteString(turn[l.Start:l.End] + "\n")
	}
	e, everything := evidenceOf(own.String()), set{}
	for _, p := range passagesOf(turn) {
		for _, w := range p.words {
			everything[w.stem] = true
		}
	}
	for _, claim := range claims {
		exact := claim.words.filter(func(w word) bool { return w.literal() || w.capital && w.role == content && w.text != "user" })
		if !exact.stems().within(everything) || !e.supports(claim) {
			return false
		}
	}
	return true
}

func (e evidence) supports(claim passage) bool {
	about := concepts(claim.words.filter(func(w word) bool { return !w.code }))
	if len(about) == 0 {
		about = claim.about
	}
	value := concepts(lastMeaningful(claim.words.filter(func(w word) bool { return !w.code })))
	closest := e.closest(claim)
	return slices.ContainsFunc(closest, func(i int) bool {
		p := e.passages[i]
		unconditional := len(p.condition) > 0 && overlap(p.condition, claim.sentence) == 0
		if p.negative != claim.negative || p.unsure && !claim.unsure || p.hedged && !claim.hedged || unconditional ||
			slices.ContainsFunc(closest, func(j int) bool { return crosses(claim, p, e.passages[j]) }) {
			return false
		}
		// A word that takes the place of one of the turn's own is another claim, not a paraphrase.
		swapped := len(value) > 0 && e.share(i, value) < 1 && !p.about.within(claim.sentence)
		return e.share(i, about) >= 0.66 && !swapped
	})
}

// crosses reports whether a claim takes one half each from two like passages, as "production uses
// MySQL" does from "staging uses MySQL, production uses Postgres".
func crosses(claim, p, q passage) bool {
	if len(p.about) != len(q.about) || len(p.about) != len(claim.about) || p.about.within(claim.sentence) || q.about.within(claim.sentence) {
		return false
	}
	for concept := range claim.about {
		if !p.about[concept] && q.about[concept] {
			return true
		}
	}
	return false
}

func lastMeaningful(ws words) words {
	ws = ws.filter(word.meaningful)
	return ws[max(len(ws)-1, 0):]
}

// States reports whether the turn states a fact of the note, value included, in any words and
// anywhere, tool calls too. It leans towards yes: its job is to keep a withdrawn fact out of sight.
func States(turn, note string) bool {
	e := evidenceOf(turn)
	for _, sentence := range read(note).split(stop) {
		if slices.ContainsFunc(clausesOf(sentence), e.states) {
			return true
		}
	}
	return false
}

func (e evidence) states(clause words) bool {
	c := parseClause(clause)
	value := c.said().filter(word.literal)
	if len(value) == 0 {
		value = c.value().words
	}
	whole, needed := concepts(clause), concepts(value)
	if len(needed) == 0 {
		needed = whole
	}
	// A code gives the fact away by itself, as when it is the whole answer to a question.
	isCode := slices.ContainsFunc(value, func(w word) bool {
		return len(w.text) >= 6 && strings.ContainsAny(w.text, "0123456789")
	})
	return slices.ContainsFunc(e.closest(passage{about: needed}), func(i int) bool {
		p := e.passages[i]
		if e.share(i, needed) < 1 || p.negative && !c.negative && len(c.dropped) == 0 && !whole.within(p.sentence) {
			return false
		}
		share := e.share(i, whole)
		return isCode || share >= 0.6 || share >= 0.5 && len(needed) < int(share*float64(len(whole))+0.5)
	})
}

// Grounded reports whether a note could have been drawn from a text: it names no number,
// identifier or command that the text lacks, and a third of its words are there. It suits a
// conclusion such as a lesson, which no one passage states.
func Grounded(text, note string) bool {
	there, said := flatten(passagesOf(text)), flatten(passagesOf(note))
	return said.filter(word.literal).stems().within(there.stems()) && overlap(concepts(said), concepts(there)) >= 0.33
}

// Overlap returns the share of a note's words, from 0 to 1, that another text has too.
func Overlap(text, note string) float64 { return overlap(concepts(read(note)), concepts(read(text))) }

func overlap(part, whole set) float64 {
	found := 0
	for concept := range part {
		if whole[concept] {
			found++
		}
	}
	return float64(found) / float64(max(len(part), 1))
}

func flatten(passages []passage) words {
	var all words
	for _, p := range passages {
		all = append(all, p.words...)
	}
	return all
}
