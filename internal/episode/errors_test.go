package episode

import (
	"slices"
	"strings"
	"testing"

	"bowhead/internal/memory"
)

func crash(function string) string {
	return "panic: runtime error: index out of range [4] with length 2\n\ngoroutine 9 [running]:\n" +
		"testing.tRunner.func1(0xc0001)\n\t/go/src/testing/testing.go:1 +0x1\nexample.com/shop/" + function + "(0xc0002)\n\t/src/x.go:3 +0x2\n"
}

func gradle(test, cause string) string {
	return "> Task :shop:test FAILED\n\n" + test + " > starts FAILED\n    " + cause +
		"\n\nFAILURE: Build failed with an exception.\n\n* What went wrong:\nExecution failed for task ':shop:test'.\n\nBUILD FAILED in 9s"
}

func gradleTask(task, cause string) string {
	return "> Task :app:" + task + " FAILED\n\n* What went wrong:\nExecution failed for task ':app:" + task + "'.\n> " + cause + "\n\nBUILD FAILED in 9s"
}

func TestAPastedErrorIsKnownWhenACommandMeetsIt(t *testing.T) {
	for _, failure := range []string{
		"Execution failed for task ':app:compileJava'.\n> Could not resolve the ledger module for configuration ':app:image'.",
		"psycopg.errors.CardinalityViolation: ON CONFLICT DO UPDATE command cannot affect row a second time",
	} {
		if pasted := Signatures(PastedError("again\n" + failure)); len(pasted) == 0 || !slices.Equal(pasted, Signatures(Telling(failure))) {
			t.Errorf("%q is not known again", failure)
		}
	}
}

func TestTellingKeepsTheCause(t *testing.T) {
	for output, want := range map[string]string{
		"dial tcp 127.0.0.1:6379: connect: connection refused\nFAIL\nFAIL\tshop/cart\t0.01s\n[exit code: 1]":                     "dial tcp 127.0.0.1:6379: connect: connection refused",
		"\x1b[31mError: Cannot find module 'left-pad'\x1b[0m\r\n    at load (node:internal:1)\r\nnpm ERR! code 1":                "Error: Cannot find module 'left-pad'",
		"Traceback (most recent call last):\n  File \"a.py\", line 2, in total\n    raise_error(rows[name])\nKeyError: 'region'": "KeyError: 'region'",
		"[db] Warning: could not parse a row\n--- FAIL: TestSum (0.00s)\n    sum_test.go:8: got 3, want 4\nFAIL":                 "--- FAIL: TestSum (0.00s)\nsum_test.go:8: got 3, want 4",
		"Lade Pakete\nDatei ist gesperrt\nmake: *** [all] Error 2":                                                               "Datei ist gesperrt",
		crash("cart.(*Cart).Sum"):          "panic: runtime error: index out of range [4] with length 2 @ cart.(*Cart).Sum",
		"Exit code 1\nFAIL\n1 test failed": "",

		// What passing tests log is no cause.
		"[cache] Entry 4 is too old, dropping it\n[cache] Entry 5 is too old, dropping it":                                  "",
		"Reading the old index\n" + strings.Repeat("    at load (a.js:1)\n", 6):                                             "",
		"console.error: could not reach the mock\n● cart › adds tax\nTypeError: rate is not a function":                     "● cart › adds tax\nTypeError: rate is not a function",
		"error: mock is closed on purpose\n(pass) closes\nerror: no rate for the region\n(fail) cart adds tax":              "error: no rate for the region\n(fail) cart adds tax",
		"def test_missing_rate():\nwith pytest.warns(MissingRate):\nE KeyError: 'north region'":                             "E KeyError: 'north region'",
		"cart.go:3:9: undefined: rate table\nFAIL\tshop/cart [build failed] and more\nmake: could not finish the whole run": "cart.go:3:9: undefined: rate table\nFAIL shop/cart [build failed] and more\nmake: could not finish the whole run",
	} {
		got := Telling(output)
		if got != want {
			t.Errorf("of %q\ngot  %q\nwant %q", output, got, want)
		}
		if again := Telling(got); again != got {
			t.Errorf("%q became %q the second time", got, again)
		}
	}
}

func TestAPanicInRustIsKnownByItsMessage(t *testing.T) {
	panicking := func(place, message string) string {
		return "thread 'main' panicked at " + place + ":\n" + message + "\nstack backtrace:\n   0: std::panicking::begin_panic\n   1: shop::tick"
	}
	known := Signatures(PastedError("again\n" + panicking("src/seal.rs:9:2", "ledger is sealed twice")))
	if again := Signatures(Telling(panicking("src/seal.rs:14:2", "ledger is sealed twice"))); len(known) == 0 || !slices.Equal(known, again) {
		t.Errorf("pasted it is %v, and met again %v", known, again)
	}
	if other := Signatures(Telling(panicking("src/seal.rs:9:2", "tariff table is empty"))); slices.Equal(known, other) {
		t.Error("another message has the same signature")
	}
}

