package importer

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

var (
	errNoTime        = errors.New("is not a time that Bowhead can read; write it like 2026-03-01 or 2026-03-01T09:00:00Z")
	errAmbiguousDate = errors.New("does not show which number is the day, the month and the year; write it like 2026-03-01")
	errAmbiguousZone = errors.New("names its zone by letters that several zones share; use an offset such as +08:00")
)

var (
	// clockPattern is the time of day and the zone that may end a date.
	clockPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:t|_|,? at |,? |日)(上午|下午)? ?(\d{1,2})[:时](\d\d)分?(?::?(\d\d)秒?(?:[.,](\d+))?)? ?([ap]\.?m\.?)?` +
			` ?([a-z]{1,5})? ?(?:([+-])(\d{1,2}):?(\d\d)?)?(?: [a-z]{3,5}| ?\(.*\)|\[.*\])?$`)
	})
	datePartPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d+|[a-z]+`) })
)

// parseTime reads a time as programs and people write it. One without a zone is in zone.
func parseTime(text string, zone *time.Location) (time.Time, error) {
	if t, err := time.Parse(time.RFC3339, text); err == nil {
		return inRange(t)
	}
	text = strings.Join(strings.Fields(text), " ")
	for _, layout := range [...]string{"20060102", "20060102150405", "20060102T150405", "20060102T150405Z0700", time.ANSIC} {
		if t, err := time.ParseInLocation(layout, text, zone); err == nil && t.Year() >= 1900 && t.Year() < 2200 {
			return t.UTC(), nil
		}
	}
	if number, err := strconv.ParseFloat(text, 64); err == nil {
		return fromEpoch(number)
	}
	text = strings.ToLower(text)
	var sinceMidnight clock
	if match := clockPattern().FindStringSubmatch(text); match != nil {
		var err error
		if sinceMidnight, zone, err = parseClock(match, zone); err != nil {
			return time.Time{}, err
		}
		text = strings.TrimSuffix(text, match[0])
	}
	year, month, day, err := parseDate(text)
	if err != nil {
		return time.Time{}, err
	}
	if date := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC); date.Day() != day || int(date.Month()) != month {
		return time.Time{}, errNoTime
	}
	c := sinceMidnight
	return inRange(time.Date(year, time.Month(month), day, c.hour, c.minute, c.second, c.nanosecond, zone))
}

// inRange refuses what an export could not write again.
func inRange(t time.Time) (time.Time, error) {
	if t = t.UTC(); t.Year() < 1 || t.Year() > 9999 {
		return time.Time{}, errNoTime
	}
	return t, nil
}

// fromEpoch tells seconds from their fractions by size, which is sure from 1973 to 5138.
func fromEpoch(number float64) (time.Time, error) {
	if number == 0 {
		return time.Time{}, nil
	}
	for perSecond := 1.0; perSecond <= 1e9; perSecond *= 1000 {
		if seconds := number / perSecond; seconds >= 1e8 && seconds < 1e11 {
			return time.UnixMilli(int64(seconds*1000 + 0.5)).UTC(), nil
		}
	}
	return time.Time{}, errNoTime
}

type clock struct{ hour, minute, second, nanosecond int }

// parseClock reads a match of clockPattern.
func parseClock(match []string, zone *time.Location) (clock, *time.Location, error) {
	half, zoneName, sign := match[1]+match[6], match[7], match[8]
	c := clock{atoi(match[2]), atoi(match[3]), atoi(match[4]), atoi((match[5] + "000000000")[:9])}
	if c.hour > 23 || c.minute > 59 || c.second > 60 || atoi(match[9]) > 14 || atoi(match[10]) > 59 {
		return c, nil, errNoTime
	}
	if half != "" && c.hour <= 12 {
		c.hour %= 12
		if half == "下午" || half[0] == 'p' {
			c.hour += 12
		}
	}
	switch {
	case sign != "":
		return c, time.FixedZone("", atoi(sign+"1")*(atoi(match[9])*3600+atoi(match[10])*60)), nil
	case zoneName == "z" || zoneName == "utc" || zoneName == "gmt":
		return c, time.UTC, nil
	case zoneName != "":
		return c, nil, errAmbiguousZone
	}
	return c, zone, nil
}

func parseDate(text string) (year, month, day int, err error) {
	var numbers []string
	for _, part := range datePartPattern().FindAllString(text, 8) {
		switch named := monthNamed(part); {
		case part[0] <= '9':
			numbers = append(numbers, part)
		case named > 0 && month == 0:
			month = named
		case !isDateFiller(part):
			return 0, 0, 0, errNoTime
		}
	}
	switch {
	case month > 0 && len(numbers) == 2 && len(numbers[0]) == 4:
		return atoi(numbers[0]), month, atoi(numbers[1]), nil
	case month > 0 && len(numbers) == 2 && len(numbers[1]) == 4:
		return atoi(numbers[1]), month, atoi(numbers[0]), nil
	case month > 0 && len(numbers) == 2:
		return 0, 0, 0, errAmbiguousDate
	case month > 0 || len(numbers) != 3:
		return 0, 0, 0, errNoTime
	}
	first, second, third := atoi(numbers[0]), atoi(numbers[1]), atoi(numbers[2])
	switch {
	case len(numbers[0]) == 4:
		return first, second, third, nil
	case len(numbers[2]) != 4:
	case first > 12 || first == second:
		return third, second, first, nil
	case second > 12:
		return third, first, second, nil
	}
	return 0, 0, 0, errAmbiguousDate
}

func monthNamed(word string) int {
	for month := time.January; month <= time.December && len(word) >= 3; month++ {
		if strings.HasPrefix(strings.ToLower(month.String()), word) {
			return int(month)
		}
	}
	return 0
}

// isDateFiller reports whether word is a weekday or the like of "th" and "of".
func isDateFiller(word string) bool {
	for day := time.Sunday; day <= time.Saturday && len(word) >= 3; day++ {
		if strings.HasPrefix(strings.ToLower(day.String()), word) {
			return true
		}
	}
	return word == "st" || word == "nd" || word == "rd" || word == "th" || word == "of"
}

// atoi reads digits that a pattern has matched. None give 0.
func atoi(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
