package engine

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"bowhead/internal/memory"
	"bowhead/internal/memory/memorytest"
	"bowhead/internal/settings"
)

// bringInEachField imports one note for each string of a memory, with text in that string, and returns their paths.
func (k *kit) bringInEachField(text string, kinds ...memory.TextKind) (paths []string) {
	k.t.Helper()
	var batch []memory.Portable
	for i, path := range memorytest.Paths() {
		m := memorytest.With(path, text)
		if !slices.ContainsFunc(m.Texts(), func(t memory.Text) bool { return slices.Contains(kinds, t.Kind) && slices.Contains(t.Values(), text) }) {
			continue
		}
		m.ID += fmt.Sprint("-", i)
		m.Key += fmt.Sprint(" ", i)
		batch, paths = append(batch, memory.Portable{Memory: *m}), append(paths, path)
	}
	for i, arrival := range do(k, k.Import, k.user, ImportRequest{Memories: batch}).Arrivals {
		if arrival.Outcome != memory.OutcomeImported {
			k.t.Fatalf("the note for %s was %s", paths[i], arrival.Outcome)
		}
	}
	return paths
}

func TestImportStoresNoSecretInAnyField(t *testing.T) {
	const body = "16c7e42f292c6912e7710c838347ae178b4a"
	k := newKit(t)
	k.bringInEachField("ghp_"+body, memory.Prose, memory.Where, memory.Name, memory.Reference)
	wantNotIn(t, strings.Join(k.exported(k.user), "\n"), body)
	k.wantNowhere(body)
}

func TestRescanReachesEveryField(t *testing.T) {
	k := newKit(t)
	paths := k.bringInEachField("zorblatt4471", memory.Prose, memory.Where, memory.Name)
	k.configure(func(s *settings.Settings) { s.RedactPatterns = []string{`zorb[a-z]+\d+`} })
	if done := do(k, k.Rescan, k.user, RescanRequest{}); done.Count != len(paths) {
		t.Errorf("redacted %d notes, of one each for %q", done.Count, paths)
	}
	k.wantNowhere("zorblatt")
	k.wantIntact()
}

func TestEraseMatchesEveryField(t *testing.T) {
	const text = "zorblatt-4471-zorblatt"
	k := newKit(t)
	paths := k.bringInEachField(text, memory.Prose, memory.Where, memory.Name)
	if done := do(k, k.Erase, k.user, EraseRequest{Matching: text}); done.Count != len(paths) {
		t.Errorf("erased %d notes, of one each for %q", done.Count, paths)
	}
	k.wantNowhere("zorblatt")
}

func TestEraseTakesNoMemoryForAWordInItsOriginOrSession(t *testing.T) {
	k := newKit(t)
	k.bring(k.user, `{"content":"Tiles are square.","origin":"claude","session":"07face12"}`)
	for _, word := range []string{"claude", "face"} {
		if planned := do(k, k.Erase, k.user, EraseRequest{Matching: word, DryRun: true}); planned.Count != 0 {
			t.Errorf("%q would erase %v", word, planned.Entries)
		}
	}
}

func TestSessionsWhoseNamesHoldSecretsStayWholeAndApart(t *testing.T) {
	k := newKit(t)
	k.say("zorblatt1", "Said in a host.")
	k.configure(func(s *settings.Settings) { s.RedactPatterns = []string{`zorb[a-z]+\d+`} })
	lines := []string{
		`{"level":"turn","content":"One.","session":"zorblatt2"}`,
		`{"level":"turn","content":"Two.","session":"zorblatt2"}`,
		`{"level":"turn","content":"Three.","session":"zorblatt3"}`,
	}
	k.bring(k.user, lines...)
	wantTexts(t, k.bring(k.user, lines...), "present", "present", "present")
	do(k, k.Rescan, k.user, RescanRequest{})
	sessionOf := map[string]string{}
	for _, line := range k.exported(k.user) {
		var m memory.Memory
		must(t, json.Unmarshal([]byte(line), &m))
		sessionOf[m.Content] = m.Session
	}
	if sessionOf["Said in a host."] != "zorblatt1" || sessionOf["One."] != sessionOf["Two."] || sessionOf["One."] == sessionOf["Three."] {
		t.Errorf("the sessions are %v", sessionOf)
	}
	k.wantNowhere("zorblatt2", "zorblatt3")
}
