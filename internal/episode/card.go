package episode

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"bowhead/internal/block"
	"bowhead/internal/memory"
	"bowhead/internal/search"
)

// CardTokens is the size of a card that nothing in particular is asked of.
const CardTokens = 110

const (
	cardFiles = 3
	// worthShowing is the score below which a sentence is left out even if there is room.
	worthShowing = 0.7
	// leastRoom is the size, in tokens, below which no sentence is cut.
	leastRoom = 30
)

// Focus says what a card is wanted for. The zero value asks for the episode as a whole.
type Focus struct {
	// Turn is the id of the turn that led to the episode.
	Turn string
	// Words are what the reader is after, weighed by how much each tells.
	Words []search.Word
	// Open prefers what is still to do, for whoever takes the work over.
	Open bool
	// NoFiles leaves out the list of files.
	NoFiles bool
	// Tokens defaults to CardTokens.
	Tokens int
}

// Card is an episode in a few lines that make sense alone.
type Card struct {
	Text string
	// Quoted are the turns that it has sentences of.
	Quoted []*memory.Memory
	// Tells is false if it has neither an outcome nor a correction, and so helps nobody.
	Tells bool
}

// Card chooses whole sentences, word for word: the request, the outcome, and any later objection to it.
func (e Episode) Card(focus Focus) Card {
	files := ""
	if !focus.NoFiles {
		files = FileList(e.Files(), cardFiles)
	}
	if written := e.writtenCard(focus); written != "" {
		return Card{Text: written + files, Quoted: e.Turns(), Tells: true}
	}
	sentences := e.scoredSentences(focus)
	c := choice{sentences: sentences, chosen: make([]bool, len(sentences)), left: cmp.Or(focus.Tokens, CardTokens) - block.Tokens(files)}
	c.take(c.best(func(s sentence) bool { return s.fromUser && s.exchange == 0 }), c.left*2/5)
	objected := e.lastObjection()
	objection := c.best(func(s sentence) bool { return s.fromUser && s.exchange == objected && objected > 0 })
	c.take(objection, c.left/2)
	outcome := c.best(func(s sentence) bool { return !s.fromUser })
	c.take(outcome, c.left)
	for {
		next := c.best(func(s sentence) bool { return s.score >= worthShowing && block.Tokens(s.text) <= c.left })
		if next < 0 {
			break
		}
		c.take(next, c.left)
	}
	card := c.write(e)
	card.Text += files
	card.Tells = objection >= 0 || outcome >= 0 && (sentences[outcome].score > 0 || len(e.Files()) > 0) || e.First().Speaker != memory.SpeakerUser ||
		!strings.ContainsAny(e.First().Content, "?？") && givesReason(e.First().Content)
	return card
}

// writtenCard returns the account that a model wrote, unless particular words are wanted.
func (e Episode) writtenCard(focus Focus) string {
	trace := e.Exchanges[0].Trace()
	if len(focus.Words) > 0 || trace.Told != len(e.Turns()) {
		return ""
	}
	if focus.Open {
		return trace.Handover
	}
	return trace.Card
}

func (e Episode) lastObjection() int {
	for i, x := range slices.Backward(e.Exchanges) {
		if Objects(x.Request.Content) {
			return i
		}
	}
	return -1
}

// FileList is a card's last line, with its line break. It is empty if there are no files.
func FileList(files []string, most int) string {
	if len(files) == 0 {
		return ""
	}
	var names []string
	for _, file := range files[:min(len(files), most)] {
		// The folder above it is enough to tell a file from its namesakes.
		names = append(names, path.Join(path.Base(path.Dir(file)), path.Base(file)))
	}
	list := "\nChanged: " + strings.Join(names, ", ")
	if len(files) > most {
		list += fmt.Sprintf(" and %d more", len(files)-most)
	}
	return list
}

// mostExchanges bounds the exchanges that one card is chosen from, besides the first.
const mostExchanges = 6

func (e Episode) scoredSentences(focus Focus) []sentence {
	key := e.Find(focus.Turn)
	if key < 0 {
		key = e.mainExchange(focus)
	}
	objection := e.lastObjection()
	asked := search.VocabularyOf(memory.Cut(e.Exchanges[key].Request.Content, memory.MaxField))
	var all []sentence
	for i, x := range e.Exchanges {
		if i > 0 && i != objection && max(i-key, key-i) > mostExchanges/2 {
			continue
		}
		for side, sentences := range [][]sentence{requestSentences(x.Request), answerSentences(x.Answers)} {
			told := 0
			for place, s := range sentences {
				s.exchange, s.place, s.fromUser, s.words = i, place, side == 0, search.Words(s.text)
				if s.score = s.worth(told, asked, focus); s.score > 0 {
					told++
				}
				if i != key && i != objection && (i > 0 || !s.fromUser) {
					s.score -= 0.6
				}
				all = append(all, s)
			}
		}
	}
	return all
}

// mainExchange is the last for whoever takes over, and otherwise the one in which most was changed.
func (e Episode) mainExchange(focus Focus) int {
	if focus.Open {
		return len(e.Exchanges) - 1
	}
	var main, most int
	for i, x := range e.Exchanges {
		if changed := len(filesOf(x.Trace().Steps)); changed > most {
			main, most = i, changed
		}
	}
	return main
}

// worth scores a sentence. told is how many sentences of substance come before it in its turn.
func (s sentence) worth(told int, asked search.Vocabulary, focus Focus) float64 {
	var wanted float64
	if len(focus.Words) > 0 {
		own := search.VocabularyOf(s.text)
		for _, w := range focus.Words {
			wanted += w.Weight * own.Holds(w)
		}
	}
	open := focus.Open && !s.fromUser && leavesOpen(s.text)
	announces := !s.fromUser && (holdsAny(s.text[:min(len(s.text), 12)], " let me ", " now let", " i'll ", " here's ", " here is ") ||
		strings.HasSuffix(s.text, "?") && !focus.Open)
	substance := substanceOf(s.words)
	if announces || substance < 1 && wanted == 0 && !open || substance < 2 && !s.fromUser && wanted == 0 && !open {
		return 0
	}
	score := 0.3 + 1/float64(1+told) + 1.5*math.Sqrt(wanted) + 0.05*min(substance, 6)
	if s.underReason || givesReason(s.text) {
		score += 0.5
	}
	if s.isTitle {
		score += 1
	}
	if open {
		score += 1.2
	}
	if !s.fromUser && slices.ContainsFunc(s.words, func(w search.Word) bool { return w.Specific() && asked.Holds(w) > 0 }) {
		score += 0.15
	}
	return score - float64(max(block.Tokens(s.text)-45, 0))/100
}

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

// take chooses a sentence, cut short if it needs more than room. An answer brings its request along.
func (c *choice) take(i, room int) {
	if i < 0 {
		return
	}
	s := &c.sentences[i]
	if tokens := block.Tokens(s.text); tokens > max(room, leastRoom)*3/2 {
		s.text = clip(s.text, len(s.text)*max(room, leastRoom)/tokens)
	}
	c.chosen[i], c.left = true, c.left-block.Tokens(s.text)
	isRequest := func(other sentence) bool { return other.fromUser && other.exchange == s.exchange }
	for j, other := range c.sentences {
		if isRequest(other) && c.chosen[j] {
			return
		}
	}
	c.take(c.best(isRequest), leastRoom)
}

// write sets the chosen sentences down in their order, and marks where some were left out.
func (c *choice) write(e Episode) Card {
	var card Card
	var text strings.Builder
	var last *sentence
	for i, s := range c.sentences {
		if !c.chosen[i] {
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
		text.WriteString(s.text)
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
