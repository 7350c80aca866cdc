package episode

import (
	"cmp"
	"strings"

	"bowhead/internal/block"
	"bowhead/internal/memory"
	"bowhead/internal/prose"
)

// choice is a card in the making.
type choice struct {
	sentences []sentence
	chosen    []bool
	left      int
}

// best returns the best sentence that fits and is not yet chosen, or -1.
func (c *choice) best(fits func(sentence) bool) int {
	best := -1
	for i, s := range c.sentences {
		if !c.chosen[i] && fits(s) && (best < 0 || s.score > c.sentences[best].score) {
			best = i
		}
	}
	return best
}

// take chooses a sentence. Only one that runs on and on is cut. An answer brings its request along.
func (c *choice) take(i int) {
	if i < 0 {
		return
	}
	s := &c.sentences[i]
	if tokens := block.Tokens(s.text); tokens > longestSentence {
		s.text = clip(s.text, len(s.text)*longestSentence/tokens)
		if space := strings.LastIndexByte(s.text, ' '); space > len(s.text)/2 {
			s.text = s.text[:space] + "…"
		}
	}
	c.left -= c.cost(*s)
	c.chosen[i] = true
	for j, other := range c.sentences {
		if j != i && other.text == s.text {
			c.sentences[j].score = 0
		}
	}
	if !c.hasRequest(s.exchange) {
		c.take(c.best(func(other sentence) bool { return other.fromUser && other.exchange == s.exchange }))
	}
}

// cost is the tokens that a sentence would add.
func (c *choice) cost(s sentence) int {
	for i, other := range c.sentences {
		if c.chosen[i] && other.exchange == s.exchange && other.lead == s.lead {
			return block.Tokens(s.text)
		}
	}
	return block.Tokens(s.alone())
}

// alone returns the sentence with the words that it completes.
func (s sentence) alone() string {
	if s.lead == "" || s.opens && strings.HasPrefix(s.text, s.lead) {
		return s.text
	}
	return s.lead + ": " + s.text
}

// dropUnanswered takes the first request off the card if it is a question whose answer was not chosen,
// and a later request that was answered can stand alone.
func (c *choice) dropUnanswered(asked, objected int) {
	var question []int
	var standsAlone bool
	for i, s := range c.sentences {
		switch {
		case !c.chosen[i]:
		case s.exchange != asked:
			standsAlone = standsAlone || s.fromUser && s.exchange != objected && substanceOf(s.words) >= 2
		case !s.fromUser || !prose.Asks(s.text):
			return
		default:
			question = append(question, i)
		}
	}
	for _, i := range question {
		c.chosen[i] = !standsAlone
	}
}

func (c *choice) hasRequest(exchange int) bool {
	for i, s := range c.sentences {
		if c.chosen[i] && s.fromUser && s.exchange == exchange {
			return true
		}
	}
	return false
}

// write sets the chosen sentences down in their order, and marks where some were left out.
func (c *choice) write(e Episode) Card {
	var card Card
	var text strings.Builder
	var last *sentence
	for i, s := range c.sentences {
		// A bare "yes" makes no sense without the question, and the card reads well without it.
		isBare := s.fromUser && last != nil && last.fromUser && last.exchange != s.exchange && s.score <= 0 && !objects(s.text)
		if !c.chosen[i] || isBare {
			continue
		}
		switch {
		case last == nil || last.exchange != s.exchange || last.fromUser != s.fromUser:
			turns := e.Exchanges[s.exchange].Answers
			if s.fromUser {
				turns = []*memory.Memory{e.Exchanges[s.exchange].Request}
			}
			card.Quoted = append(card.Quoted, turns...)
			text.WriteString("\n" + speakerLabel(turns[0].Speaker) + ": ")
		case last.place+1 == s.place && strings.TrimRight(last.text, ".!?。！？") != last.text:
			text.WriteString(" ")
		default:
			text.WriteString(" … ")
		}
		if last != nil && last.exchange == s.exchange && (last.lead == s.lead || s.lead != "" && strings.Contains(last.text, s.lead)) {
			text.WriteString(s.text)
		} else {
			text.WriteString(s.alone())
		}
		last = &c.sentences[i]
	}
	card.Text = strings.TrimPrefix(text.String(), "\n")
	return card
}

func speakerLabel(speaker string) string {
	switch speaker {
	case memory.SpeakerUser:
		return "User"
	case memory.SpeakerAssistant:
		return "Agent"
	}
	return cmp.Or(speaker, "Someone")
}
