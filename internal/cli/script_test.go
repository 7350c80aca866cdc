package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"bowhead": func() { os.Exit(Main()) }})
}

// TestScripts runs the commands as a user does, each script in a new home.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars,
				"HOME="+env.WorkDir, "BOWHEAD_HOME="+filepath.Join(env.WorkDir, "home"), "BOWHEAD_EMBEDDING_MODEL=none", "TZ=UTC",
				"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
			)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"keepid": keepID, "exits": exits},
	})
}

// keepID is "keepid NAME": it puts the first id of the last output in a variable.
func keepID(ts *testscript.TestScript, _ bool, args []string) {
	id := regexp.MustCompile(`\b[0-9a-z]{20}\b`).FindString(ts.ReadFile("stdout"))
	if id == "" {
		ts.Fatalf("the output holds no id")
	}
	ts.Setenv(args[0], id)
}

// exits is "exits CODE COMMAND...": the command has to end with that exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	if err := ts.Exec(args[1], args[2:]...); err == nil || err.Error() != "exit status "+args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
}
