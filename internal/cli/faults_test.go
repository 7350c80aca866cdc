//go:build unix

package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// rig runs real processes on a home of their own.
type rig struct {
	t         *testing.T
	dir, home string
	program   string
	// before is a line of shell that runs ahead of each command.
	before string
	user   *syscall.Credential
	// held, unless nil, stays open in each command and in whatever that starts.
	held *os.File
}

func newRig(t *testing.T) *rig {
	t.Parallel()
	// Unlike t.TempDir's, this folder can be opened to another user.
	dir, err := os.MkdirTemp("", "bowhead")
	check(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	return &rig{t: t, dir: dir, home: filepath.Join(dir, "home"), program: "bowhead", before: ":"}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (r *rig) command(args ...string) *exec.Cmd {
	cmd := exec.Command("sh", append([]string{"-c", r.before + `; exec "$@"`, "sh", r.program}, args...)...)
	cmd.Dir, cmd.SysProcAttr = r.dir, &syscall.SysProcAttr{Credential: r.user}
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + r.dir, "BOWHEAD_HOME=" + r.home, "BOWHEAD_EMBEDDING_MODEL=none", "DSH_BIN=none"}
	if r.held != nil {
		cmd.ExtraFiles = []*os.File{r.held}
	}
	return cmd
}

// exits runs a command that has to end with this code, and returns all that it printed.
func (r *rig) exits(code int, args ...string) string {
	r.t.Helper()
	cmd := r.command(args...)
	output, _ := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != code {
		r.t.Fatalf("bowhead %.60q: %v, want exit status %d:\n%.2000s", args, cmd.ProcessState, code, output)
	}
	return string(output)
}

func (r *rig) says(code int, text string, args ...string) {
	r.t.Helper()
	if output := r.exits(code, args...); !strings.Contains(output, text) {
		r.t.Fatalf("bowhead %.60q should say %q:\n%.2000s", args, text, output)
	}
}

func (r *rig) notes() int {
	r.t.Helper()
	var page struct{ Total int }
	check(r.t, json.Unmarshal([]byte(r.exits(0, "list", "--json", "--limit", "1")), &page))
	return page.Total
}

func (r *rig) wantWhole(notes int) {
	r.t.Helper()
	if got := r.notes(); got != notes {
		r.t.Fatalf("the store has %d notes, want %d", got, notes)
	}
	r.exits(0, "doctor")
}

// lines writes a file of notes to import.
func (r *rig) lines(n int) string {
	var text bytes.Buffer
	for i := range n {
		fmt.Fprintf(&text, `{"content": "Shard %d of %d owns range %d."}`+"\n", i, n, 7*i)
	}
	path := filepath.Join(r.dir, fmt.Sprint(n, ".jsonl"))
	check(r.t, os.WriteFile(path, text.Bytes(), 0o644))
	return path
}

func (r *rig) database() string { return filepath.Join(r.home, "bowhead.db") }

// A limit on the size of files makes the kernel refuse a write part of the way through, as a full
// disk does, and takes no privilege.
func TestAFullDiskLosesNothingAcknowledged(t *testing.T) {
	r := newRig(t)
	r.exits(0, "import", r.lines(300))
	r.exits(0, "remember", "The buyer is Quuxcorp.")
	for _, blocks := range []int{0, 64} {
		r.before = fmt.Sprint("ulimit -f ", blocks)
		r.says(5, "free some space", "remember", strings.Repeat("It does not fit. ", 3800))
		r.says(5, "free some space", "backup", "create")
		r.says(0, "Quuxcorp", "recall", "--limit", "300", "buyer shard")
		r.says(0, "Quuxcorp", "export")
		r.says(5, "free some space", "import", r.lines(500))
		r.says(5, "free some space", "backup", "restore", "--yes")
	}
	r.before = ":"
	r.wantWhole(301)

	// There is room for the erase, but not for rebuilding the files after it.
	r.exits(0, "backup", "create")
	r.before = "ulimit -f 400"
	r.says(5, "not yet from every file", "erase", "--yes", "--matching", "quuxcorp")
	r.before = ":"
	r.exits(0, "remember", "The office is in Lisbon.")
	if exec.Command("sh", "-c", `find "$0" -type f -exec gzip -cdf {} + | grep -q Quuxcorp`, r.home).Run() == nil {
		t.Fatal("the next write left the text in a file")
	}
	r.wantWhole(301)
}

func TestAReadOnlyFolderIsNamedAndLeftAlone(t *testing.T) {
	r := newRig(t)
	if os.Getuid() == 0 {
		// No mode stops root, so the commands run as nobody, from a copy within that user's reach.
		const nobody = 65534
		r.user, r.program = &syscall.Credential{Uid: nobody, Gid: nobody}, filepath.Join(r.dir, "bowhead")
		self, err := os.Executable()
		check(t, err)
		check(t, exec.Command("cp", self, r.program).Run())
		check(t, os.Chmod(r.program, 0o755))
		check(t, os.Chown(r.dir, nobody, nobody))
	}
	r.exits(0, "remember", "The office is in Lisbon.")
	for _, paths := range [][]string{{r.home}, {r.database()}, {r.home, r.database()}} {
		check(t, exec.Command("chmod", append([]string{"a-w"}, paths...)...).Run())
		r.says(5, "writable", "remember", "The mascot is a heron.")
		r.says(5, "writable", "erase", "--yes", "--matching", "lisbon")
		r.says(1, "writable", "doctor")
		r.says(0, "Lisbon", "recall", "office")
		r.says(0, "Lisbon", "export")
		check(t, exec.Command("chmod", append([]string{"u+w"}, paths...)...).Run())
		r.wantWhole(1)
	}
	r.home = filepath.Join(r.dir, "locked", "home")
	check(t, os.Mkdir(filepath.Dir(r.home), 0o555))
	r.says(5, "BOWHEAD_HOME", "remember", "The mascot is a heron.")
}

func TestADamagedStoreIsNeverOverwrittenAndComesBack(t *testing.T) {
	r := newRig(t)
	r.exits(0, "import", r.lines(400))
	good, err := os.ReadFile(r.database())
	check(t, err)
	const page = 4096
	for name, damaged := range map[string][]byte{
		"emptied":          {},
		"cut to a byte":    good[:1],
		"cut to a page":    good[:page],
		"cut in half":      good[:len(good)/2],
		"zeroed":           make([]byte, len(good)),
		"without a header": append(bytes.Repeat([]byte{'x'}, 100), good[100:]...),
		"scribbled over":   append(bytes.Clone(good[:page]), bytes.Repeat([]byte{0x5a}, len(good)-page)...),
	} {
		t.Log(name)
		check(t, os.WriteFile(r.database(), damaged, 0o600))
		r.says(6, "`bowhead backup restore`", "remember", "The mascot is a heron.")
		r.says(6, "`bowhead backup restore`", "recall", "shard")
		var restored struct{ Aside string }
		check(t, json.Unmarshal([]byte(r.exits(0, "backup", "restore", "--json")), &restored))
		if aside, _ := os.ReadFile(restored.Aside); !bytes.Equal(aside, damaged) || restored.Aside == "" {
			t.Fatalf("the damaged file was changed on its way to %q", restored.Aside)
		}
		r.wantWhole(400)
	}
}

func TestAHookAloneGetsTheDailyBackupMade(t *testing.T) {
	r := newRig(t)
	wait := r.follow()
	r.prompt("s", "Add a canary.")
	wait()
	r.says(0, "daily", "backup", "list")
}

func TestAKilledImportIsCompletedByTheNext(t *testing.T) {
	r := newRig(t)
	r.exits(0, "remember", "The office is in Lisbon.")
	const total = 5000
	path := r.lines(total)
	importing := r.command("import", path)
	check(t, importing.Start())
	// A megabyte of WAL means that the import is well under way.
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		if info, err := os.Stat(r.database() + "-wal"); err == nil && info.Size() > 1<<20 {
			break
		}
	}
	check(t, importing.Process.Kill())
	if importing.Wait() == nil || r.notes() > total {
		t.Fatal("the import was over before the kill")
	}
	r.exits(0, "doctor")
	r.exits(0, "import", path)
	r.wantWhole(total + 1)
}

