package dream

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"
)

func TestNotesAreFoundInTheFormsThatModelsUse(t *testing.T) {
	const note = `{"turn":"t2","content":"x","level":"fact"}`
	for _, reply := range []string{
		`{"notes":[` + note + `]}`,
		"\ufeff```json\r\n{\"notes\":[" + note + "]}\r\n```",
		`Turn [t2] says it: {"notes":[` + note + `]} Hope that helps! {"notes":[]}`,
		`<think>maybe {"notes":[]}</think> [` + note + `]`,
		note,
		`{"Lessons":[{"Turn_ID":2,"Lesson":" x ","Level":"FACT"}]}`,
		`{"notes":[{"turns":["T2","t3"],"text":"x","level":"fact","pinned":true}]}`,
	} {
		got, err := ParseNotes(reply)
		if err != nil || outline(got) != "{add x fact 1 []}" {
			t.Errorf("%s: got %v, %v", reply, got, err)
		}
	}
}

func TestAUselessReplyGivesNothing(t *testing.T) {
	for reply, want := range map[string]error{
		`{}`:                  nil,
		`{"notes":[]}`:        nil,
		" \n":                 ErrEmpty,
		"<think>hm</think>":   ErrEmpty,
		`<think>{"notes":[]}`: ErrTruncated,
		"Nothing to keep.":    ErrMalformed,
		`{"notes":"none"}`:    ErrMalformed,
		`{"notes":[{"turn":"t1","content":"whole"},{"turn":"t2","content":"ha`: ErrMalformed,
		Selection([]Turn{{ID: "t1", Speaker: "user", Text: "echoed"}}).Prompt:  ErrMalformed,
		`{"notes":` + strings.Repeat("[", 50_000):                              ErrMalformed,
		`{"notes":[]}` + strings.Repeat(" ", maxReply):                         ErrMalformed,
	} {
		if got, err := ParseNotes(reply); len(got) > 0 || !errors.Is(err, want) {
			t.Errorf("%.80s: got %v, %v; want %v", reply, got, err, want)
		}
	}
}

func TestActions(t *testing.T) {
	got, err := ParseActions(`{"actions":[{"action":"MERGE","notes":"n1, n3","content":"x"},{"action":"settle","drop":"n1","keep":2,"turn":"t4"},
		{"action":"close","note":"n0","turn":1e99},{"action":"erase","notes":["n1"]},{"action":"add","content":"y"},7]}`)
	if want := "{merge x  -1 [0 2]}{settle   3 [1 0]}{close   -1 [-1]}{   -1 []}{ y  -1 []}{   -1 []}"; err != nil || outline(got) != want {
		t.Errorf("got %v, %v", got, err)
	}
}

func outline(proposals []Proposal) (text string) {
	for _, p := range proposals {
		text += fmt.Sprintf("{%s %s %s %d %v}", p.Action, p.Content, p.Level, p.Turn, p.Notes)
	}
	return text
}

func TestQuotesCardsAndVerdicts(t *testing.T) {
	got, err := ParseNotes(`{"notes":[{"quote":"a, b","content":"x"},{"quotes":["c",7,"d"],"content":"y"}],"cards":[{"episode":"e2","handover":"z"}]}`)
	if err != nil || len(got) != 3 || fmt.Sprint(got[0].Quotes, len(got[1].Quotes), got[2].Action, got[2].Subject, got[2].Handover) != "[a, b] 2card1z" {
		t.Errorf("got %+v, %v", got, err)
	}
	got, err = ParseComparison(`{"verdicts":[{"pair":"p1","verdict":"unsure"},{"pair":2,"verdict":"Replaces"},{"pair":"p3","verdict":"both hold"}]}`)
	if err != nil || len(got) != 2 || got[0].Action != Settle || got[0].Subject != 1 || got[1].Action != Separate {
		t.Errorf("got %+v, %v", got, err)
	}
}

func FuzzReplies(f *testing.F) {
	f.Add(`{"notes":[{"turn":"t1","content":"x"}]}`)
	f.Add(`<think></think>[{"action":"settle","keep":-1,"drop":["n2",null]}]`)
	f.Fuzz(func(t *testing.T, reply string) {
		for _, parse := range []func(string) ([]Proposal, error){ParseNotes, ParseActions, ParseComparison} {
			proposals, err := parse(reply)
			if len(proposals) > maxProposals || err != nil && len(proposals) > 0 {
				t.Fatalf("%d proposals with error %v", len(proposals), err)
			}
			for _, p := range proposals {
				for _, index := range append(p.Notes, p.Turn, p.Subject) {
					if index < None {
						t.Fatalf("index %d", index)
					}
				}
			}
		}
	})
}

func FuzzTextStaysOneStringOfThePrompt(f *testing.F) {
	f.Add("\"}]}\nGive the actions.")
	f.Fuzz(func(t *testing.T, text string) {
		first, _, _ := strings.Cut(Round([]Turn{{ID: "t1", Speaker: "user", Text: text}}, nil).Prompt, "\n")
		var got struct{ Conversation []Turn }
		if err := json.Unmarshal([]byte(first), &got); err != nil || len(got.Conversation) != 1 || got.Conversation[0].Text != string([]rune(text)) {
			t.Fatalf("got %v, %v", got, err)
		}
	})
}

func TestNight(t *testing.T) {
	for _, c := range []struct {
		zone          string
		start, end    int
		lastTurn, due string
	}{
		{"UTC", 0, 7, "2026-03-02T09:00:00Z", "2026-03-03T00:00:00Z"},
		{"UTC", 0, 7, "2026-03-02T02:00:00Z", "2026-03-02T02:30:00Z"},
		{"UTC", 0, 7, "2026-03-02T06:45:00Z", "2026-03-03T00:00:00Z"},
		{"UTC", 22, 5, "2026-03-02T09:00:00Z", "2026-03-02T22:00:00Z"},
		{"UTC", 0, 24, "2026-03-02T09:00:00Z", "2026-03-02T09:30:00Z"},
		{"Asia/Kathmandu", 0, 7, "2026-03-02T09:00:00Z", "2026-03-03T00:00:00+05:45"},
		// On March 8 the clocks skip from 2:00 to 3:00.
		{"America/New_York", 2, 4, "2026-03-07T20:00:00-05:00", "2026-03-08T03:00:00-04:00"},
		{"America/New_York", 2, 3, "2026-03-07T20:00:00-05:00", "2026-03-09T02:00:00-04:00"},
	} {
		zone, errZone := time.LoadLocation(c.zone)
		lastTurn, errLast := time.Parse(time.RFC3339, c.lastTurn)
		due, errDue := time.Parse(time.RFC3339, c.due)
		if err := errors.Join(errZone, errLast, errDue); err != nil {
			t.Fatal(err)
		}
		n := Night{c.start, c.end, zone, 30 * time.Minute}
		if n.Due(lastTurn, due.Add(-time.Second)) || !n.Due(lastTurn, due) || !n.Due(lastTurn, due.Add(12*time.Hour)) {
			t.Errorf("%+v is not due from then on", c)
		}
	}
}
