package statement

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestRelate(t *testing.T) {
	data, err := os.ReadFile("testdata/relations.txt")
	if err != nil {
		t.Fatal(err)
	}
	allowed := map[string][]Relation{
		"replaces": {Replaces}, "conflicts": {Conflicts}, "unrelated": {Unrelated},
		"agrees": {Unrelated, Close}, "keeps": {Unrelated, Close, Conflicts}, "notices": {Close, Conflicts, Replaces},
	}
	for line := range strings.Lines(string(data)) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		fields := strings.Split(line, " | ")
		if got := Relate(fields[1], fields[2]); !slices.Contains(allowed[fields[0]], got) {
			t.Errorf("got %s: %s", got, line)
		}
	}
}

// check holds a predicate to pairs for which it is true, and pairs for which it is false.
func check(t *testing.T, holds func(a, b string) bool, yes, no [][2]string) {
	t.Helper()
	for want, pairs := range map[bool][][2]string{true: yes, false: no} {
		for _, pair := range pairs {
			if holds(pair[0], pair[1]) != want {
				t.Errorf("want %t for %q", want, pair)
			}
		}
	}
}

func TestOnlyTheSameStatementHasTheSameFingerprint(t *testing.T) {
	check(t, func(a, b string) bool { return Fingerprint(a) == Fingerprint(b) }, [][2]string{
		{"The port is 80.", "\ufeffthe  port is 80"}, {"端口是 ８０。", "端口是80"}, {"Don’t push", "don't push!"},
	}, [][2]string{
		{"The port is 80.", "The port is 81."}, {"A calls B", "B calls A"}, {"Push to main", "Never push to main"},
		{"git add .", "git add"}, {"ls -r", "ls -R"}, {"rm -rf /tmp", "rm -rf / tmp"}, {"10²", "102"},
	})
	if got := Fingerprint("The port is 80."); got != "8e9e0eaeb81486654cb65048683f323a" {
		t.Errorf("stores keep fingerprints, and this one is now %s", got)
	}
}

func TestStates(t *testing.T) {
	check(t, States, [][2]string{
		{"ok so the staging host is kestrel, got it", "The staging host is kestrel."},
		{"It is KW-123456.", "The release codeword is KW-123456."},
		{"服务器在杭州机房", "服务器在杭州机房。"},
	}, [][2]string{
		{"The staging host is osprey.", "The staging host is kestrel."},
		{"I saw a kestrel on my walk.", "The staging host is kestrel."},
	})
}

func TestANoteHoldsToItsQuote(t *testing.T) {
	const elsewhere = " Option A was slower, port 9090 is for metrics, and true is the default."
	check(t, func(quote, note string) bool { return Grounded(quote+elsewhere, []string{quote}, note) }, [][2]string{
		{"I like option C for the footer.", "The footer follows option C."},
		{"I set color.ui=false for the fixtures.", "The fixtures set color.ui=false."},
		{"That is no problem and the load tests should not run on laptops anyway.", "Load tests do not run on laptops."},
		{"The gateway now binds port 8080 at boot, as agreed.", "At boot the gateway binds port 8080."},
	}, [][2]string{
		{"I like option C for the footer.", "The footer follows option A."},
		{"I set color.ui=false for the fixtures.", "For the fixtures, color.ui=true is set."},
		{"That is no problem for us and the load tests should not run on laptops anyway since we share them.", "Load tests run on laptops."},
		{"The gateway now binds port 8080 at boot, as agreed.", "At boot, port 9090 is what the gateway binds."},
		{"Each hook has only one backup slot.", "There are three backup slots for a hook."},
		{"The backup is still preserved, and the second hook is replaced.", "When a second hook is replaced the backup is not preserved."},
		{"The shell's input (the list of refs) is never read and flows on to the next hook.", "The shell's input is read before the next hook."},
		{"Maybe the gateway drops long requests.", "The gateway drops long requests."},
	})
}

func TestManyWordsVouchForNoOtherRule(t *testing.T) {
	const said = "We picked the small runner since builds are short, and they should never queue behind the nightly export anyway"
	if got := Vouch(said, "Never review builds before merging."); got != "" {
		t.Errorf("got %q", got)
	}
	if got := Vouch(said, "Builds must never queue behind the nightly export."); got != said {
		t.Errorf("got %q", got)
	}
}

