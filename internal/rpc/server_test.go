package rpc

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"strings"
	"sync"
	"testing"

	"bowhead/internal/engine"
	"bowhead/internal/memory"
	"bowhead/internal/project"
	"bowhead/internal/settings"
)

// client is a plugin, with one session, over a real store.
type client struct {
	t       *testing.T
	in      io.Writer
	out     *bufio.Reader
	session session
	engine  *engine.Engine
}

func connect(t *testing.T, hello string) *client {
	home := t.TempDir()
	file := settings.NewFile(home)
	e, err := engine.Open(t.Context(), engine.Config{Environment: settings.Environment{Home: home, EmbeddingModel: "none"}, Settings: file})
	if err != nil {
		t.Fatal(err)
	}
	server := &Server{
		Engine:   func(context.Context) (engine.Service, error) { return e, nil },
		Settings: file, Locator: &project.Locator{Settings: file},
	}
	requests, in := io.Pipe()
	out, responses := io.Pipe()
	var serving sync.WaitGroup
	serving.Go(func() { _ = server.Serve(t.Context(), requests, responses) })
	t.Cleanup(func() {
		in.Close()
		serving.Wait()
		e.Close()
	})
	c := &client{t: t, in: in, out: bufio.NewReader(out), session: session{ID: "s1", Cwd: t.TempDir()}, engine: e}
	if hello != "" {
		c.expect("initialize", hello, `"protocol":2`)
	}
	return c
}

// expect makes a call in the client's session. The response must hold each of the parts.
func (c *client) expect(method, params string, parts ...string) response {
	c.t.Helper()
	fields := map[string]any{"session": c.session}
	if err := json.Unmarshal([]byte(params), &fields); err != nil {
		c.t.Fatal(err)
	}
	if err := json.NewEncoder(c.in).Encode(map[string]any{"jsonrpc": "2.0", "id": 1, "method": method, "params": fields}); err != nil {
		c.t.Fatal(err)
	}
	line, _ := c.out.ReadBytes('\n')
	for _, part := range parts {
		if !strings.Contains(string(line), part) {
			c.t.Errorf("%s %s: want %s in\n%s", method, params, part, line)
		}
	}
	return decodeResponses(c.t, line)[0]
}

func noteID(t *testing.T, block response) string {
	_, rest, found := strings.Cut(string(block.Result), "- [")
	if !found {
		t.Fatalf("no entry in %s", block.Result)
	}
	return strings.Fields(rest)[0]
}

func TestASessionFromItsFirstPromptToItsSwitch(t *testing.T) {
	c := connect(t, `{"protocol": 1}`)
	c.expect("prepare", `{}`, `"result":{}`)
	c.expect("why", `{}`, "Nothing has been recalled")

	turns := `{"turns": [{"position": 3, "speaker": "user", "text": "We use pgbouncer."}], "end": {"position": 9}}`
	c.expect("capture", turns, `"stored":1`, `"position":9`)
	c.expect("capture", turns, `"stored":0`)
	c.expect("tool", `{"name": "memory_remember", "arguments": {"content": "The connection pooler is pgbouncer."}}`, `"value":{`, `"merged":false`)
	c.expect("tool", `{"name": "memory_remember", "arguments": {}}`, `"code":"invalid"`, "content")

	c.session.ID = "s2"
	var block injection
	shown := c.expect("context", `{"prompt": "Which connection pooler?", "view": {}}`, "is pgbouncer")
	if err := json.Unmarshal(shown.Result, &block); err != nil {
		t.Fatal(err)
	}
	c.expect("why", `{}`, "with the prompt: Which connection pooler?", "The connection pooler is pgbouncer.", "Shown because it shares “connection”")
	c.expect("context", `{"prompt": "Which connection pooler?", "view": {"records": ["`+block.Record+`"]}}`, `"text":""`)
	c.expect("tool", `{"name": "memory_recall", "arguments": {"query": "giraffes"}}`, `"count":0`)
	again := c.expect("why", `{}`, "already had it in view", `searched for: giraffes\nNo memory matched`)
	if strings.Contains(string(again.Result), "Shown because") {
		t.Errorf("an earlier prompt is explained too: %s", again.Result)
	}
	c.expect("why", `{"id": "`+noteID(t, shown)+`"}`, "Prompt: Which connection pooler?", "already had it in view")
	c.expect("why", `{"id": "zzzzzzzz"}`, `"code":"not_found"`)
	c.expect("status", `{}`, "Memory is on.", "Notes: 1 active", "Turns: 1")

	c.expect("switch", `{"on": false}`, "Memory is off")
	c.expect("tool", `{"name": "memory_recall", "arguments": {"query": "pooler"}}`, `"code":"`+string(memory.Off))
	c.expect("switch", `{"on": true}`, "Memory is on.")
}

