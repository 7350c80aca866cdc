package redact_test

import (
	"bufio"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"bowhead/internal/memory"
	"bowhead/internal/redact"
)

func newRedactor(t testing.TB, patterns ...string) *redact.Redactor {
	t.Helper()
	r, err := redact.New(patterns)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// sample is a line of a file in testdata with its random parts filled in.
type sample struct {
	text string
	// want is the text with ⟦⟧ in place of each secret.
	want string
}

// samples reads a file in which ⟦…⟧ encloses a secret, ⏎ is a newline, ␛ an escape, ¦ nothing, and ‹a20› is
// 20 random characters. No token-shaped string is committed, so the repository trips no scanner.
func samples(t testing.TB, name string, seed uint64) []sample {
	t.Helper()
	file, err := os.Open("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	const digits, lower, upper = "0123456789", "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	alphabets := map[byte]string{
		'a': digits + lower + upper, 'b': digits + lower + upper + "+/", 'u': digits + lower + upper + "-_",
		'd': digits, 'h': digits + "abcdef", 'l': digits + lower, 'C': upper + "234567",
	}
	random := rand.New(rand.NewPCG(seed, 0))
	part, secret := regexp.MustCompile(`‹\w\d+›`), regexp.MustCompile(`(?s)⟦.*?⟧`)
	var all []sample
	for lines := bufio.NewScanner(file); lines.Scan(); {
		if lines.Text() == "" || strings.HasPrefix(lines.Text(), "## ") {
			continue
		}
		text := part.ReplaceAllStringFunc(lines.Text(), func(spec string) string {
			spec = strings.Trim(spec, "‹›")
			length, _ := strconv.Atoi(spec[1:])
			filled := make([]byte, length)
			for i := range filled {
				filled[i] = alphabets[spec[0]][random.IntN(len(alphabets[spec[0]]))]
			}
			return string(filled)
		})
		text = strings.NewReplacer("⏎", "\n", "␛", "\x1b", "¦", "").Replace(text)
		all = append(all, sample{strings.NewReplacer("⟦", "", "⟧", "").Replace(text), secret.ReplaceAllString(text, "⟦⟧")})
	}
	return all
}

func TestRemovesTheSecretAndNothingElse(t *testing.T) {
	r, marker := newRedactor(t), regexp.MustCompile(`\[redacted:[a-z-]+\]`)
	for _, name := range []string{"secrets.txt", "harmless.txt"} {
		for _, s := range samples(t, name, 1) {
			clean, kinds := r.Redact(s.text)
			if marker.ReplaceAllString(clean, "⟦⟧") != s.want || (len(kinds) == 0) != (clean == s.text) {
				t.Errorf("%q\n got %q %v\nwant %q", s.text, clean, kinds, s.want)
			}
		}
	}
}

func TestNamesEachKindOnce(t *testing.T) {
	token := "ghp_" + strings.Repeat("a1B", 12)
	clean, kinds := newRedactor(t).Redact(fmt.Sprintf("GH_TOKEN=%s, again %s, and the password is pl0ver-88", token, token))
	want := "GH_TOKEN=[redacted:github-token], again [redacted:github-token], and the password is [redacted:password]"
	if clean != want || !slices.Equal(kinds, []string{"github-token", "password"}) {
		t.Errorf("got %q %v", clean, kinds)
	}
}

func TestUsersAddPatterns(t *testing.T) {
	r := newRedactor(t, `ACME-\d{4}`, `badge (?P<secret>\d+)`, `red\w+`)
	want := "[redacted:custom] opens it, with badge [redacted:custom]"
	for _, text := range []string{"ACME-1234 opens it, with badge 77", want} {
		if clean, _ := r.Redact(text); clean != want {
			t.Errorf("got %q", clean)
		}
	}
}

func TestRefusesUnusablePatterns(t *testing.T) {
	for _, pattern := range []string{`(`, `a*`, ``} {
		if _, err := redact.New([]string{"fine", pattern}); !errors.Is(err, memory.Invalid) || !strings.Contains(err.Error(), "pattern 2") {
			t.Errorf("%q: %v", pattern, err)
		}
	}
}

func TestIsSafeForConcurrentUse(t *testing.T) {
	r := newRedactor(t)
	var group sync.WaitGroup
	for _, s := range samples(t, "secrets.txt", 1)[:8] {
		group.Go(func() {
			if clean, _ := r.Redact(s.text); clean == s.text {
				t.Errorf("kept %q", s.text)
			}
		})
	}
	group.Wait()
}
