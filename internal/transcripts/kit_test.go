package transcripts

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"bowhead/internal/agent"
	"bowhead/internal/engine"
	"bowhead/internal/importer"
	"bowhead/internal/memory"
	"bowhead/internal/project"
	"bowhead/internal/settings"
)

var noon = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

func minute(n float64) time.Time { return noon.Add(time.Duration(n * float64(time.Minute))) }

// user has a home with agents' folders in it, and a real store.
type user struct {
	testing.TB
	store      *engine.Engine
	home, shop string
	locator    *project.Locator
}

func newUser(t testing.TB) *user {
	home, err := filepath.EvalSymlinks(t.TempDir())
	u := &user{TB: t, home: home, shop: filepath.Join(home, "shop")}
	u.must(errors.Join(err, os.Mkdir(u.shop, 0o700)))
	env := settings.Environment{Home: filepath.Join(home, "store"), EmbeddingModel: "none"}
	u.locator = &project.Locator{Settings: settings.NewFile(env.Home)}
	u.store, err = engine.Open(t.Context(), engine.Config{Environment: env, Settings: u.locator.Settings})
	u.must(err)
	t.Cleanup(func() { u.store.Close() })
	return u
}

func (u *user) must(err error) {
	u.Helper()
	if err != nil {
		u.Fatal(err)
	}
}

func (u *user) write(name, text string) string {
	path := filepath.Join(u.home, name)
	u.must(errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)))
	return path
}

func (u *user) git(at time.Time, args ...string) {
	u.Helper()
	git := exec.Command("git", append([]string{"-C", u.shop, "-c", "user.name=a", "-c", "user.email=a@example.com"}, args...)...)
	git.Env = append(os.Environ(), "GIT_COMMITTER_DATE="+at.Format(time.RFC3339))
	if out, err := git.CombinedOutput(); err != nil {
		u.Fatalf("%v: %s", err, out)
	}
}

func (u *user) person(dir string) engine.Caller {
	place, err := u.locator.Locate(u.Context(), dir)
	u.must(err)
	return engine.Caller{Writer: memory.WriterUser, Place: place}
}

// importFound does what `import --found` does, as the job says.
func (u *user) importFound(job Job) *importer.Report {
	u.Helper()
	var err error
	job.Sources, err = Find(u.Context(), agent.Machine{Home: u.home, Getenv: func(string) string { return "" }})
	u.must(err)
	job.Service, job.Caller, job.Locator, job.LeftOut = u.store, u.person(u.shop), u.locator, u.must
	report, err := importer.Job{}.Run(u.Context())
	u.must(errors.Join(err, job.Run(u.Context(), report)))
	return report
}

// hook captures a turn as a hook does. An answer ends the exchange.
func (u *user) hook(session string, at time.Time, speaker, text string) {
	caller := u.person(u.shop)
	caller.Writer, caller.Session = memory.WriterAgent, session
	req := engine.CaptureRequest{Turns: []engine.CapturedTurn{{Speaker: speaker, Text: text, At: at}}}
	if speaker == memory.SpeakerAssistant {
		req.End = &engine.TurnEnd{}
	}
	_, err := u.store.Capture(u.Context(), caller, req)
	u.must(err)
}

func (u *user) stored() []memory.Portable {
	page, err := u.store.Export(u.Context(), u.person(u.shop), engine.ExportRequest{})
	u.must(err)
	slices.SortStableFunc(page.Memories, func(a, b memory.Portable) int { return a.CreatedAt.Compare(b.CreatedAt) })
	return page.Memories
}

// expect compares the store with lines of "session speaker: text [steps]", oldest first.
func (u *user) expect(want ...string) {
	u.Helper()
	var got []string
	for _, m := range u.stored() {
		line := []string{m.Session, m.Speaker + ":", m.Content}
		if m.Trace != nil {
			for _, step := range m.Trace.Steps {
				line = append(line, "["+step.File+step.Command+strings.TrimSuffix(" ! "+step.Error, " ! ")+"]")
			}
		}
		got = append(got, strings.Join(line, " "))
	}
	if !slices.Equal(got, want) {
		u.Errorf("the store has\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

type object = map[string]any

func lines(rows ...any) string {
	var text strings.Builder
	for _, row := range rows {
		encoded, _ := json.Marshal(row)
		text.Write(append(encoded, '\n'))
	}
	return text.String()
}

// claude writes the rows of one of Claude Code's sessions.
type claude struct{ session, dir string }

func (c claude) row(at float64, role string, content any, more ...object) object {
	row := object{
		"type": role, "uuid": fmt.Sprint("row-", at), "sessionId": c.session, "cwd": c.dir, "gitBranch": "tax",
		"timestamp": minute(at), "message": object{"role": role, "content": content},
	}
	for _, fields := range more {
		maps.Copy(row, fields)
	}
	return row
}

func (c claude) prompt(at float64, text string, more ...object) string {
	return lines(c.row(at, "user", text, more...))
}

func (c claude) answer(at float64, text string, more ...object) string {
	return lines(c.row(at, "assistant", []object{{"type": "text", "text": text}}, more...))
}

// call is a tool's two rows. With an output it failed.
func (c claude) call(at float64, tool string, input object, output string, more ...object) string {
	id := fmt.Sprint("call-", at)
	return lines(
		c.row(at, "assistant", []object{{"type": "tool_use", "id": id, "name": tool, "input": input}}, more...),
		c.row(at+0.01, "user", []object{{"type": "tool_result", "tool_use_id": id, "is_error": output != "", "content": output}}, more...))
}

func (c claude) file() string { return ".claude/projects/p/" + c.session + ".jsonl" }
