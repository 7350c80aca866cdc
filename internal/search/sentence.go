package search

// sentence is a range of a query's words. A line of a log or of code counts as one.
type sentence struct {
	from, to int
	asks     bool
	// pasted is true for what looks like a machine's output or code, next to a person's words.
	pasted bool
}

func (q *question) endSentence(asks bool) {
	from := 0
	if len(q.sentences) > 0 {
		from = q.sentences[len(q.sentences)-1].to
	}
	for i := from; i < len(q.words); i++ {
		q.words[i].sentence = len(q.sentences)
	}
	if from < len(q.words) {
		q.sentences = append(q.sentences, sentence{from: from, to: len(q.words), asks: asks})
	}
}

// markPasted finds the sentences that have no grammar, or are full of numbers.
func (q *question) markPasted() {
	const fewestSentences = 4
	q.typedSentences = len(q.sentences)
	if len(q.sentences) < fewestSentences {
		return
	}
	for i, s := range q.sentences {
		grammar, numbers := 0, 0
		for _, w := range q.words[s.from:s.to] {
			if w.term < 0 || w.token.kind == tokenRun {
				grammar++
			} else if isDigit(w.text[0]) {
				numbers++
			}
		}
		q.sentences[i].pasted = !s.asks && (grammar == 0 || numbers > 2*grammar)
		if q.sentences[i].pasted {
			q.typedSentences--
		}
	}
}

// sentencesLike counts the sentences among which one has to stand out: a typed one is not lost in a paste.
func (q *question) sentencesLike(s sentence) int {
	if s.pasted {
		return len(q.sentences)
	}
	return q.typedSentences
}

// weighProbes gives each term the weight of its best use, and more if the person repeats it.
func (q *question) weighProbes() {
	const mostRepeats = 3
	uses := make([]int, len(q.terms))
	for _, p := range q.probes {
		weight := p.weight
		if q.sentences[q.words[p.from].sentence].pasted {
			weight *= pastedWeight
		} else {
			uses[p.term]++
		}
		t := &q.terms[p.term]
		t.weight, t.real = max(t.weight, weight), t.real || p.degree == 1
	}
	for i := range q.terms {
		q.terms[i].weight *= 1 + repeatWeight*float64(min(max(uses[i]-1, 0), mostRepeats))
	}
}
