package prose

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

func repeated(format string, count int) string {
	var lines strings.Builder
	for n := range count {
		fmt.Fprintf(&lines, format+"\n", n)
	}
	return lines.String()
}

func TestSplitKeepsWhatWasTyped(t *testing.T) {
	for name, paste := range map[string]string{
		"a log":          repeated("09:14:02 INFO served page %d", 40),
		"a listing":      repeated(" delete mode 100644 img/tile%d.png", 40),
		"a fence":        "```\nplain words in a fence\n```\n",
		"wrapped errors": "open store: lock file: resource busy\n",
		"a stack": "panic: bad shard\n\ngoroutine 7 [running]:\nshop/cart.(*Cart).Sum(0xc000, 0x2)\n\t/src/cart/sum.go:9 +0x1\n" +
			"FAIL\n",
		"CRLF": strings.ReplaceAll(repeated("09:14:02 INFO served page %d", 9), "\n", "\r\n"),
	} {
		own, pasted := Split("Look at this\n"+paste+"\n为什么会这样？", "[gap]")
		if own != "Look at this\n[gap]\n为什么会这样？" || pasted == "" {
			t.Errorf("%s: own is %q", name, own)
		}
	}
}

func TestAListOfOrdersIsNotAPaste(t *testing.T) {
	for _, typed := range []string{
		repeated("- keep port %d open", 6),
		"never push\nnever rebase\nnever squash\nnever amend",
		"Two things: first the parser. Then this: the lexer, ok?",
	} {
		if own, pasted := Split(typed, ""); own != strings.TrimSpace(typed) || pasted != "" {
			t.Errorf("of %q, %q was taken for a paste", typed, pasted)
		}
	}
}

func TestFitKeepsAQuestionBetweenTwoPastes(t *testing.T) {
	log := repeated("09:14:02 INFO served page %d", 2000)
	fitted := Fit(log+"\nWhich shard holds the carts?\n\n"+log, 4000)
	if len(fitted) > 4000 || !strings.Contains(fitted, "Which shard holds the carts?") {
		t.Fatalf("%d bytes: %.200s", len(fitted), fitted)
	}
}

func TestQuestions(t *testing.T) {
	for text, want := range map[string][2]bool{
		"whats the retry limit":         {true, false},
		"Why did we drop the queue?":    {true, true},
		"上次为什么换掉队列":                     {true, true},
		"can you rename the package?":   {false, false},
		"we tried that, so use the map": {false, false},
	} {
		if got := [2]bool{Asks(text), LooksBack(text)}; got != want {
			t.Errorf("%q: asks and looks back are %v, want %v", text, got, want)
		}
	}
}

func FuzzSplit(f *testing.F) {
	f.Add("hi\n```\nx\n```\n\ufeff- a\n12:00:00 b\r\n为什么？")
	f.Fuzz(func(t *testing.T, turn string) {
		own, pasted := Split(turn, "")
		if len(own)+len(pasted) > len(turn) {
			t.Fatalf("%q grew to %q and %q", turn, own, pasted)
		}
		if fitted := Fit(turn, 100); len(fitted) > 100 || utf8.ValidString(turn) && !utf8.ValidString(fitted) {
			t.Fatalf("%q was fitted as %q", turn, fitted)
		}
		Questions(turn)
	})
}
