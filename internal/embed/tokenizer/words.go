package tokenizer

import (
	"container/heap"
	"errors"
	"slices"
	"unicode/utf8"
)

// wordEncoder appends the ids of one word.
type wordEncoder struct {
	model
	vocabulary
}

func newWordEncoder(m model, tables Tables) (func([]int32, string) []int32, error) {
	e := wordEncoder{m, vocabulary{tables[tableText], tables[tableTokens], tables[tableMerges]}}
	switch {
	case m.ByteFallback:
		return nil, errUnsupported("option", "byte_fallback")
	case m.Type == "BPE" && m.Continuation+m.WordSuffix+m.UnknownToken != "":
		return nil, errors.New("only byte-level BPE tokenizers are supported")
	case m.Type == "BPE":
		return e.bytePairs, nil
	case m.Type == "Unigram":
		return e.unigram, nil
	case m.Type == "WordPiece":
		return e.wordPiece, nil
	}
	return nil, errUnsupported("model", m.Type)
}

// wordPiece takes the longest token again and again. A word that it cannot finish is unknown as a whole.
func (e wordEncoder) wordPiece(ids []int32, word string) []int32 {
	first, prefix := len(ids), ""
	for tooLong := utf8.RuneCountInString(word) > e.LongestWord; word != ""; prefix = e.Continuation {
		var id int32
		var size int
		for end := 1; end <= len(word) && !tooLong; end++ {
			if token := e.find(prefix + word[:end]); token.found {
				id, size = token.id, end
			} else if !token.begins {
				break
			}
		}
		if size == 0 {
			return append(ids[:first], e.find(e.UnknownToken).id)
		}
		ids, word = append(ids, id), word[size:]
	}
	return ids
}

// unigram finds the tokens whose scores add up highest.
func (e wordEncoder) unigram(ids []int32, word string) []int32 {
	const unknownPenalty = 10
	type path struct {
		score   float64
		start   int
		id      int32
		reached bool
	}
	best := make([]path, len(word)+1)
	for start, r := range word {
		offer := func(end int, id int32, score float64) {
			score += best[start].score
			if !best[end].reached || score > best[end].score {
				best[end] = path{score, start, id, true}
			}
		}
		next, known := start+utf8.RuneLen(r), false
		for end := next; end <= len(word); end++ {
			if token := e.find(word[start:end]); token.found {
				offer(end, token.id, token.score)
				known = known || end == next
			} else if !token.begins {
				break
			}
		}
		if !known {
			offer(next, e.UnknownID, e.LowestScore-unknownPenalty)
		}
	}
	first := len(ids)
	for end := len(word); end > 0; end = best[end].start {
		// A run of unknown characters is one token.
		if id := best[end].id; id != e.UnknownID || len(ids) == first || ids[len(ids)-1] != id {
			ids = append(ids, id)
		}
	}
	slices.Reverse(ids[first:])
	return ids
}

// bytePairs starts from single characters, and merges the neighbours of the lowest rank first.
func (e wordEncoder) bytePairs(ids []int32, word string) []int32 {
	if token := e.find(word); token.found && e.IgnoreMerges {
		return append(ids, token.id)
	}
	// A symbol that was merged into the one before it has a next of 0.
	type symbol struct {
		id             int32
		previous, next int
	}
	var symbols []symbol
	for _, r := range word {
		if token := e.find(string(r)); token.found {
			symbols = append(symbols, symbol{token.id, len(symbols) - 1, len(symbols) + 1})
		}
	}
	mergeAt := func(at int) (rank, id int32, found bool) {
		if at < 0 || symbols[at].next == 0 || symbols[at].next == len(symbols) {
			return 0, 0, false
		}
		return e.merge(symbols[at].id, symbols[symbols[at].next].id)
	}
	var queue mergeQueue
	offer := func(at int) {
		if rank, _, found := mergeAt(at); found {
			heap.Push(&queue, pairKey(rank, int32(at)))
		}
	}
	for at := range symbols {
		offer(at)
	}
	for len(queue) > 0 {
		key := heap.Pop(&queue).(uint64)
		at := int(uint32(key))
		rank, id, found := mergeAt(at)
		if !found || pairKey(rank, int32(at)) != key {
			continue
		}
		left, right := &symbols[at], &symbols[symbols[at].next]
		left.id, left.next, right.next = id, right.next, 0
		if left.next < len(symbols) {
			symbols[left.next].previous = at
		}
		offer(left.previous)
		offer(at)
	}
	for at := 0; at < len(symbols); at = symbols[at].next {
		ids = append(ids, symbols[at].id)
	}
	return ids
}

// mergeQueue is a heap of ranks, each with a position in its low half.
type mergeQueue []uint64

func (q mergeQueue) Len() int           { return len(q) }
func (q mergeQueue) Less(i, j int) bool { return q[i] < q[j] }
func (q mergeQueue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *mergeQueue) Push(key any)      { *q = append(*q, key.(uint64)) }

func (q *mergeQueue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
