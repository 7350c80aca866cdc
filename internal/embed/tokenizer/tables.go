package tokenizer

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"sort"
	"strings"
)

// Tables is a compiled tokenizer, by the name of each table.
type Tables map[string][]byte

const (
	tableRules = "tokenizer.rules"
	// tableText holds the tokens in order, and tableTokens the start, end, id and score of each.
	tableText   = "tokenizer.text"
	tableTokens = "tokenizer.tokens"
	tokenSize   = 4 + 4 + 4 + 8
	// tableMerges holds the pair of ids, the rank and the result of each merge, in the order of the pairs.
	tableMerges = "tokenizer.merges"
	mergeSize   = 8 + 4 + 4
)

// Compile reads a tokenizer.json.
func Compile(file []byte) (Tables, error) {
	var parsed struct {
		rules
		Model struct {
			model
			Vocab  json.RawMessage `json:"vocab"`
			Merges []pair          `json:"merges"`
		} `json:"model"`
	}
	if err := json.Unmarshal(file, &parsed); err != nil {
		return nil, err
	}
	r := parsed.rules
	r.Model = parsed.Model.model
	ids, scores, err := readVocabulary(parsed.Model.Vocab, r.Model.Type == "Unigram")
	if err != nil {
		return nil, err
	}
	var text, tokens []byte
	for _, token := range slices.Sorted(maps.Keys(ids)) {
		tokens = appendInts(tokens, int32(len(text)), int32(len(text)+len(token)), ids[token])
		tokens = binary.LittleEndian.AppendUint64(tokens, math.Float64bits(scores[token]))
		text = append(text, token...)
		r.Model.LowestScore = min(r.Model.LowestScore, scores[token])
	}
	tables := Tables{tableText: text, tableTokens: tokens}
	tables[tableMerges], err = compileMerges(parsed.Model.Merges, ids)
	if err != nil {
		return nil, err
	}
	tables[tableRules], err = json.Marshal(r)
	return tables, err
}

func readVocabulary(raw json.RawMessage, scored bool) (ids map[string]int32, scores map[string]float64, err error) {
	if !scored {
		err = json.Unmarshal(raw, &ids)
		return ids, nil, err
	}
	var entries [][2]any
	err = json.Unmarshal(raw, &entries)
	ids, scores = make(map[string]int32, len(entries)), make(map[string]float64, len(entries))
	for id, entry := range entries {
		token, isText := entry[0].(string)
		score, isNumber := entry[1].(float64)
		if !isText || !isNumber {
			return nil, nil, fmt.Errorf("entry %d of the vocabulary is not a token with a score", id)
		}
		ids[token], scores[token] = int32(id), score
	}
	return ids, scores, err
}

// pair is a merge, which older files write as one string.
type pair [2]string

func (p *pair) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, (*[2]string)(p))
	}
	err := json.Unmarshal(data, &p[0])
	p[0], p[1], _ = strings.Cut(p[0], " ")
	return err
}

func pairKey(left, right int32) uint64 { return uint64(uint32(left))<<32 | uint64(uint32(right)) }

func compileMerges(pairs []pair, ids map[string]int32) ([]byte, error) {
	type entry struct {
		key      uint64
		rank, id int32
	}
	entries := make([]entry, len(pairs))
	for rank, p := range pairs {
		left, hasLeft := ids[p[0]]
		right, hasRight := ids[p[1]]
		merged, hasMerged := ids[p[0]+p[1]]
		if !hasLeft || !hasRight || !hasMerged {
			return nil, fmt.Errorf("merge %d has a token that is not in the vocabulary", rank)
		}
		entries[rank] = entry{pairKey(left, right), int32(rank), merged}
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.key, b.key) })
	table := make([]byte, 0, mergeSize*len(entries))
	for _, e := range entries {
		table = appendInts(binary.LittleEndian.AppendUint64(table, e.key), e.rank, e.id)
	}
	return table, nil
}

func appendInts(table []byte, values ...int32) []byte {
	for _, value := range values {
		table = binary.LittleEndian.AppendUint32(table, uint32(value))
	}
	return table
}

func intAt(table []byte, at int) int32 { return int32(binary.LittleEndian.Uint32(table[at:])) }

type vocabulary struct{ text, tokens, merges []byte }

type lookup struct {
	id    int32
	score float64
	// found is true for a token, and begins for the start of one too.
	found, begins bool
}

func (v vocabulary) token(i int) []byte {
	return v.text[intAt(v.tokens, i*tokenSize):intAt(v.tokens, i*tokenSize+4)]
}

func (v vocabulary) find(text string) lookup {
	count := len(v.tokens) / tokenSize
	i := sort.Search(count, func(i int) bool { return string(v.token(i)) >= text })
	if i == count {
		return lookup{}
	}
	token, entry := v.token(i), v.tokens[i*tokenSize:]
	begins := len(token) >= len(text) && string(token[:len(text)]) == text
	return lookup{intAt(entry, 8), math.Float64frombits(binary.LittleEndian.Uint64(entry[12:])), begins && len(token) == len(text), begins}
}

func (v vocabulary) merge(left, right int32) (rank, id int32, found bool) {
	key := pairKey(left, right)
	i, found := sort.Find(len(v.merges)/mergeSize, func(i int) int {
		return cmp.Compare(key, binary.LittleEndian.Uint64(v.merges[i*mergeSize:]))
	})
	if !found {
		return 0, 0, false
	}
	return intAt(v.merges, i*mergeSize+8), intAt(v.merges, i*mergeSize+12), true
}