// endless counts what is read of an input with no end and no line break.
type endless struct{ read int }

func (e *endless) Read(p []byte) (int, error) {
	e.read += len(p)
	return copy(p, bytes.Repeat([]byte("w"), len(p))), nil
}

func TestInputPastALimitIsRefusedUnread(t *testing.T) {
	r := newRig(t)
	for _, limited := range []struct {
		start string
		args  []string
		// most is the limit, with room for the buffers on the way.
		most int
	}{
		{"", []string{"remember", "-"}, 1 << 20},
		{"", []string{"recall", "-"}, 1 << 20},
		{`{"query": "`, []string{"recall", "--batch"}, 2 << 20},
		{"", []string{"erase", "--yes", "--matching", "-"}, 1 << 20},
		{`{"jsonrpc": "2.0", "method": "`, []string{"mcp"}, 40 << 20},
	} {
		input := &endless{}
		cmd := r.command(limited.args...)
		cmd.Stdin = io.MultiReader(strings.NewReader(limited.start), io.LimitReader(input, 64<<20))
		output, err := cmd.CombinedOutput()
		if err == nil || input.read > limited.most || !strings.ContainsAny(string(output), "123456789") {
			t.Errorf("bowhead %q read %d bytes, and ended with %v: %.300s", limited.args, input.read, err, output)
		}
	}
	// Nobody could wait for all of this file, most of which takes no room.
	huge := filepath.Join(r.dir, "huge.jsonl")
	check(t, os.WriteFile(huge, []byte(`{"content": "a"}`+"\n"+`{"content": "`+strings.Repeat("w", 2<<20)), 0o600))
	check(t, os.Truncate(huge, 1<<40))
	r.says(2, "line 2", "import", huge)
	r.says(2, "256", "remember", "--tag", strings.Repeat("t", 257), "A note.")
	tags := []string{"remember", "A note."}
	for i := range 101 {
		tags = append(tags, fmt.Sprint("--tag=t", i))
	}
	r.says(2, "100", tags...)
	r.wantWhole(0)
}

