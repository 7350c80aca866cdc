package period

import (
	"slices"
	"strings"
	"time"
)

// startsEnglishPeriod spares most words from being tried against every rule. Digits give no word.
func startsEnglishPeriod(word string) bool {
	switch word {
	case "", "q", "today", "tonight", "yesterday", "day", "week", "weekend", "last", "past", "previous", "this",
		"early", "mid", "late", "beginning", "start", "middle", "end", "first", "second", "third", "fourth":
		return true
	}
	return englishNumber(word) > 0 || englishMonth(word) > 0 || englishSeason(word) > 0 || strings.HasSuffix(word, "day")
}

// englishPhrase reads a period with the word that introduces it, or a range.
func (p *parser) englishPhrase() (span, bool) {
	opening := p.peek()
	p.introduced = p.word("in", "on", "of", "during", "since", "after", "before", "until", "between", "from")
	s, ok := p.englishPeriod()
	if !ok {
		return s, false
	}
	switch opening {
	case "since", "after":
		return p.since(s.from), true
	case "before", "until":
		// The period itself is included: people tell of things after they happen.
		return span{to: s.to}, true
	}
	end := p.at
	if p.word("to", "until", "through") || opening == "between" && p.word("and") {
		p.introduced = true
		if last, ok := p.englishPeriod(); ok {
			if opening == "between" && s.from.After(last.to) || s.from.After(add(last.to, year, 1)) {
				// "Between May and June 2020" gives the year once.
				s.from = add(s.from, year, last.from.Year()-s.from.Year())
			}
			return between(s, last), true
		}
	}
	p.at = end
	return s, true
}

func (p *parser) englishPeriod() (span, bool) {
	p.word("the")
	if !startsEnglishPeriod(p.peek()) {
		return span{}, false
	}
	return p.first((*parser).numericDate, (*parser).englishDate, (*parser).englishWeekBefore, (*parser).englishRelative,
		(*parser).englishAgo, (*parser).englishPart, (*parser).englishMonths, (*parser).englishWeekday)
}

func (p *parser) englishRelative() (span, bool) {
	switch {
	case p.word("today", "tonight"):
		return p.calendar(day, 0), true
	case p.word("yesterday"):
		return p.calendar(day, -1), true
	case p.word("day"):
		return p.calendar(day, -2), p.word("before") && p.word("yesterday")
	case p.word("this"):
		if p.word("morning", "afternoon", "evening") {
			return p.calendar(day, 0), true
		}
		if p.word("past") {
			return p.englishTrailing()
		}
		return p.englishNamed(0)
	case p.word("past"):
		return p.englishTrailing()
	case p.word("last", "previous"):
		if p.word("night") {
			return p.calendar(day, -1), true
		}
		if p.introduced && strings.HasSuffix(p.text[:p.at], "the last") && englishUnit(p.peek()) != 0 {
			s, ok := p.englishTrailing()
			return s, ok && p.peek() != "of"
		}
		return p.first(func(p *parser) (span, bool) { return p.englishNamed(-1) }, (*parser).englishTrailing)
	}
	return span{}, false
}

// englishNamed reads what follows "this", for 0, or "last", for -1.
func (p *parser) englishNamed(n int) (span, bool) {
	word := p.peek()
	p.skipWord()
	if u := englishUnit(word); u != 0 {
		return p.calendar(u, n), u > day && p.peek() != "of"
	}
	if weekday := englishDayOfWeek(word); weekday >= 0 {
		if weekday < daysSinceMonday(p.now) {
			n = 0
		}
		return p.weekday(n, weekday), true
	}
	first, count := englishSeason(word), 3
	if first == 0 {
		first, count = englishMonth(word), 1
	}
	s := p.inYear(0, first, count)
	if n < 0 && s.to.After(p.now) {
		s = p.months(s.from.Year()-1, first, count)
	}
	return s, first > 0 && (n < 0 || word != "may")
}

// englishTrailing reads what follows "past": "week", "3 days", "few months".
func (p *parser) englishTrailing() (span, bool) {
	n, _ := p.englishCount()
	u := englishUnit(p.peek())
	p.skipWord()
	return p.trailing(u, max(n, 1)), u != 0 && p.peek() != "of"
}

func (p *parser) englishAgo() (span, bool) {
	n, vague := p.englishCount()
	u := englishUnit(p.peek())
	p.skipWord()
	if n == 0 || u == 0 || !p.word("ago") {
		return span{}, false
	}
	if vague {
		return span{p.calendar(u, -n-1).from, p.calendar(u, -1).to}, true
	}
	return p.calendar(u, -n), true
}

// englishWeekBefore reads "the week before 3 May" and "the Friday before 3 May".
func (p *parser) englishWeekBefore() (span, bool) {
	if word := p.peek(); englishDayOfWeek(word) < 0 && word != "week" && word != "weekend" {
		return span{}, false
	}
	p.skipWord()
	if !p.word("before") {
		return span{}, false
	}
	if p.word("last") {
		return p.calendar(week, -2), true
	}
	s, ok := p.first((*parser).numericDate, (*parser).englishDate)
	return span{add(s.from, week, -1), s.to}, ok
}

