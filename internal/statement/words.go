package statement

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

type role uint8

const (
	// A term carries a statement's matter, and grammar only frames it.
	term role = iota
	grammar
	negation
	// A pause ends a clause, and a stop a sentence.
	pause
	stop
)

var roles = sync.OnceValue(func() map[string]role {
	roles := map[string]role{}
	for r, list := range map[role]string{
		grammar: `a an the our my your their its his her this that these those i we you me us it they them he she user
			is are am be was were been has have had do does did must should shall can will would need needs
			in on at to for from with by of into as per and or so then than there here
			please pls plz just also now always ever all any some very really btw ok okay
			use uses used using prefer prefers want wants
			的 了 吧 啊 呀 哦 嘛 啦 都 就 请 把 被 是 在 和 与 也 个 这 那 我 你 们 用 要 再`,
		negation: `not no never cannot nor without avoid dont doesnt cant instead rather 不 没 别 勿 禁`,
		pause:    `, : — – ( ) 、 but because`,
		stop:     `. ; ! ? 。 …`,
	} {
		for text := range strings.FieldsSeq(list) {
			roles[text] = r
		}
	}
	return roles
})

// word is a word, a mark, or one character of a script without spaces.
type word struct {
	// raw is as it was typed, and text in lower case.
	raw, text, stem string
	role            role
	// capital is true for a capital letter that does not merely open the sentence.
	capital bool
	// code is true between backticks.
	code bool
	// denied is true from a negation to the end of its clause.
	denied bool
}

type words []word

// wordPattern keeps paths, addresses, versions and options whole.
var wordPattern = pattern("`[^`\\n]{1,300}`|" + `[\p{Han}\p{Hiragana}\p{Katakana}]|\b[Cc](?:\+\+|#)|(?:--?|[.~]?/|[.#$@%])?` +
	letters + `(?:[-./:@'\\~#$+%]{1,3}` + letters + `)*/?|[.,;:!?…—–()、。%=\n]`)

const letters = `[^\s\pP\pS\pZ\pC\p{Han}\p{Hiragana}\p{Katakana}]+(?:_+[\p{Latin}\d]*)*`

func read(text string) words {
	var ws words
	for _, piece := range wordPattern().FindAllString(normalise(text), -1) {
		if span, isCode := strings.CutPrefix(piece, "`"); isCode {
			span = strings.TrimSuffix(span, "`")
			ws = append(ws, word{raw: span, text: strings.ToLower(span), stem: strings.ToLower(span), code: true})
			continue
		}
		for _, raw := range takeApart(piece) {
			w := word{raw: raw, text: strings.ToLower(raw)}
			w.stem, w.role = stemOf(strings.TrimSuffix(w.text, "/")), roles()[w.text]
			if len(ws) > 0 {
				last := ws[len(ws)-1]
				w.capital = raw != w.text && last.role != stop
				// The A of "option A", whatever is assigned, and an English word amid Chinese are values.
				if raw == "A" && last.role == term || last.text == "=" && w.role < pause || last.unspaced() && !w.unspaced() && w.role == grammar {
					w.role = term
				}
				// "Instead of" and "rather than" deny what follows. Alone, neither word does.
				if (last.text == "instead" || last.text == "rather") && w.text != "of" && w.text != "than" {
					ws[len(ws)-1].role, last.role = grammar, grammar
				}
				w.denied = w.role < pause && (last.denied || last.role == negation)
			}
			ws = append(ws, w)
		}
	}
	return ws
}

var measure = pattern(`^([\d.]+)(?i)(ms|s|min|h|d|[kmgt]b|px|am|pm)$`)

// takeApart splits a contraction, and a number from its unit.
func takeApart(piece string) []string {
	head, tail, found := strings.Cut(piece, "'")
	switch {
	case piece == "\n":
		return []string{";"}
	case found && strings.EqualFold(tail, "t"):
		return []string{"not"}
	case found && len(tail) <= 2:
		return []string{head}
	case piece[0] <= '9':
		if parts := measure().FindStringSubmatch(piece); parts != nil {
			return parts[1:]
		}
	}
	return []string{piece}
}