func TestOnlyItsOwnSessionMarksABlockAsUndelivered(t *testing.T) {
	c := connect(t, `{"protocol": 2}`)
	c.expect("tool", `{"name": "memory_remember", "arguments": {"content": "The connection pooler is pgbouncer."}}`, `"value":{`)
	c.session.ID = "s2"
	var block injection
	shown := c.expect("context", `{"prompt": "Which connection pooler?", "view": {}}`)
	if err := json.Unmarshal(shown.Result, &block); err != nil {
		t.Fatal(err)
	}
	c.expect("undelivered", `{"id": "`+block.Record+`", "session": {"id": "s1"}}`, `"result":{}`)
	c.expect("why", `{}`, "The model was given")
	c.expect("undelivered", `{"id": "`+block.Record+`"}`, `"result":{}`)
	c.expect("why", `{}`, "Not delivered", "never gave the block")
	c.expect("why", `{"id": "`+noteID(t, shown)+`"}`, "never gave the block")
}

func TestATitleOfWhatWasSaidWhileOffIsNotKeptLater(t *testing.T) {
	c := connect(t, `{"protocol": 2}`)
	c.expect("capture", `{"turns": [{"position": 1, "speaker": "user", "text": "Good morning."}]}`, `"stored":1`)
	c.expect("switch", `{"on": false}`, "Memory is off")
	titled := `{"turns": [{"position": 2, "speaker": "assistant", "title": "The merger"}]}`
	c.expect("capture", titled, `"position":2`)
	c.expect("switch", `{"on": true}`, "Memory is on")
	c.expect("capture", titled, `"position":2`)
	listed, err := c.engine.Sessions(t.Context(), engine.Caller{Writer: memory.WriterUser}, engine.SessionsRequest{AllProjects: true})
	if err != nil || len(listed.Sessions) != 1 || listed.Sessions[0].Title == "The merger" {
		t.Errorf("sessions: %+v, %v", listed, err)
	}
}

func TestASessionWithNoWorkspaceIsInTheHostsFolder(t *testing.T) {
	c := connect(t, `{"protocol": 1}`)
	t.Chdir(c.session.Cwd)
	c.expect("capture", `{"turns": [{"position": 3, "speaker": "user", "text": "Good morning."}]}`, `"stored":1`)
	c.session.Cwd = ""
	c.expect("status", `{}`, "Turns: 1")
}

func TestEachCallSaysWhatIsWrongWithThePlugin(t *testing.T) {
	for hello, want := range map[string]string{
		``:                "call initialize first",
		`{"protocol": 3}`: "update the binary",
		`{"protocol": 1, "settings": {"recallLimit": 0}}`:             "recallLimit",
		`{"protocol": 1, "settings": {"enabled": "maybe"}}`:           "enabled",
		`{"protocol": 1, "settings": {"exclude": "~/clients"}}`:       "move it to exclude",
		`{"protocol": 1, "settings": {"disabledWorkspaces": ["/a"]}}`: "move it to exclude",
		`{"protocol": 1, "settings": {"redactPatterns": ["x-\\d+"]}}`: "move it to redactPatterns",
	} {
		connect(t, hello).expect("context", `{"prompt": "hello"}`, `"error"`, want)
	}
}

func TestStatusSaysWhichKeysOfTheConfigCount(t *testing.T) {
	c := connect(t, `{"protocol": 1, "settings": {"hittopk": 2, "enable": false, "disabledWorkspaces": [], "dream": {"windowEnd": 6, "end": 5}}}`)
	c.expect("status", `{}`, "Memory is on.", `overrides: dream.windowEnd, hittopk\n`, `config: disabledWorkspaces, dream.end, enable"`)

	if plain := connect(t, `{"protocol": 1}`).expect("status", `{}`, "Memory is on."); strings.Contains(string(plain.Result), "config") {
		t.Errorf("with no config: %s", plain.Result)
	}
}
