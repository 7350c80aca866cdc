package redact_test

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzRedact(f *testing.F) {
	for _, name := range []string{"secrets.txt", "harmless.txt"} {
		for _, s := range samples(f, name, 1) {
			f.Add(s.text)
		}
	}
	r, marker := newRedactor(f), regexp.MustCompile(`\[redacted:[a-z-]+\]`)
	f.Fuzz(func(t *testing.T, text string) {
		clean, kinds := r.Redact(text)
		if again, more := r.Redact(clean); again != clean || len(more) > 0 {
			t.Errorf("not idempotent: %q, then %q", clean, again)
		}
		if (len(kinds) == 0) != (clean == text) || utf8.ValidString(text) && !utf8.ValidString(clean) {
			t.Errorf("got %q %v", clean, kinds)
		}
		rest := text
		for _, kept := range marker.Split(clean, -1) {
			var found bool
			if _, rest, found = strings.Cut(rest, kept); !found {
				t.Fatalf("%q is not from the text", kept)
			}
		}
	})
}

func BenchmarkRedact(b *testing.B) {
	r := newRedactor(b)
	for name, text := range map[string]string{
		"plain":   "We moved the nightly export to the new queue because the old one dropped jobs under load.",
		"cues":    "The token is refreshed by the auth service, and the password is kept in the keychain.",
		"chinese": "夜间导出任务已经迁到新的队列，因为旧队列在高负载下会丢任务。",
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				r.Redact(text)
			}
		})
	}
}

// BenchmarkRepeatedCues shows that speed per byte does not fall as text made only of cues grows.
func BenchmarkRepeatedCues(b *testing.B) {
	r := newRedactor(b)
	for _, cue := range []string{
		"password=", "password is ", "密码", "sk-", "eyJ-", "://a:", " -p", "cookie=a=b;", `token:"`, "echo ", "key ", "@tcp(",
		"-----BEGIN PRIVATE KEY-----", "-----END PRIVATE KEY-----", "login(", "[redacted:", "secret=\"'", "password=\"`",
		"$6$", "connect(\"", "net user ", ":5432:", "sk_X_a_1Bc2De3Fg4Hi5Jk(",
		"|key", "|key|key|\n|-|-|\n|a|b|\n", "jwt.sign({", " -u ", "kind: Secret\ndata:\n", "kind: Secret\ndata:\n  data: a\n", "\x1b[1m", "%3D", " key\n---\n", "key\", ",
		"a,token\n", "token  a\n", "1| token\n", "(token) values ('a'", "token: default\n ", "&amp;\\n", "--from-literal=a=",
	} {
		for name, size := range map[string]int{"64K": 64 << 10, "256K": 256 << 10} {
			text := strings.Repeat(cue, size/len(cue))
			b.Run(cue+"/"+name, func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					r.Redact(text)
				}
			})
		}
	}
}
