package cli

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"bowhead/internal/pgtest"
)

// machine is one person's computer, or the server's, with a folder of the project shop.
type machine struct {
	t   *testing.T
	dir string
	env []string
}

func newMachine(t *testing.T, env ...string) machine {
	env = append(env, "BOWHEAD_HOME="+t.TempDir(), "BOWHEAD_EMBEDDING_MODEL=none", "BOWHEAD_PROJECT=shop")
	return machine{t, t.TempDir(), append(os.Environ(), env...)}
}

func (m machine) command(args ...string) *exec.Cmd {
	cmd := exec.Command("bowhead", args...)
	cmd.Dir, cmd.Env = m.dir, m.env
	return cmd
}

func (m machine) check(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

// pipe runs a command, which has to exit with a code, and returns its output, or its errors if it fails.
func (m machine) pipe(input string, code int, args ...string) string {
	m.t.Helper()
	var stderr strings.Builder
	cmd := m.command(args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &stderr
	stdout, _ := cmd.Output()
	if cmd.ProcessState.ExitCode() != code {
		m.t.Fatalf("%v: %v\n%s%s", args, cmd.ProcessState, stdout, &stderr)
	}
	if code != 0 {
		return stderr.String()
	}
	return string(stdout)
}

func (m machine) run(args ...string) string {
	m.t.Helper()
	return m.pipe("", 0, args...)
}

// serve starts a server, and returns its address and a way to kill it.
func (m machine) serve(address string) (string, func()) {
	cmd := m.command("serve", "--json", "--listen", address)
	stdout, err := cmd.StdoutPipe()
	m.check(err)
	m.check(cmd.Start())
	kill := func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	m.t.Cleanup(kill)
	var first struct{ URL string }
	m.check(json.NewDecoder(stdout).Decode(&first))
	parsed, err := url.Parse(first.URL)
	m.check(err)
	return parsed.Host, kill
}

// core starts `bowhead rpc` as the plugin does, and returns a way to call it in one session.
func (m machine) core() func(method, fields string) string {
	cmd := m.command("rpc")
	stdin, err := cmd.StdinPipe()
	m.check(err)
	stdout, err := cmd.StdoutPipe()
	m.check(err)
	m.check(cmd.Start())
	m.t.Cleanup(func() {
		stdin.Close()
		m.check(cmd.Wait())
	})
	lines := bufio.NewReader(stdout)
	call := func(method, fields string) string {
		fmt.Fprintf(stdin, `{"jsonrpc":"2.0","id":1,"method":%q,"params":{"session":{"id":"s1"},%s}}`+"\n", method, fields)
		line, err := lines.ReadString('\n')
		m.check(err)
		return line
	}
	call("initialize", `"protocol":1`)
	return call
}

// mcp starts `bowhead mcp`, and returns a way to call its tools.
func (m machine) mcp() func(tool, arguments string) string {
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(m.t.Context(), &sdk.CommandTransport{Command: m.command("mcp")}, nil)
	m.check(err)
	m.t.Cleanup(func() { m.check(session.Close()) })
	return func(tool, arguments string) string {
		result, err := session.CallTool(m.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
		m.check(err)
		return fmt.Sprint(result.Content[0].(*sdk.TextContent).Text, result.StructuredContent)
	}
}

func TestATeamWorksThroughAServer(t *testing.T) {
	// holds checks an output for parts, and against those that start with "!".
	holds := func(output string, parts ...string) {
		t.Helper()
		for _, part := range parts {
			if text, negated := strings.CutPrefix(part, "!"); strings.Contains(output, text) == negated {
				t.Fatalf("%q does not fit:\n%s", part, output)
			}
		}
	}
	server := newMachine(t, "BOWHEAD_DATABASE_URL="+pgtest.Start(t).NewDatabase(t))
	address, kill := server.serve("127.0.0.1:0")
	ada, bob := newMachine(t), newMachine(t)

	// Ada brings her local store.
	ada.run("remember", "--level", "rules", "Always squash commits.")
	ada.run("remember", "--level", "user", "Ada prefers tea.")
	holds(ada.pipe("", 2, "upload"), "not logged in")
	holds(ada.pipe("bwh_wrong", 4, "login", "http://"+address), "does not know the token")
	holds(ada.pipe("\uFEFF"+server.run("user", "add", "ada")+"\r\n", 0, "login", "http://"+address), "as ada")
	holds(ada.run("list"), "!squash")
	holds(ada.run("upload", "--project", "shop"), "Imported 1 note ")
	holds(ada.run("upload", "--json"), `"imported":1`, `"skipped":1`)
	holds(ada.run("list"), "squash", "tea", "!teammate")
	for _, local := range []string{"index", "rescan", "backup list", "backup create", "backup restore --yes"} {
		holds(ada.pipe("", 2, strings.Fields(local)...), "only on a store itself")
	}

	// Bob's agents were running before he logged in.
	core, mcp := bob.core(), bob.mcp()
	holds(core("status", `"":0`), "!"+address)
	holds(mcp("memory_project", `{}`), "No rules")
	bob.pipe(server.run("user", "add", "bob"), 0, "login", "http://"+address)
	ada.run("member", "add", "bob")
	holds(core("status", `"":0`), address, "User: bob", "project join")
	bob.run("project", "join")
	holds(core("context", `"prompt":"Hello."`), "From teammates", "Always squash commits.", "teammate ada", "!tea.", "!## Rules")
	holds(mcp("memory_project", `{}`), "From teammates", "teammate ada", "!## rules")
	ada.run("remember", "--key", "port", "The port is 8080.")
	holds(mcp("memory_remember", `{"content":"The port is 9090.","key":"port"}`), "It replaces", "8080", "teammate ada")

	kill()
	holds(core("context", `"prompt":"Which port?"`), "is away")
	holds(core("capture", `"turns":[{"position":1,"speaker":"user","text":"Bob is thinking aloud."}]`), `"queued":true`)
	holds(core("tool", `"name":"memory_remember","arguments":{"content":"The plugin's note waited."}`), "Queued")
	holds(mcp("memory_remember", `{"content":"The MCP note waited."}`), "queued:true")
	holds(bob.run("remember", "--json", "The typed note waited."), `{"queued":true}`)
	holds(bob.pipe(fmt.Sprintf(`{"hook_event_name":"UserPromptSubmit","session_id":"s2","cwd":%q,"prompt":"A hook waited."}`, bob.dir), 0, "hook"), "!{")
	holds(bob.pipe("", 5, "recall", "port"), "is away")
	holds(bob.run("queue", "--json"), `"count":5`)

	server.serve(address)
	holds(bob.run("list", "--level", "turn", "--json"), "thinking aloud", "A hook waited.", `"total":2`)
	holds(bob.run("queue"), "Nothing is queued.")
	holds(ada.run("export"), "plugin's note", "MCP note", "typed note", `"author":"bob"`, "!thinking aloud", `!"uses"`)
	server.run("audit", "verify")

	// A past session reaches the server once, with anchors and without its code.
	row := `{"type":%q,"uuid":%[1]q,"sessionId":"past","cwd":%q,"timestamp":"2026-03-01T10:00:00Z","message":{"role":%[1]q,"content":%[3]s}}` + "\n"
	transcript := filepath.Join(bob.dir, "past.jsonl")
	bob.check(os.WriteFile(transcript, []byte(fmt.Sprintf(row, "user", bob.dir, `"Add the tax."`)+
		fmt.Sprintf(row, "assistant", bob.dir, `[{"type":"tool_use","id":"1","name":"Write","input":{"file_path":"tax.go","content":"total := computeTheTax(basket, region, today)"}}]`)+
		strings.Replace(fmt.Sprintf(row, "user", bob.dir, `[{"type":"tool_result","tool_use_id":"1"}]`), `"uuid":"`, `"uuid":"2`, 1)), 0o600))
	holds(bob.run("import", "--json", transcript), `"imported":1`)
	holds(bob.run("import", "--json", transcript), `"imported":0`)
	holds(bob.run("export"), "Add the tax.", `"file":"tax.go"`, `"anchors":[`, "!computeTheTax")

	ada.run("logout")
	holds(ada.run("list"), "squash", "!waited")
}