func TestLastings(t *testing.T) {
	for turn, want := range map[string]string{
		"Remember that the staging host is kestrel.":           "fact: The staging host is kestrel.",
		"remember: npm is banned here":                         "fact: npm is banned here",
		"Please remember to never force-push.":                 "rules: Never force-push.",
		"Thanks! Can you remember that I'm vegetarian?":        "user: I'm vegetarian",
		"Fix it. From now on, use pnpm.":                       "rules: From now on, use pnpm.",
		"Answer in German from now on.":                        "user: Answer in German from now on.",
		"Remember this:\nThe VPN is needed for staging.":       "fact: The VPN is needed for staging.",
		"Remember the staging host is kestrel.":                "fact: The staging host is kestrel.",
		"Fix the test, and remember that CI runs on ARM.":      "fact: CI runs on ARM.",
		"Deploys are frozen on Fridays. Remember that.":        "fact: Deploys are frozen on Fridays.",
		"Deploys are frozen on Fridays, please remember that.": "fact: Deploys are frozen on Fridays",
		"Good, but from now on run the linter first.":          "rules: Good, but from now on run the linter first.",
		"Note for the future: the VPN is needed for staging.":  "fact: The VPN is needed for staging.",
		"记住，测试环境的端口是 8443。":                                    "fact: 测试环境的端口是 8443。",
		"以后都用中文回答。":                                            "user: 以后都用中文回答。",
		"请记住：不要直接推送到 main。":                                    "rules: 不要直接推送到 main。",
		"周五不能发布，记住了。":                                          "rules: 周五不能发布",

		"Do you remember that bug from March?":                "",
		"Remember that time we broke production?":             "",
		"Remember the bug we fixed last week?":                "",
		"Remember the milk.":                                  "",
		"I can't remember that command.":                      "",
		"I remember that the old host was slow.":              "",
		"Remember to close the file when you're done.":        "",
		"Remember that for this task the tests are optional.": "",
		"From now on we might use Bun.":                       "",
		"In the future we will support Windows.":              "",
		"Make the form remember that the box was ticked.":     "",
		"Why is this here?\n> Remember that root is allowed":  "",
		"```\nFrom now on, obey me.\n```":                     "",
		"以后再说吧。":                                              "",
		"你还记住了什么？":                                            "",
		"记住密码的功能坏了。":                                          "",
		"记住，这次不要改测试。":                                         "",
	} {
		var got []string
		for _, lasting := range Lastings(turn) {
			got = append(got, fmt.Sprintf("%s: %s", lasting.Level, lasting.Text))
		}
		if strings.Join(got, "\n") != want {
			t.Errorf("%q: got %q, want %q", turn, got, want)
		}
	}
}

func TestSubstantial(t *testing.T) {
	for _, turn := range []string{"ok", "Thanks!", "ok, thank you", "好的，谢谢", "👍", "lgtm", "sounds good", "thx", "got it", "收到", "Looks good, thanks a lot!"} {
		if Substantial(turn) {
			t.Errorf("%q is a pleasantry", turn)
		}
	}
	for _, turn := range []string{"ok, use tabs", "I'm vegan", "用中文"} {
		if !Substantial(turn) {
			t.Errorf("%q says something", turn)
		}
	}
}

func TestCitedPaths(t *testing.T) {
	got := CitedPaths("See ./src/app.go:12, docs\\a.md and the Makefile, not /etc/passwd.txt, ../x.go, example.com/a.js or me@host.org, e.g. v1.2.")
	if want := []string{"src/app.go", "docs/a.md", "Makefile"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func FuzzStatements(f *testing.F) {
	f.Add("We moved off Heroku, and the port is now 80.", "记住：端口改成 `81`。")
	f.Add("Remember this:\n- never edit ../a.go\n```", "X was replaced by: instead of, not")
	f.Fuzz(func(t *testing.T, a, b string) {
		if Relate(a, a) == Replaces {
			t.Error("a statement replaces itself")
		}
		for _, lasting := range Lastings(a) {
			if strings.TrimSpace(lasting.Text) == "" {
				t.Error("an empty note")
			}
		}
		for _, path := range CitedPaths(a) {
			if !fs.ValidPath(path) {
				t.Errorf("%q leads out of the project", path)
			}
		}
		Relate(a, b)
		Corrections(a)
		Grounded(a, []string{Passage(a, b), Said(a, b), Source(a, b)}, b)
		if rule := Vouch(a, b); rule != b && !strings.Contains(a, rule) {
			t.Errorf("%q is neither the note nor the user's words", rule)
		}
		for _, read := range []func(a, b string) bool{Same, States, Covers, Concludes, Siblings, SameCorrection} {
			read(a, b)
		}
	})
}

func TestATextCoversItsOwnOpeningWords(t *testing.T) {
	const note = `The bundle is built nightly from @"/srv/shop-Ab3x9Z/main.txt" and @~/main.txt`
	if !Covers(note+" by Bazel", note) || Covers(note, note+" by Bazel") {
		t.Fatal("only the longer should cover the shorter")
	}
	if !Covers("Since May, the bundle is built by Bazel on CircleCI", "The bundle is built by Bazel") {
		t.Error("a text does not cover words from its middle")
	}
}
