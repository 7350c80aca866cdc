package rpc

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"bowhead/internal/capture"
	"bowhead/internal/engine"
	"bowhead/internal/memory"
)

// numberedSession is one that a plugin of protocol 1 captures by DSH's numbers. Its prompts are a minute apart.
type numberedSession struct {
	*client
	texts   []string
	history capture.History
}

func (s *numberedSession) send(method string, params any) {
	s.t.Helper()
	encoded, _ := json.Marshal(params)
	s.expect(method, string(encoded), `"result"`)
}

func (s *numberedSession) now() time.Time {
	return time.Date(2026, 3, 1, 9, len(s.texts), 0, 0, time.UTC)
}

// log adds a prompt to DSH's log alone.
func (s *numberedSession) log(number int64, text string) {
	s.texts = append(s.texts, text)
	s.history.Marks = append(s.history.Marks, capture.Mark{Number: number, Position: s.now().UnixMilli(), At: s.now(), Speaker: "user"})
}

func (s *numberedSession) say(number int64, text string) {
	s.log(number, text)
	s.send("capture", engine.CaptureRequest{Turns: []engine.CapturedTurn{{Position: number, Speaker: "user", Text: text, At: s.now()}}})
}

func (s *numberedSession) sayWhileOff(number int64, text string) {
	s.send("switch", engine.SwitchRequest{})
	s.say(number, text)
	s.send("switch", engine.SwitchRequest{On: true})
	s.history.SwitchedAt = s.now().Add(time.Second)
}

// upgradeDSH numbers the log anew, in steps of this size.
func (s *numberedSession) upgradeDSH(step int64) {
	for i := range s.history.Marks {
		s.history.Marks[i].Number = step * int64(i+1)
	}
}

func (s *numberedSession) stored() []engine.Entry {
	page, err := s.engine.List(s.t.Context(), engine.Caller{Writer: memory.WriterUser},
		engine.ListRequest{AllProjects: true, Levels: []memory.Level{memory.LevelTurn}})
	if err != nil {
		s.t.Fatal(err)
	}
	slices.SortFunc(page.Entries.Entries, func(a, b engine.Entry) int { return a.CreatedAt.Compare(b.CreatedAt) })
	return page.Entries.Entries
}

func (s *numberedSession) erase(text string) {
	stored := s.stored()
	id := stored[slices.IndexFunc(stored, func(e engine.Entry) bool { return e.Content == text })].ID
	if _, err := s.engine.Erase(s.t.Context(), engine.Caller{Writer: memory.WriterUser}, engine.EraseRequest{IDs: []string{id}}); err != nil {
		s.t.Fatal(err)
	}
}

// replay sends the log by time, a turn to a request, as a long session's would go.
func (s *numberedSession) replay() {
	history := &s.history
	for i, mark := range s.history.Marks {
		turn := engine.CapturedTurn{Position: mark.Position, Speaker: mark.Speaker, Text: s.texts[i], At: mark.At}
		s.send("capture", engine.CaptureRequest{Turns: []engine.CapturedTurn{turn}, History: history})
		history = nil
	}
}

func TestANumberedSessionGoesOverToTimes(t *testing.T) {
	for name, c := range map[string]struct {
		past func(*numberedSession)
		want string
	}{
		"DSH was not upgraded": {func(s *numberedSession) {
			s.say(200, "erased")
			s.erase("erased")
			s.sayWhileOff(300, "off")
			s.log(400, "unsent")
		}, "first unsent"},
		"the old mark hid what followed": {func(s *numberedSession) {
			s.upgradeDSH(10)
			s.say(20, "missed")
		}, "first missed"},
		"the new numbers have since passed the old mark": {func(s *numberedSession) {
			s.say(110, "erased")
			s.erase("erased")
			s.upgradeDSH(10)
			s.say(30, "missed")
			s.say(120, "caught")
		}, "first missed caught"},
		"the numbers rose": {func(s *numberedSession) {
			s.say(110, "second")
			s.upgradeDSH(500)
		}, "first second"},
		"memory was off before the upgrade": {func(s *numberedSession) {
			s.sayWhileOff(200, "off")
			s.upgradeDSH(10)
			s.say(30, "missed")
		}, "first missed"},
		"memory was switched from the page, so the log has no date": {func(s *numberedSession) {
			s.sayWhileOff(200, "off")
			s.history.SwitchedAt = time.Time{}
			s.upgradeDSH(10)
		}, "first"},
		"all was erased": {func(s *numberedSession) {
			s.erase("first")
			s.upgradeDSH(500)
		}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			s := &numberedSession{client: connect(t, `{"protocol": 1}`)}
			s.say(100, "first")
			c.past(s)
			s.replay()
			s.log(5000, "new")
			s.replay()
			var texts []string
			for _, entry := range s.stored() {
				texts = append(texts, entry.Content)
			}
			if want := strings.Fields(c.want + " new"); !slices.Equal(texts, want) {
				t.Errorf("stored %q, want %q", texts, want)
			}
		})
	}
}
