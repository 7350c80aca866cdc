package eval

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"bowhead/internal/memory"
)

const (
	dialogue = `{"id": "1", "content": "Ada: The kiln is lit.", "session": "s"}
{"id": "2", "content": "Ben: Good.", "session": "s"}
`
	question = `{"query": "Is the kiln lit?", "evidence": ["1"], "category": "easy"}` + "\n"
)

func writeCorpus(t *testing.T, dir, memories, questions string) string {
	t.Helper()
	if err := errors.Join(
		os.MkdirAll(dir, 0o700),
		os.WriteFile(filepath.Join(dir, memoriesFile), []byte(memories), 0o600),
		os.WriteFile(filepath.Join(dir, questionsFile), []byte(questions), 0o600),
	); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestCorporaAreReadHoweverTheyWereSaved(t *testing.T) {
	dir := t.TempDir()
	windows := func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n\r\n") }
	writeCorpus(t, filepath.Join(dir, "pottery-1"), dialogue, question)
	writeCorpus(t, filepath.Join(dir, "pottery-2"), windows(dialogue), windows(question))
	corpora, err := Read(dir)
	if err != nil || len(corpora) != 2 {
		t.Fatal(corpora, err)
	}
	a, b := corpora[0], corpora[1]
	if a.Set() != "pottery" || b.Set() != "pottery" || !reflect.DeepEqual(a.Memories, b.Memories) || !reflect.DeepEqual(a.Questions, b.Questions) {
		t.Errorf("%+v differs from %+v", a, b)
	}
}

func TestTurnsAndSpeakersAreRecognised(t *testing.T) {
	for memories, want := range map[string]Line{
		dialogue: {Level: memory.LevelTurn, Speaker: "Ada"},
		strings.ReplaceAll(dialogue, "Ben", "Ada"):                {Level: memory.LevelTurn},
		strings.ReplaceAll(dialogue, "Ben:", "Very"):              {Level: memory.LevelTurn},
		strings.Replace(dialogue, `"s"`, `"other"`, 1):            {},
		strings.Replace(dialogue, `"s"`, `"s","level":"fact"`, 1): {Level: memory.LevelFact},
	} {
		corpora, err := Read(writeCorpus(t, t.TempDir(), memories, question))
		if err != nil {
			t.Fatal(err)
		}
		if got := corpora[0].Memories[0]; got.Level != want.Level || got.Speaker != want.Speaker {
			t.Errorf("%s gives %+v", memories, got)
		}
	}
}

func TestAFaultyCorpusIsRefusedWithItsPlace(t *testing.T) {
	for want, dir := range map[string]string{
		"has no corpus":            t.TempDir(),
		"give a folder":            filepath.Join(t.TempDir(), "absent"),
		"questions.jsonl is empty": writeCorpus(t, t.TempDir(), dialogue, "\n"),
		"line 3 repeats":           writeCorpus(t, t.TempDir(), dialogue+dialogue, question),
		"line 3 cannot be read":    writeCorpus(t, t.TempDir(), dialogue+"{", question),
		"line 1 needs a \"query\"": writeCorpus(t, t.TempDir(), dialogue, `{"query": "x"}`),
		"line 2 has evidence":      writeCorpus(t, t.TempDir(), dialogue, question+`{"query": "x", "evidence": ["9"]}`),
	} {
		if _, err := Read(dir); !errors.Is(err, memory.Invalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestRecallIsTheMeanShareOfEvidence(t *testing.T) {
	var r Report
	r.Add("s", Question{Evidence: []string{"a", "f", "k", "z", "a"}, Category: "hard"}, strings.Fields("a b c d e f g h i j k"))
	r.Add("s", Question{Evidence: []string{"a"}}, []string{"a"})
	if want := []Score{{"s", "", 2, 62.5, 75}, {"s", "hard", 1, 25, 50}}; !reflect.DeepEqual(r.Scores, want) {
		t.Errorf("got %+v", r.Scores)
	}
}