func stemOf(text string) string {
	if at := slices.Index([]string{"zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"}, text); at >= 0 {
		return strconv.Itoa(at)
	}
	if len(text) > 30 || strings.ContainsFunc(text, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return text
	}
	env := snowballstem.NewEnv(text)
	english.Stem(env)
	return env.Current()
}

func (w word) unspaced() bool {
	r, _ := utf8.DecodeRuneInString(w.text)
	return isUnspaced(r)
}

// flatDenial is false for a negation that often only sets something aside, such as "without" or "instead of".
func (w word) flatDenial() bool {
	return w.role == negation && !slices.Contains([]string{"no", "without", "avoid", "instead", "rather"}, w.text)
}

// figure reports a number, a time or a version.
func (w word) figure() bool {
	digits := strings.TrimLeft(w.stem, "$v")
	return digits != "" && strings.Trim(digits, "0123456789.:-/") == "" && strings.ContainsFunc(digits, unicode.IsDigit) ||
		w.unspaced() && strings.Contains("零一二两三四五六七八九十百千万", w.text)
}

// literal reports a number, an identifier, a path, an option or code.
func (w word) literal() bool {
	return w.role == term && (w.code || strings.HasPrefix(w.text, "-") || strings.ContainsAny(w.text, `0123456789_./\@#$+`))
}

func (w word) plural() bool {
	return w.role == term && !w.literal() && strings.HasSuffix(w.text, "s") && !strings.HasSuffix(w.text, "ss")
}

// specific reports a word that no paraphrase may change.
func (w word) specific() bool { return w.literal() || w.role == term && w.capital }

func (ws words) filter(keep func(word) bool) words {
	return slices.DeleteFunc(slices.Clone(ws), func(w word) bool { return !keep(w) })
}

func (ws words) terms() words { return ws.filter(func(w word) bool { return w.role == term }) }

// spoken leaves out the marks.
func (ws words) spoken() words { return ws.filter(func(w word) bool { return w.role < pause }) }

func (ws words) negative() bool {
	return slices.ContainsFunc(ws, func(w word) bool { return w.role == negation })
}

// split cuts ws after each stop, and after each pause too if so asked.
func (ws words) split(from role) []words {
	var parts []words
	for len(ws) > 0 {
		end := cmp.Or(slices.IndexFunc(ws, func(w word) bool { return w.role >= from })+1, len(ws))
		parts, ws = append(parts, ws[:end:end]), ws[end:]
	}
	return parts
}

type set map[string]bool

// stems returns those of the terms. A command counts by its words.
func (ws words) stems() set {
	stems := set{}
	for _, w := range ws {
		for _, part := range w.parts() {
			stems[part] = true
		}
	}
	return stems
}

func (w word) parts() []string {
	switch {
	case w.role != term:
		return nil
	case !w.code && !w.literal() && strings.Contains(w.text, "-"):
		// People write "squash-merge" and "squash merge" as they please.
		return word{raw: strings.ReplaceAll(w.text, "-", " "), code: true}.parts()
	case !w.code:
		return []string{w.stem}
	}
	var parts []string
	for _, inner := range read(w.raw).terms() {
		parts = append(parts, inner.stem)
	}
	return parts
}

func (s set) shared(other set) int {
	count := 0
	for key := range s {
		if other[key] {
			count++
		}
	}
	return count
}

// share returns how much of s, from 0 to 1, is in other too.
func (s set) share(other set) float64 { return float64(s.shared(other)) / float64(max(len(s), 1)) }

// Overlap returns the share of a note's words, from 0 to 1, that another text has too.
func Overlap(text, note string) float64 { return read(note).stems().share(read(text).stems()) }
