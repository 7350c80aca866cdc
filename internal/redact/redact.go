// Package redact replaces secrets in text with [redacted:KIND] and leaves the rest as it was.
//
// Every built-in detector starts from a literal cue and reads a bounded stretch around it, so
// time is linear and text without cues costs a few substring searches. Randomness alone is never
// a cue: commit hashes, UUIDs and checksums are worth remembering.
package redact

import (
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strings"

	"bowhead/internal/memory"
)

// The kinds that name no provider.
const (
	kindPassword      = "password"
	kindToken         = "token"
	kindKey           = "api-key"
	kindSecret        = "secret"
	kindPrivateKey    = "private-key"
	kindAuthorization = "authorization"
	kindCookie        = "cookie"
	kindJWT           = "jwt"
	kindWebhook       = "webhook"
	kindCustom        = "custom"
)

const (
	markerStart = "[redacted:"
	maxKind     = 32
	// masked stands for each byte of a marker while detectors run, so that its kind is no cue.
	masked = 0
	// maxPasses bounds the rescans of a result, whose markers can bring a cue and a value together.
	maxPasses = 8
)

// Redactor finds secrets. It is safe for concurrent use.
type Redactor struct {
	custom []*regexp.Regexp
}

// New returns a Redactor that also removes what extraPatterns match. They are RE2 expressions;
// where one has a group named "secret", only that group is removed.
func New(extraPatterns []string) (*Redactor, error) {
	r := &Redactor{}
	for i, pattern := range extraPatterns {
		re, err := regexp.Compile(pattern)
		if err != nil {
			return nil, memory.Errorf(memory.Invalid, "pattern %d of redactPatterns is not an RE2 expression; correct it: %w", i+1, err)
		}
		if re.MatchString("") {
			return nil, memory.Errorf(memory.Invalid, "pattern %d of redactPatterns matches empty text; make it require at least one character", i+1)
		}
		r.custom = append(r.custom, re)
	}
	return r, nil
}

// Redact returns text without its secrets, and the distinct kinds that it removed.
// Redacting the result again changes nothing.
func (r *Redactor) Redact(text string) (clean string, kinds []string) {
	for range maxPasses {
		spans := r.find(text)
		if len(spans) == 0 {
			break
		}
		var out strings.Builder
		kept := 0
		for _, secret := range spans {
			out.WriteString(text[kept:secret.start])
			out.WriteString(markerStart + secret.kind + "]")
			kept = secret.end
			if !slices.Contains(kinds, secret.kind) {
				kinds = append(kinds, secret.kind)
			}
		}
		out.WriteString(text[kept:])
		text = out.String()
	}
	return text, kinds
}

// find returns the secrets in text, in order and apart from each other and from markers.
func (r *Redactor) find(text string) []span {
	original := r.detect(text)
	for _, reading := range readings(text) {
		for _, lines := range reading.news() {
			s := r.detect(reading.text[lines.start:lines.end])
			for _, secret := range s.outsideMarkers(merge(s.spans)) {
				secret.start, secret.end = lines.start+secret.start, lines.start+secret.end
				original.spans = append(original.spans, reading.original(secret))
			}
		}
	}
	return original.outsideMarkers(merge(original.spans))
}

func (r *Redactor) detect(text string) *scan {
	s := newScan(text)
	// Where two detectors find the same start, the earlier one names the kind.
	s.privateKeys()
	s.providerTokens()
	s.urls()
	s.headers()
	s.commands()
	s.positions()
	s.namedValues()
	s.manifests()
	s.loginCalls()
	s.strongPasswords()
	for _, re := range r.custom {
		group := max(re.SubexpIndex("secret"), 0)
		for _, match := range re.FindAllStringSubmatchIndex(text, -1) {
			s.add(match[2*group], match[2*group+1], kindCustom)
		}
	}
	return s
}

type span struct {
	start, end int
	kind       string
}

// scan is one pass over one text.
type scan struct {
	text string
	// lower is text with ASCII letters in lower case and markers masked. Offsets are the same.
	lower   string
	markers []span
	spans   []span
	// longRunStart and longRunEnd bound the last value that was longer than maxValue.
	longRunStart, longRunEnd int
	// header runs from the start of the last table's header to the end of its rows.
	header span
}

func newScan(text string) *scan {
	s := &scan{text: text}
	lower := []byte(text)
	for i, c := range lower {
		if isUpper(c) {
			lower[i] = c + 'a' - 'A'
		}
	}
	for start := range occurrences(text, markerStart) {
		end := skip(text, start+len(markerStart), maxKind, func(c byte) bool { return isLower(c) || c == '-' })
		if at(text, end) == ']' {
			s.markers = append(s.markers, span{start: start, end: end + 1})
			clear(lower[start : end+1])
		}
	}
	s.lower = string(lower)
	return s
}

func (s *scan) add(start, end int, kind string) {
	if start < end {
		s.spans = append(s.spans, span{start, end, kind})
	}
}

func merge(spans []span) []span {
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var merged []span
	for _, next := range spans {
		if last := len(merged) - 1; last >= 0 && next.start < merged[last].end {
			merged[last].end = max(merged[last].end, next.end)
		} else {
			merged = append(merged, next)
		}
	}
	return merged
}

// outsideMarkers cuts the markers out of ordered spans.
func (s *scan) outsideMarkers(spans []span) []span {
	var outside []span
	markers := s.markers
	for _, secret := range spans {
		for len(markers) > 0 && markers[0].start < secret.end {
			if markers[0].start > secret.start {
				outside = append(outside, span{secret.start, markers[0].start, secret.kind})
			}
			secret.start = max(secret.start, markers[0].end)
			if markers[0].end > secret.end {
				break
			}
			markers = markers[1:]
		}
		if secret.start < secret.end {
			outside = append(outside, secret)
		}
	}
	return outside
}

// occurrences yields the offset of each cue in text.
func occurrences(text, cue string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; ; from += len(cue) {
			i := strings.Index(text[from:], cue)
			from += i
			if i < 0 || !yield(from) {
				return
			}
		}
	}
}
