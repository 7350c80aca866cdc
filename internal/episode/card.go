package episode

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"bowhead/internal/block"
	"bowhead/internal/memory"
	"bowhead/internal/prose"
	"bowhead/internal/search"
)

// Labels are the words that a card puts before its lines.
const Labels = "User: Agent: Changed: "

// FilesLabel begins a card's list of files.
const FilesLabel = "\nChanged: "

// CardTokens is the size of a card that nothing in particular is asked of.
const CardTokens = 125

const (
	cardFiles = 3
	// worthShowing is the score below which a sentence is left out even if there is room.
	worthShowing = 0.7
	// longestSentence is in tokens.
	longestSentence = 85
)

// Focus says what a card is wanted for. The zero value asks for the episode as a whole.
type Focus struct {
	// Turn is the id of the turn that led to the episode.
	Turn string
	// Words are what the reader is after, weighed by how much each tells.
	Words []search.Word
	// File is the path of a file that the reader is looking at.
	File string
	// Names stand in the lines that the reader is looking at.
	Names []search.Word
	// Failure prefers what is said of a failure and its remedy.
	Failure bool
	// Figures prefers sentences that give a number.
	Figures bool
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
	// Explains is true if it gives a reason.
	Explains bool
}

// Card chooses whole sentences, word for word: the request, the outcome, and any later objection to it.
func (e Episode) Card(focus Focus) Card {
	files := ""
	if !focus.NoFiles {
		files = FileList(focus.first(e.Files()), cardFiles)
	}
	if written := e.writtenCard(focus); written != "" {
		return Card{Text: written + files, Quoted: e.Turns(), Tells: true}
	}
	key := e.Find(focus.Turn)
	if key < 0 {
		key = e.mainExchange(focus)
	}
	asked, objected := e.askedFor(key), e.lastObjection()
	sentences := e.scoredSentences(key, asked, focus)
	c := choice{sentences: sentences, chosen: make([]bool, len(sentences)), left: cmp.Or(focus.Tokens, CardTokens) - block.Tokens(files)}
	first := c.best(func(s sentence) bool { return s.fromUser && s.exchange == asked })
	c.take(first)
	if first >= 0 && sentences[first].isHeading {
		// A plan's title says what, and its opening says why.
		c.take(c.best(func(s sentence) bool {
			return s.fromUser && s.exchange == asked && s.place > sentences[first].place && !s.isFragment && !s.nearPaste && s.score >= worthShowing
		}))
	}
	objection := c.best(func(s sentence) bool { return s.fromUser && s.exchange == objected && objected > asked })
	c.take(objection)
	// The last objection is how it was left, and the next is what became of this outcome.
	if next := key + 1; next < objected && e.Exchanges[next].Objects() {
		c.take(c.best(func(s sentence) bool { return s.fromUser && s.exchange == next }))
	}
	outcome := c.best(func(s sentence) bool { return !s.fromUser })
	c.take(outcome)
	if outcome >= 0 && sentences[outcome].exchange != key {
		c.take(c.best(func(s sentence) bool { return !s.fromUser && s.exchange == key && s.score > 0 }))
	}
	// "The third" means nothing without the third.
	c.take(c.best(func(s sentence) bool { return s.decides && (s.exchange == key || c.hasRequest(s.exchange+1)) }))
	for {
		// Another request comes only with its answer, and what came with a paste is mostly more of it.
		next := c.best(func(s sentence) bool {
			// Whoever has the file before them needs no list of what is in it.
			isDetail := focus.File != "" && s.isFragment && !givesReason(s.alone())
			dangles := s.breaksOff && !s.fromUser && s.wanted(focus) == 0
			return !isDetail && !dangles && s.score >= worthShowing && c.cost(s) <= c.left && (!s.fromUser || c.hasRequest(s.exchange) && !s.nearPaste)
		})
		if next < 0 {
			break
		}
		c.take(next)
	}
	c.dropUnanswered(asked, objected)
	card := c.write(e)
	card.Text, card.Explains = card.Text+files, givesReason(card.Text)
	request := e.Exchanges[asked].Request
	card.Tells = objection >= 0 || outcome >= 0 && (sentences[outcome].score > 0 || len(e.Files()) > 0) ||
		request.Speaker != memory.SpeakerUser || states(request.Content)
	return card
}

// states reports whether a turn of the user's tells something by itself, even with no answer.
func states(turn string) bool {
	own, pasted := prose.Split(turn[:min(len(turn), 2*longestFollowUp)], "")
	return len(turn) <= longestFollowUp && pasted == "" && !prose.Asks(own) && substanceOf(search.Words(own)) >= 2
}

// askedFor returns the exchange whose request says what the one at key is about: that one, unless it
// only assents or objects.
func (e Episode) askedFor(key int) int {
	for i := key; i > 0; i-- {
		request := e.Exchanges[i].Request.Content
		if !e.Exchanges[i].Objects() && substanceOf(search.Words(request)) >= 3 {
			return i
		}
	}
	return 0
}

// first moves the files that the reader is after to the front.
func (f Focus) first(files []string) []string {
	rank := func(file string) int {
		if slices.ContainsFunc(f.Words, func(w search.Word) bool { return w.Text == path.Base(file) }) {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(files, func(a, b string) int { return rank(a) - rank(b) })
	return files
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
		if request := x.Request.Content; x.Objects() || i > 0 && len(request) <= longestFollowUp && corrects(typed(request)) {
			return i
		}
	}
	return -1
}

func typed(turn string) string {
	own, _ := prose.Split(turn, "")
	return own
}

// FileList is a card's last line, with its line break. It is empty if there are no files.
func FileList(files []string, most int) string {
	if len(files) == 0 {
		return ""
	}
	return FilesLabel + shortNames(files, most)
}

func shortNames(files []string, most int) string {
	var names []string
	for _, file := range files[:min(len(files), most)] {
		// The folder above it is enough to tell a file from its namesakes.
		name := path.Join(path.Base(path.Dir(file)), path.Base(file))
		if slices.Contains(names, name) {
			name = file
		}
		names = append(names, name)
	}
	list := strings.Join(names, ", ")
	if len(files) > most {
		list += fmt.Sprintf(" and %d more", len(files)-most)
	}
	return list
}