func TestNoCommandLetsANoteDriveTheTerminal(t *testing.T) {
	r := newRig(t)
	const hostile = "\x1b]0;owned\a\x1b[2J\u009b31m\r\u202e"
	r.before = "export BOWHEAD_PROJECT='shop\x1b[2J'"
	r.exits(0, "remember", "--key", "k"+hostile, "--tag", "t"+hostile, "The mascot is a crane "+hostile)
	var saved struct{ ID string }
	check(t, json.Unmarshal([]byte(r.exits(0, "remember", "--json", "--key", "k"+hostile, "--title", hostile, "The mascot is a heron "+hostile)), &saved))
	for _, args := range [][]string{
		{"list"}, {"show", saved.ID}, {"history", saved.ID}, {"recall", "mascot" + hostile}, {"context", "Which mascot?"}, {"records"},
		{"audit"}, {"project", "list"}, {"status"}, {"erase", "--dry-run", saved.ID}, {"forget", saved.ID}, {"restore", saved.ID},
	} {
		output := r.exits(0, args...) + r.exits(0, append(args, "--json")...)
		if strings.ContainsAny(output, "\x1b\a\u009b\r\u202e") || !strings.Contains(output, `\u001b`) {
			t.Errorf("bowhead %q prints %q", args, output)
		}
	}
}