// englishPart reads "early May", "the end of 2025" and "the first week of May".
func (p *parser) englishPart() (span, bool) {
	word := p.peek()
	p.skipWord()
	place, isWeek := slices.Index([]string{"first", "second", "third", "fourth", "last"}, word), true
	if place < 0 || !p.word("week", "weekend") {
		place, isWeek = slices.Index([]string{"early", "mid", "late", "beginning", "middle", "end", "start"}, word), false
	}
	if place < 0 {
		return span{}, false
	}
	_ = p.word("of", "in") || p.touching("-")
	p.introduced = true
	s, ok := p.first((*parser).englishMonths, (*parser).englishRelative)
	switch {
	case !isWeek:
		return s.third(place % 3), ok
	case word == "last":
		return span{add(s.to, week, -1), s.to}, ok
	}
	return span{add(s.from, week, place), add(s.from, week, place+1)}, ok
}

// englishDate reads "3 May", "3rd of May, 2025" and "May 3".
func (p *parser) englishDate() (span, bool) {
	d := p.englishDay()
	if d > 0 {
		p.word("of")
	}
	word := p.peek()
	m := englishMonth(word)
	if m == 0 {
		return span{}, false
	}
	p.skipWord()
	dayFirst := d > 0
	if !dayFirst {
		p.touching(".")
		d = p.englishDay()
	}
	y := p.englishYear()
	// In "step 3 may fail", may is a verb.
	if d == 0 || p.beforeClockTime() || word == "may" && dayFirst && y == 0 && !p.introduced {
		return span{}, false
	}
	return p.date(y, int(m), d, day)
}

func (p *parser) englishDay() int {
	start := p.at
	d, width := p.digits()
	if width > 0 {
		p.touching("st", "nd", "rd", "th")
	}
	if width > 2 || !p.atWordEnd() {
		p.at = start
		return 0
	}
	return d
}

// englishYear reads the year that may follow a month or a day, or returns 0.
func (p *parser) englishYear() int {
	start := p.at
	_ = p.touching(",") || p.word("of")
	if y, _ := p.digits(); isYear(y) && p.atWordEnd() {
		return y
	}
	if p.word("last") && p.word("year") {
		return p.now.Year() - 1
	}
	p.at = start
	return 0
}

// englishMonths reads a month, a season, a quarter or a year.
func (p *parser) englishMonths() (span, bool) {
	word := p.peek()
	p.skipWord()
	first, count := englishMonth(word), 1
	switch {
	case word == "":
		y, _ := p.digits()
		return p.inYear(y, time.January, 12), p.introduced && isYear(y) && p.atWordEnd() && !isMeasure(p.peek())
	case word == "q":
		q, _ := p.digits()
		return p.inYear(p.englishYear(), time.Month(3*q-2), 3), 1 <= q && q <= 4 && p.atWordEnd()
	case first == 0:
		first, count = englishSeason(word), 3
	}
	y := p.englishYear()
	// Alone, a season is too often something else: "in Spring" names a framework.
	return p.inYear(y, first, count), first > 0 && p.atWordEnd() && (y > 0 || p.introduced && count == 1)
}

// englishWeekday reads the day in "what did we do on Monday". Without "did" it may be any Monday.
func (p *parser) englishWeekday() (span, bool) {
	const lookBack = 120
	weekday := englishDayOfWeek(p.peek())
	if weekday < 0 || !p.introduced || !strings.Contains(p.text[max(p.at-lookBack, 0):p.at], "did ") {
		return span{}, false
	}
	p.skipWord()
	if weekday > daysSinceMonday(p.now) {
		return p.weekday(-1, weekday), true
	}
	return p.weekday(0, weekday), true
}

// englishCount reads how many units, or returns 0.
func (p *parser) englishCount() (n int, vague bool) {
	if n, width := p.digits(); width > 0 {
		return n, false
	}
	for range 2 { // "A few" has two words.
		word := p.peek()
		if n > 1 || englishNumber(word) == 0 {
			break
		}
		n, vague = englishNumber(word), word == "few" || word == "several" || word == "couple"
		p.skipWord()
	}
	if vague {
		p.word("of")
	}
	return n, vague
}

func englishNumber(word string) int {
	switch word {
	case "a", "an":
		return 1
	case "couple":
		return 2
	case "few", "several":
		return 4
	}
	return 1 + slices.Index([]string{
		"one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
	}, word)
}

func englishUnit(word string) unit {
	names := []string{"hour", "day", "week", "weekend", "month", "quarter", "year"}
	return unit(1 + slices.Index(names, strings.TrimSuffix(word, "s")))
}

func englishMonth(word string) time.Month {
	if len(word) < 3 {
		return 0
	}
	for i, name := range [...]string{
		"january", "february", "march", "april", "may", "june",
		"july", "august", "september", "october", "november", "december",
	} {
		if word == name || word == name[:3] || word == "sept" && name == "september" {
			return time.Month(i + 1)
		}
	}
	return 0
}

// englishSeason returns a season's first month.
func englishSeason(word string) time.Month {
	switch word {
	case "spring":
		return time.March
	case "summer":
		return time.June
	case "autumn", "fall":
		return time.September
	case "winter":
		return time.December
	}
	return 0
}

// englishDayOfWeek counts from Monday as 0, and returns -1 for another word.
func englishDayOfWeek(word string) int {
	return slices.Index([]string{"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"}, word)
}

// isMeasure reports whether a word makes the number before it an amount, as in "in 2000 ms".
func isMeasure(word string) bool {
	return word == "ms" || word == "px" || word == "kb" || word == "mb" ||
		len(word) > 3 && strings.HasSuffix(word, "s") && word != "does"
}
