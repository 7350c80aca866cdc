package dream

import (
	"cmp"
	"encoding/json"
	"errors"
	"strconv"
	"strings"
)

// The ways in which a whole reply is useless.
var (
	ErrEmpty     = errors.New("the model's reply was empty")
	ErrMalformed = errors.New("the model's reply was not the JSON asked for")
	ErrTruncated = errors.New("the model's reply was cut off")
)

const (
	// maxReply is far beyond what any prompt's MaxTokens allows.
	maxReply     = 256 << 10
	maxProposals = 24
)

// None is the index of a turn or a note that a reply left out or garbled.
const None = -1

// Action is what a proposal does.
type Action string

// The actions. Selection and reflection add notes and cards. A comparison settles or separates.
const (
	Add      Action = "add"
	Merge    Action = "merge"
	Settle   Action = "settle"
	Separate Action = "separate"
	Close    Action = "close"
	Card     Action = "card"
)

// Proposal is one thing that a model wants done. Any part of it may be wrong.
type Proposal struct {
	// Action is empty if the model made one up.
	Action  Action
	Content string
	Level   string
	Quotes  []string
	// Handover goes with a card, whose text is Content.
	Handover string
	// Subject is the index of a card's episode, or of the pair that a comparison judges.
	Subject int
	// Turn and Notes are indexes into the prompt's. To settle, Notes are the one to keep and the one to drop.
	Turn  int
	Notes []int
}

// ParseNotes reads the reply to a selection or a reflection.
func ParseNotes(reply string) ([]Proposal, error) {
	items, err := itemsOf(reply, "content", "notes", "lessons", "memories")
	if err != nil {
		return nil, err
	}
	var proposals []Proposal
	for _, item := range items {
		proposals = append(proposals, Proposal{
			Action: Add, Content: item.text("content", "note", "lesson", "text"),
			Level: strings.ToLower(item.text("level")), Quotes: item.texts("quotes", "quote"), Turn: item.turn(),
		})
	}
	// Cards are optional, so a reply without a list of them is whole.
	cards, _ := itemsOf(reply, "card", "cards")
	for _, item := range cards {
		if item.first("card", "handover") != nil && len(proposals) < maxProposals {
			proposals = append(proposals, Proposal{
				Action: Card, Content: item.text("card"), Handover: item.text("handover"), Subject: item.index("e", "episode", "id"),
			})
		}
	}
	return proposals, err
}

// ParseComparison reads the reply to a comparison. It leaves out the pairs that the model was unsure of.
func ParseComparison(reply string) ([]Proposal, error) {
	items, err := itemsOf(reply, "verdict", "verdicts")
	var proposals []Proposal
	for _, item := range items {
		switch pair := item.index("p", "pair", "id"); strings.ToLower(item.text("verdict")) {
		case "replaces":
			proposals = append(proposals, Proposal{Action: Settle, Subject: pair})
		case "both", "both hold":
			proposals = append(proposals, Proposal{Action: Separate, Subject: pair})
		}
	}
	return proposals, err
}

// ParseActions reads the reply to a round of a dream.
func ParseActions(reply string) ([]Proposal, error) {
	items, err := itemsOf(reply, "action", "actions")
	var proposals []Proposal
	for _, item := range items {
		p := Proposal{Content: item.text("content"), Turn: item.turn()}
		switch action := Action(strings.ToLower(item.text("action", "type"))); action {
		case Merge, Separate, Close:
			p.Action, p.Notes = action, item.indexes("n", "notes", "note", "ids", "id")
		case Settle:
			p.Action, p.Notes = action, append(item.indexes("n", "keep"), item.indexes("n", "drop")...)
		}
		proposals = append(proposals, p)
	}
	return proposals, err
}

// itemsOf finds the list in a reply, past thinking, prose and code fences. It repairs nothing:
// the complete half of a broken reply may not mean what the whole would have.
func itemsOf(reply, itemKey string, listKeys ...string) ([]item, error) {
	if len(reply) > maxReply {
		return nil, ErrMalformed
	}
	if strings.HasPrefix(strings.TrimSpace(reply), "<think>") {
		var finished bool
		if _, reply, finished = strings.Cut(reply, "</think>"); !finished {
			return nil, ErrTruncated
		}
	}
	if strings.TrimSpace(reply) == "" {
		return nil, ErrEmpty
	}
	start := startOfJSON(reply)
	if start < 0 {
		return nil, ErrMalformed
	}
	var value any
	if err := json.NewDecoder(strings.NewReader(reply[start:])).Decode(&value); err != nil {
		return nil, ErrMalformed
	}
	if object, isObject := value.(map[string]any); isObject {
		switch top := lowerKeys(object); {
		case len(top) == 0:
			return nil, nil
		case top[itemKey] != nil:
			return []item{top}, nil
		default:
			value = top.first(listKeys...)
		}
	}
	list, isList := value.([]any)
	if !isList {
		return nil, ErrMalformed
	}
	var items []item
	for _, element := range list[:min(len(list), maxProposals)] {
		object, _ := element.(map[string]any)
		items = append(items, lowerKeys(object))
	}
	return items, nil
}

// startOfJSON skips brackets that are only prose, such as "[t1]".
func startOfJSON(text string) int {
	for at, r := range text {
		if r != '{' && r != '[' {
			continue
		}
		rest := strings.TrimLeft(text[at+1:], " \t\r\n")
		if rest != "" && (r == '{' && strings.ContainsRune(`"}`, rune(rest[0])) || r == '[' && strings.ContainsRune("{]", rune(rest[0]))) {
			return at
		}
	}
	return -1
}

type item map[string]any

func lowerKeys(object map[string]any) item {
	lowered := item{}
	for key, value := range object {
		if lower := strings.ToLower(key); lower == key || object[lower] == nil {
			lowered[lower] = value
		}
	}
	return lowered
}

func (it item) first(keys ...string) any {
	for _, key := range keys {
		if it[key] != nil {
			return it[key]
		}
	}
	return nil
}

func (it item) text(keys ...string) string {
	text, _ := it.first(keys...).(string)
	return strings.TrimSpace(text)
}

// texts reads a list of texts, or one.
func (it item) texts(keys ...string) []string {
	values, isList := it.first(keys...).([]any)
	if !isList {
		values = []any{it.first(keys...)}
	}
	var texts []string
	for _, value := range values {
		if text, isText := value.(string); isText {
			texts = append(texts, text)
		}
	}
	return texts
}

func (it item) turn() int { return it.index("t", "turn", "turn_id", "turns") }

func (it item) index(prefix string, keys ...string) int {
	if indexes := it.indexes(prefix, keys...); len(indexes) > 0 {
		return indexes[0]
	}
	return None
}

// indexes reads "n2", 2, "2", ["n1", "n2"] and "n1, n2".
func (it item) indexes(prefix string, keys ...string) []int {
	var ids []string
	values, isList := it.first(keys...).([]any)
	if !isList {
		values = []any{it.first(keys...)}
	}
	for _, value := range values {
		switch value := value.(type) {
		case string:
			ids = append(ids, strings.Split(cmp.Or(value, "?"), ",")...)
		case float64:
			ids = append(ids, strconv.FormatFloat(value, 'g', -1, 64))
		}
	}
	var indexes []int
	for _, id := range ids {
		number, err := strconv.Atoi(strings.TrimPrefix(strings.ToLower(strings.TrimSpace(id)), prefix))
		if err != nil || number < 1 {
			number = None + 1
		}
		indexes = append(indexes, number-1)
	}
	return indexes
}
