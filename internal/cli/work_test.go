package cli

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"bowhead/internal/engine"
)

// desk is a user with no DSH, whose chat endpoint answers what the test sends it.
type desk struct {
	t         *testing.T
	home, dir string
	env       []string
	// calls gets each request's body, and replies gives its answer: a text, or "429".
	calls, replies chan string
}

func newDesk(t *testing.T) *desk {
	d := &desk{t: t, home: t.TempDir(), dir: t.TempDir(), calls: make(chan string, 8), replies: make(chan string, 8)}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		d.calls <- string(body)
		select {
		case <-r.Context().Done():
		case reply := <-d.replies:
			if reply == "429" {
				w.WriteHeader(http.StatusTooManyRequests)
			}
			text, _ := json.Marshal(reply)
			fmt.Fprintf(w, `{"choices":[{"message":{"content":%s}}],"usage":{"prompt_tokens":50}}`, text)
		}
	}))
	t.Cleanup(server.Close)
	d.env = append(os.Environ(), "BOWHEAD_HOME="+d.home, "BOWHEAD_EMBEDDING_MODEL=none")
	config := fmt.Sprintf("selectTurns = 1\n[chat]\nurl = %q\nmodel = \"m\"\n", server.URL)
	if err := os.WriteFile(filepath.Join(d.home, "settings.toml"), []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	return d
}

func (d *desk) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(d.t.Context(), "bowhead", args...)
	cmd.Dir, cmd.Env = d.dir, d.env
	return cmd
}

// expect runs a command, which must print each of the parts, or its exit status if that is among them.
func (d *desk) expect(line string, parts ...string) string {
	d.t.Helper()
	out, err := d.command(strings.Fields(line)...).CombinedOutput()
	if err != nil && !strings.Contains(strings.Join(parts, " "), err.Error()) {
		d.t.Fatalf("%s: %v\n%s", line, err, out)
	}
	for _, part := range parts {
		if !strings.Contains(fmt.Sprint(string(out), err), part) {
			d.t.Fatalf("%s: want %q in\n%s", line, part, out)
		}
	}
	return string(out)
}

func (d *desk) until(line, part string) {
	d.t.Helper()
	for deadline := time.Now().Add(time.Minute); !strings.Contains(d.expect(line), part); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			d.t.Fatalf("%s never printed %q", line, part)
		}
	}
}

const mergeBoth = `{"actions":[{"action":"merge","notes":["n1","n2"]}]}`

func newDeskWithARepeat(t *testing.T) *desk {
	d := newDesk(t)
	// Or the two would be compared as well.
	d.expect("settings set dream.enabled false")
	d.expect("remember The bundle is built nightly.")
	d.expect("remember The bundle is built nightly by Bazel.")
	return d
}

func TestDreamRunsThroughTheEndpointAndIsUndone(t *testing.T) {
	d := newDeskWithARepeat(t)
	d.replies <- mergeBoth
	d.expect("dream --dry-run", "dream (dry run)", "1 change", "replaces")
	d.expect("list --json", `"count":2`)

	d.replies <- "429"
	d.expect("dream", "exit status 5", "429 Too Many Requests", "waiting")
	d.replies <- mergeBoth
	var result engine.Reports
	if err := json.Unmarshal([]byte(d.expect("dream --json")), &result); err != nil {
		t.Fatal(err)
	}
	d.expect("list --json", `"count":1`)
	d.expect("status", "100 of 200000 tokens spent today; 0 waiting")
	d.expect("backup list", "dream")
	d.expect("dream list --kind dream", result.Reports[0].ID, "done")
	d.expect("dream undo "+result.Reports[0].ID, "undone")
	d.expect("list --json", `"count":2`)
	d.expect("dream show zzz", "exit status 3")
	d.expect("dream list --kind nap", "exit status 2")
}

func TestAKillDuringADreamChangesNothingAndTheNextRunEndsIt(t *testing.T) {
	d := newDeskWithARepeat(t)
	before := d.expect("export")
	cmd := d.command("dream")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	<-d.calls
	if err := cmd.Process.Kill(); err != nil || cmd.Wait() == nil {
		t.Fatalf("the dream was not killed: %v", err)
	}
	if after := d.expect("export"); after != before {
		t.Fatalf("the store went from\n%s\nto\n%s", before, after)
	}
	d.expect("work", "0 calls")
	d.env = append(d.env, "BOWHEAD_NOW="+time.Now().Add(6*time.Minute).Format(time.RFC3339))
	d.replies <- mergeBoth
	d.expect("work", "1 call, 1 change")
	d.expect("audit verify")
}

func TestWithNoEndpointADreamWaitsForDSH(t *testing.T) {
	d := newDeskWithARepeat(t)
	if err := os.Remove(filepath.Join(d.home, "settings.toml")); err != nil {
		t.Fatal(err)
	}
	d.expect("dream", "waits for the next run of DSH", "waiting")
	d.expect("work", "exit status 2", "chat.url")
}

func TestTheHookLeavesSelectionToAWorkerAndDoesNotWait(t *testing.T) {
	d := newDesk(t)
	for _, event := range []string{"UserPromptSubmit", "Stop"} {
		cmd := d.command("hook")
		cmd.Stdin = strings.NewReader(fmt.Sprintf(
			`{"hook_event_name":%q,"session_id":"s","cwd":%q,"prompt":"The pooler is pgbouncer.","last_assistant_message":"Yes."}`, event, d.dir))
		if out, err := cmd.CombinedOutput(); err != nil || len(out) > 0 {
			t.Fatalf("%v\n%s", err, out)
		}
	}
	d.replies <- `{"notes":[{"turn":"t1","content":"The pooler is pgbouncer."}]}`
	d.until("list", "pgbouncer")
	// SQLite removes its log when the last process, which is the worker, has closed the store.
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if logs, _ := filepath.Glob(filepath.Join(d.home, "*-wal")); len(logs) == 0 {
			return
		}
	}
	t.Fatal("the worker never exited")
}

func TestTheMCPServerRunsTheDreamThatItsToolAsksFor(t *testing.T) {
	d := newDeskWithARepeat(t)
	cmd := d.command("mcp")
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewScanner(out)
	fmt.Fprintln(in, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}`)
	lines.Scan()
	fmt.Fprintln(in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	fmt.Fprintln(in, `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"memory_dream","arguments":{}}}`)
	if lines.Scan(); !strings.Contains(lines.Text(), `"ok":true`) {
		t.Fatalf("got %s", lines.Text())
	}
	// An exit in mid-call gives the lease back, so the next process need not wait.
	<-d.calls
	in.Close()
	if err := cmd.Wait(); err != nil {
		t.Fatal(err)
	}
	d.replies <- mergeBoth
	d.expect("work", "1 call, 1 change")
}
