package notebook

import (
	"strings"

	"bowhead/internal/embed"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/recall"
	"bowhead/internal/statement"
)

// sameMeaning is the default model's cosine from which two notes with different figures are a
// possible conflict. It was chosen on testdata/figures.txt; no other model has been measured.
const sameMeaning = 0.89

// rewordingsOf returns the current notes that say what note says in other words, with another figure.
// Meaning only ever links notes as a possible conflict: it neither merges nor replaces.
func rewordingsOf(tx *gate.Tx, note *memory.Memory) ([]string, error) {
	if !statement.GivesFigure(note.Content) {
		return nil, nil
	}
	if !strings.HasPrefix(tx.ModelID(), embed.Default+"@") {
		return nil, nil
	}
	own := tx.EmbedMemory(note)
	matches, err := recall.SimilarNotes(tx, tx.Scopes(), note, own, 2*maxConflicts)
	var ids []string
	for _, m := range matches {
		if m.Score.Meaning > 0 && statement.OtherFigure(m.Content, note.Content) && own.Cosine(tx.EmbedMemory(m.Memory)) >= sameMeaning {
			ids = append(ids, m.ID)
		}
	}
	return ids, err
}