func TestSignaturesKnowAnErrorAgain(t *testing.T) {
	const refused = "dial tcp 127.0.0.1:6379: connect: connection refused"
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{refused, "--- FAIL: TestCart (0.2s)\n    cart_test.go:31: " + refused + "\nFAIL", true},
		{refused, "failed to warm the cache: " + refused, true},
		{"Error: cannot open /home/a/shop/db.lock after 30s", `Error: cannot open C:\work\shop\db.lock after 5s`, true},
		{"error: job 9f3c2a1b failed at 2026-01-02T03:04:05Z: quota", "error: job 77aa01ff failed at 2027-11-12T13:14:15Z: quota", true},
		{crash("cart.(*Cart).Sum"), strings.ReplaceAll(crash("cart.(*Cart).Sum"), "[4]", "[7]"), true},
		{refused, strings.ReplaceAll(refused, "6379", "5432"), false},
		{crash("cart.(*Cart).Sum"), crash("tax.Rate"), false},
		{"a.ts(1,2): error TS2304: no such thing", "a.ts(1,2): error TS2305: no such thing", false},
		{"cat: a.txt: No such file or directory", "sh: run.sh: No such file or directory", false},
		{"FAIL\nexit status 1", "FAIL\nexit status 1", false},

		{"E ValueError: No tariff band covers 'zones/eu.csv'", "E ValueError: No tariff band covers 'zones/new/uk.csv'", true},
		{"Error: could not load a/b.json", "Error: could not load c/d.json", false},
		{"Error: failed to scan /a/1.png\n\nCaused by:\n    Too many open sockets", "Error: failed to sync /b\n\nCaused by:\n    Too many open sockets", true},
		{gradle("CartIT", "java.lang.IllegalStateException: No ledger is mounted"), gradle("TaxIT", "java.lang.IllegalStateException: No ledger is mounted"), true},
		{gradle("CartIT", "java.lang.IllegalStateException: No ledger is mounted"), gradle("CartIT", "java.net.BindException: Address in use"), false},
		{gradleTask("compileJava", "Failed to transform the ledger module"), gradleTask("test", "Failed to transform the ledger module"), true},
		{gradleTask("compileJava", "Failed to transform the ledger module"), gradleTask("compileJava", "Could not reserve the daemon's heap"), false},
		{"SQLSTATE[HY000]: General error: Incorrect string value 'a' for column 'name'", "SQLSTATE[HY000]: General error: Incorrect string value 'b' for column 'city'", true},
		{"TypeError: Cannot read properties of undefined (reading 'zone')", "TypeError: Cannot read properties of undefined (reading 'weight')", false},
		{"a.ts(1,2): error TS2339: Property 'zone' is absent on interface type 'Parcel'", "a.ts(1,2): error TS2339: Property 'tax' is absent on interface type 'Cart'", false},
		{"Shop::TariffError:\n  no band for the zone: tried 4 (of 4)", "Shop::TariffError: no band for the zone", true},
		{"Shop::BadSeal (seal is worn) event=evt_3q8xlm", "Shop::BadSeal (seal is worn) event=evt_7r2kqp", true},
		{"E assert 0 == 1\nFAILED t.py::test_cart - assert 0 == 1", "E assert 2 == 1\nFAILED t.py::test_cart - assert 2 == 1", true},
		{"E assert 0 == 1\nFAILED t.py::test_cart - assert 0 == 1", "E assert 0 == 1\nFAILED t.py::test_tax - assert 0 == 1", false},
	} {
		known := Signatures(Telling(c.a))
		if same := slices.ContainsFunc(Signatures(Telling(c.b)), func(s memory.Clue) bool { return slices.Contains(known, s) }); same != c.same {
			t.Errorf("%q and %q: same is %t", c.a, c.b, same)
		}
	}
}

func TestFailuresFindWhatMadeThemPass(t *testing.T) {
	failed := memory.Step{Command: "go test ./...", Failed: true, Error: "no database"}
	for want, later := range map[string][]memory.Step{
		"":                                     {{Command: "go test ./... | tail"}, {Command: "go vet ./..."}, {Command: "go test -run TestOther ./..."}},
		"\nPassed as `go test -p 1 ./...`":     {{Command: "go test -p 1 ./..."}},
		"\nPassed as `DB=local go test ./...`": {{Command: "ls"}, {Command: "DB=local go test ./..."}},
		"\nPassed after `make db`":             {{Command: "make db"}, {Command: "cd . && go test ./... 2>&1"}},
		"\nPassed after changing store/connect.go": {{File: "internal/store/connect.go"}, failed, {Command: "go test ./..."}},
	} {
		failures := Failures(append([]memory.Step{failed}, later...))
		if want = "\nFailed: `go test ./...` → no database" + want; len(failures) != 1 || failures[0].Lines() != want {
			t.Errorf("got %+v, want %q", failures, want)
		}
	}
}

func TestARemedyIsOnlyWhatMadeTheDifference(t *testing.T) {
	const cause = "the hook found unformatted files"
	for want, later := range map[string][]string{
		"":                                     {"git commit --no-verify"},
		"\nPassed after `make fmt`":            {"make fmt", "git commit && git push"},
		"\nPassed as `make fmt && git commit`": {"make fmt && git commit"},
	} {
		steps := []memory.Step{{Command: "git commit", Failed: true, Error: cause, Signatures: Signatures(cause)}}
		for _, command := range later {
			steps = append(steps, memory.Step{Command: command})
		}
		if want != "" {
			want = "\nFailed: `git commit` → " + cause + want
		}
		e := Episode{[]Exchange{{Request: &memory.Memory{Trace: &memory.Trace{Steps: steps}}}}}
		if got := e.Remedy(Signatures(cause)).Lines; got != want {
			t.Errorf("after %q: got %q, want %q", later, got, want)
		}
	}
}

func FuzzTelling(f *testing.F) {
	f.Add(crash("a.b"))
	f.Add("--- FAIL: A\n a.go:1: 错误 \x1b[1m'x' 127.0.0.1:80:\n| \n> 1 | x")
	f.Fuzz(func(t *testing.T, output string) {
		telling := Telling(output)
		if len(telling) > 8*tellingLines*maxTellingLine {
			t.Fatalf("%d bytes were kept", len(telling))
		}
		Signatures(telling)
		Signatures(PastedError(output))
	})
}
