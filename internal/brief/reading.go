package brief

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"bowhead/internal/episode"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/recall"
	"bowhead/internal/search"
	"bowhead/internal/sessions"
	"bowhead/internal/store"
)

const (
	// A read is looked up by its first lines, and among the turns that wrote most of them.
	readLines, readWriters = 600, 12
	// readCards is how many episodes reads may put in view. An agent reads dozens of files.
	readCards   = 2
	citingNotes = 2
	// A task is known by the opening bytes of the user's latest turns.
	taskTurns, taskBytes = 3, 600
)

// How likely an earlier session is to matter to whoever reads its lines, in log-odds. The weights
// were fitted to whether the reader went on to edit at those lines; docs/episodes.md has the method.
const (
	readBar = 2.45
	// perLine is for the logarithm of the lines that it wrote, and perShare for their share of the read.
	perLine, perShare = 0.7, 2.3
	// perLikeness is for the likeness of its request to the task at hand, up to mostLikeness.
	perLikeness, mostLikeness = 4, 0.25
	// perAge is for the logarithm of the hours since.
	perAge = -0.15
	// elsewhere is for a session that wrote the lines in another file: they were moved, or are an idiom.
	elsewhere = -1.0
	// readCorrected is for an episode in which the user objected or laid down a rule, which the code
	// cannot tell, if it wrote correctedShare of the read.
	readCorrected, correctedShare = 0.6, 0.3
	// perAge stops at oldestHours: why lines are so matters for as long as they stand.
	oldestHours = 14 * 24
)

// author is an earlier session that wrote some of the lines being read.
type author struct {
	// turn is the one that wrote most of them.
	turn    sessions.Writer
	lines   map[int]bool
	changed bool
	odds    float64
}

// whyWritten returns the card of the episode that wrote the lines being read, if it is likely to matter.
func whyWritten(tx *gate.Tx, v *view, read episode.Call) (*card, error) {
	if v.reads >= readCards {
		return nil, nil
	}
	lines := read.Lines[:min(len(read.Lines), readLines)]
	writers, err := sessions.Writers(tx, lines, readWriters)
	if len(writers) == 0 || err != nil {
		return nil, err
	}
	inView, err := cardsInView(tx, v)
	if err != nil {
		return nil, err
	}
	authors := slices.DeleteFunc(authorsOf(tx, writers, read.Path, len(lines)), func(a *author) bool {
		known := slices.ContainsFunc(inView, func(turn *memory.Memory) bool { return turn.Session == a.turn.Session })
		hopeless := a.odds+perLikeness*mostLikeness+readCorrected < readBar
		return hopeless || len(a.lines) < 2 || known || v.below(a.turn.Session) > 0
	})
	if len(authors) == 0 {
		return nil, nil
	}
	if err := rankForTask(tx, authors); err != nil {
		return nil, err
	}
	for _, a := range authors {
		mayDo := a.odds+readCorrected >= readBar && float64(len(a.lines)) >= correctedShare*float64(len(lines))
		if a.odds < readBar && !mayDo {
			continue
		}
		var written []memory.Clue
		for _, line := range a.turn.Lines {
			written = append(written, lines[line])
		}
		focus := episode.Focus{NoFiles: true, File: read.Path, Names: episode.NamesIn(read.Text, written)}
		c, err := cardAround(tx, v, a.turn.Memory, focus, memory.ReasonWrote)
		if err != nil || c != nil && (a.odds >= readBar || c.Wording().Corrected) {
			return c, err
		}
	}
	return nil, nil
}

// authorsOf groups writers by session. A line that several wrote is shared among them.
func authorsOf(tx *gate.Tx, writers []sessions.Writer, file string, read int) []*author {
	var authors []*author
	claims := map[int]float64{}
	for _, w := range writers {
		i := slices.IndexFunc(authors, func(a *author) bool { return a.turn.Session == w.Session })
		if i < 0 {
			i, authors = len(authors), append(authors, &author{turn: w, lines: map[int]bool{}})
		}
		a := authors[i]
		a.changed = a.changed || w.Changed(file)
		if len(w.Lines) > len(a.turn.Lines) {
			a.turn = w
		}
		for _, line := range w.Lines {
			if !a.lines[line] {
				a.lines[line] = true
				claims[line]++
			}
		}
	}
	for _, a := range authors {
		var own float64
		for line := range a.lines {
			own += 1 / claims[line]
		}
		a.odds = perLine*math.Log1p(own) + perShare*own/float64(read) + perAge*math.Log1p(min(max(tx.Now().Sub(a.turn.CreatedAt).Hours(), 0), oldestHours))
		if !a.changed {
			a.odds += elsewhere
		}
	}
	return authors
}

// rankForTask raises the odds of the authors whose request is like the task at hand, and puts the likeliest first.
func rankForTask(tx *gate.Tx, authors []*author) error {
	said, err := tx.UserTurns(taskTurns)
	var openings []string
	for _, turn := range said {
		openings = append(openings, memory.Cut(turn.Content, taskBytes))
	}
	task := specificWords(strings.Join(openings, "\n"))
	for _, a := range authors {
		a.odds += perLikeness * min(likeness(task, memory.Cut(a.turn.Content, taskBytes)), mostLikeness)
	}
	slices.SortStableFunc(authors, func(a, b *author) int { return cmp.Compare(b.odds, a.odds) })
	return err
}

// likeness is the cosine of some words and a text's, damped where either has few.
func likeness(words []search.Word, text string) float64 {
	const damping = 2
	var shared float64
	vocabulary := search.VocabularyOf(text)
	for _, w := range words {
		shared += vocabulary.Holds(w)
	}
	return shared / math.Sqrt(float64((len(words)+damping)*(len(specificWords(text))+damping)))
}

// citing returns the notes that cite a file and are not in view, and notes them on the record.
func citing(tx *gate.Tx, v *view, file string, record *memory.Record) ([]recall.Entry, error) {
	filter := tx.ActiveNotes()
	filter.Flagged, filter.Containing, filter.Order, filter.Limit = true, []string{path.Base(file)}, store.MostImportantFirst, hitCandidates
	notes, err := tx.List(filter)
	if err != nil {
		return nil, err
	}
	notes = slices.DeleteFunc(notes, func(m *memory.Memory) bool {
		return v.sees(m) || m.Scope != tx.Project().ID || !slices.ContainsFunc(m.Files, func(f memory.File) bool { return f.Path == file })
	})
	var chosen []*memory.Memory
	for _, m := range notes {
		noise, err := recall.IsNoise(tx, record.Kind, m.ID, memory.Score{})
		if err != nil {
			return nil, err
		}
		if !noise && len(chosen) < citingNotes {
			chosen, record.Hits = append(chosen, m), append(record.Hits, memory.RecordedHit{ID: m.ID, Reason: memory.ReasonCites})
		}
	}
	entries, err := recall.EntriesOf(tx, chosen)
	return entries.Entries, err
}
