package statement

import "testing"

// Model-written: a user's turn, the quote from it, and an agent's wording.
func TestRulesAsPeopleTypeThemAreVouchedFor(t *testing.T) {
	for _, c := range [][3]string{
		{"tabs pls, not spaces", "tabs pls, not spaces", "Indent with tabs."},
		{"we squash merge here", "we squash merge here", "Squash-merge pull requests."},
		{"ugh no. dont mock the db in tests", "dont mock the db in tests", "Do not mock the database in tests."},
		{"stop asking me before every commit", "stop asking me before every commit", "Commit without asking first."},
		{"run the linter before you commit", "run the linter before you commit", "Run the linter before committing."},
		{"fix this. also conventional commits only in this repo", "conventional commits only", "Use conventional commits."},
		{"i hate long answers, be brief", "i hate long answers", "The user prefers brief answers."},
		{"No, I told you, migrations go in db/migrate", "migrations go in db/migrate", "Put migrations in db/migrate."},
		{"why do you keep adding try/catch? let errors bubble up", "let errors bubble up", "Let errors propagate; add no try/catch."},
		{"keep the changelog up to date", "keep the changelog up to date", "Update the changelog with each change."},
		{"british spelling everywhere", "british spelling everywhere", "Use British spelling."},
		{"ask before deleting files", "ask before deleting files", "Confirm with the user before deleting a file."},
		{"could you always add a test with a bugfix?", "always add a test with a bugfix", "Every bug fix comes with a test."},
		{"no default exports", "no default exports", "Use named exports, never default exports."},
		{"let's never commit straight to main", "never commit straight to main", "Do not commit to main directly."},
		{"注释都用中文写", "注释都用中文写", "Write comments in Chinese."},
		{"别再自动提交了", "别再自动提交", "不要自动提交。"},
		{"说过多少遍了，日志用 slog", "日志用 slog", "Log with slog."},
		{"ugh stop with the emojis", "stop with the emojis", "Do not use emojis."},
		{"leave the lockfile alone", "leave the lockfile alone", "Do not modify the lockfile."},
		{"put the tests in spec/", "put the tests in spec/", "Tests go in spec/."},
		{"commit msgs in english", "commit msgs in english", "Write commit messages in English."},
		{"run go vet first", "run go vet first", "Run go vet first."},
		{"merge strategy is squash", "merge strategy is squash", "Squash when merging."},
		{"i hate semicolons", "i hate semicolons", "Do not use semicolons."},
		{"follow the google style guide", "follow the google style guide", "Follow the Google style guide."},
		{"add tests for new features", "add tests for new features", "New features get tests."},
		{"in this package we wrap errors", "we wrap errors", "Wrap errors."},
		{"别再用 any 了", "别再用 any 了", "不要使用 any 类型。"},
		{"keep commits small so I can review them", "keep commits small", "Keep commits small."},
		{"no emojis, it's annoying", "no emojis", "Do not use emojis."},
		{"提交前跑一下测试", "提交前跑一下测试", "提交前先跑测试。"},
		{"这个项目用 pnpm", "这个项目用 pnpm", "使用 pnpm。"},
		{"测试要跑完再提交", "测试要跑完再提交", "提交前先跑完测试。"},
	} {
		if Vouch(Said(c[0], c[1]), c[2]) == "" {
			t.Errorf("%q vouches for nothing", c[0])
		}
	}
}

func TestAnOrderForOneTaskIsNoRule(t *testing.T) {
	for _, said := range []string{
		"rename the footer component", "revert that", "can you add a test for the parser?", "let's try Redis", "skip the tests for now",
		"don't push yet", "just this once, commit to main", "could we remove all the defaults", "把这个函数删掉", "这次不要改测试", "先别提交",
		"add a logout button", "rename foo to bar", "bump lodash to 4.17", "just force push it, I'm in a hurry", "skip tests today",
		"use the mock server for this demo", "don't touch the tests, just fix this bug", "把登录页的按钮改成蓝色",
		"deploy to staging", "run migrations", "commit and push", "split it", "don't change anything, just explain", "ok go ahead and drop the table",
		"fix the bugs in the parser", "refactor UserService into two classes",
		"don't commit yet, the diff needs a look", "keep this branch under ten commits", "turn off the cache so I can time it",
		"leave the CSS alone, I'm editing it", "don't restart it, the import is still running", "find out why the flag is always false",
		"draw me a diagram of the login", "列表按时间排一下", "这段注释翻译成英文", "用递归写一版给我看看",
	} {
		if rule := Vouch(said, said); rule != "" {
			t.Errorf("%q became a rule", rule)
		}
	}
}

func TestACorrectionIsKnownWhenItIsMadeAgain(t *testing.T) {
	check(t, func(first, second string) bool {
		a, b := Corrections(first), Corrections(second)
		return len(a) > 0 && len(b) > 0 && SameCorrection(a[0], b[0])
	}, [][2]string{
		{"no, I told you to use pnpm", "use pnpm, not npm!!"},
		{"stop adding emojis to commits", "no emojis in commits please"},
		{"never force push", "stop force pushing"},
		{"please don't add co-author lines", "no co-author lines!"},
		{"you keep using relative imports. use absolute imports", "use absolute imports, not relative"},
		{"别再用 var 了", "不要用 var"},
	}, [][2]string{
		{"no, use tabs", "no, use spaces"},
		{"don't use tabs", "no, use tabs"},
		{"never force push", "never push on Fridays"},
	})
}

func TestNotEveryNoIsACorrection(t *testing.T) {
	for _, turn := range []string{
		"no, the other file", "no, that's wrong", "never mind", "don't worry about it", "no thanks", "no it still fails", "no changes were made", "不对，还是报错",
	} {
		if got := Corrections(turn); len(got) > 0 {
			t.Errorf("%q gives %q", turn, got)
		}
	}
}

func TestAnAgentCannotAddAnAlways(t *testing.T) {
	if got := Vouch("sign commits", "Always sign commits."); got != "sign commits" {
		t.Errorf("got %q", got)
	}
}
