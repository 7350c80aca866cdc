package engine

import (
	"strings"

	"bowhead/internal/embed"
	"bowhead/internal/memory"
	"bowhead/internal/statement"
)

// sameMeaning is the default model's cosine from which two notes with different figures are a
// possible conflict. It was chosen on testdata/figures.txt; no other model has been measured.
const sameMeaning = 0.89

// reworded returns the current notes that say what note says in other words, with another figure.
// Meaning only ever links notes as a possible conflict: it neither merges nor replaces.
func (g *gate) reworded(note *memory.Memory) ([]string, error) {
	if !statement.GivesFigure(note.Content) {
		return nil, nil
	}
	if m := g.readyModel(); m == nil || !strings.HasPrefix(m.ID(), embed.Default+"@") {
		return nil, nil
	}
	own := g.embeddingOf(note)
	matches, err := g.activeAlike(g.scopes(), note, own, 2*maxConflicts)
	var ids []string
	for _, m := range matches {
		if m.score.Meaning > 0 && statement.OtherFigure(m.Content, note.Content) && own.cosine(g.embeddingOf(m.Memory)) >= sameMeaning {
			ids = append(ids, m.ID)
		}
	}
	return ids, err
}

func (e embedding) cosine(other embedding) (sum float32) {
	if e.model != other.model || len(e.vector) != len(other.vector) {
		return 0
	}
	for d, x := range e.vector {
		sum += x * other.vector[d]
	}
	return sum
}
