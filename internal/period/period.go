// Package period finds the stretches of time that a question names, in English and Chinese,
// and the commonest ones in Japanese and Korean.
//
// Memories lie in the past, so a date without a year is the latest one that has begun.
// Weeks start on Monday, and seasons are those of the northern hemisphere.
package period

import (
	"time"
	"unicode/utf8"
)

// Period is a stretch of time and the words that name it.
type Period struct {
	// From is its first instant, or zero if it has no start. To is the first instant after it.
	From, To time.Time
	// Start and End are the byte offsets of the words.
	Start, End int
}

// Find returns the periods that text names, in order. They are reckoned in now's time zone.
// Digits must be ASCII, as they are after NFKC normalisation.
func Find(text string, now time.Time) []Period {
	p := parser{scanner: newScanner(text), now: now}
	var found []Period
	for start := 0; start < len(text); {
		p.at = start
		if s, ok := p.phrase(); ok && s.from.Before(s.to) {
			found = append(found, Period{From: s.from, To: s.to, Start: start, End: p.at})
			start = p.at
		} else {
			start = p.after(start)
		}
		for start < len(text) && text[start] == ' ' {
			start++
		}
	}
	return found
}

type parser struct {
	scanner
	now time.Time
	// introduced is true after a word such as "in", which makes "May" a month and "2024" a year.
	introduced bool
}

// rule reads one way to name a period. If it fails, its caller goes back to where it began.
type rule func(*parser) (span, bool)

func (p *parser) first(rules ...rule) (span, bool) {
	start := p.at
	for _, r := range rules {
		if s, ok := r(p); ok {
			return s, true
		}
		p.at = start
	}
	return span{}, false
}

func (p *parser) phrase() (span, bool) {
	p.introduced = false
	if p.text[p.at] >= utf8.RuneSelf {
		return p.first((*parser).chinesePhrase)
	}
	if isDigit(p.text[p.at]) {
		return p.first((*parser).chinesePhrase, (*parser).englishPhrase)
	}
	if !isLetter(p.text[p.at]) {
		return span{}, false
	}
	return p.first((*parser).englishPhrase)
}

// numericDate reads 2026-03-31, 2026/3/31, 2026-03, and 31/3/2026 where only one order can be meant.
func (p *parser) numericDate() (span, bool) {
	a, width := p.digits()
	if width == 0 || p.at == len(p.text) {
		return span{}, false
	}
	separator := p.text[p.at : p.at+1]
	if !p.touching("-", "/", ".") {
		return span{}, false
	}
	b, middleWidth := p.digits()
	if !p.touching(separator) {
		if width != 4 || middleWidth != 2 || separator == "." || !p.atWordEnd() {
			return span{}, false
		}
		return p.date(a, b, 0, month)
	}
	c, lastWidth := p.digits()
	if !p.atWordEnd() || p.beforeClockTime() {
		return span{}, false
	}
	switch {
	case width == 4:
		return p.date(a, b, c, day)
	case lastWidth == 4 && (a > 12 || a == b):
		return p.date(c, b, a, day)
	case lastWidth == 4 && b > 12:
		return p.date(c, a, b, day)
	}
	return span{}, false
}
