package period

import "time"

type unit int

const (
	hour unit = iota + 1
	day
	week
	weekend
	month
	quarter
	year
)

// span includes from and excludes to.
type span struct{ from, to time.Time }

func add(t time.Time, u unit, n int) time.Time {
	switch u {
	case hour:
		return t.Add(time.Duration(n) * time.Hour)
	case day:
		return t.AddDate(0, 0, n)
	case week, weekend:
		return t.AddDate(0, 0, 7*n)
	case month:
		return t.AddDate(0, n, 0)
	case quarter:
		return t.AddDate(0, 3*n, 0)
	default:
		return t.AddDate(n, 0, 0)
	}
}

// midnight returns the first instant of a day, whose fields may overflow as in time.Date.
func (p *parser) midnight(y int, m time.Month, d int) time.Time {
	t := time.Date(y, m, d, 0, 0, 0, 0, p.now.Location())
	if t.Hour() > 12 { // The clocks went forward at midnight, and time.Date chose the evening before.
		_, t = t.ZoneBounds()
	}
	return t
}

func (p *parser) days(y int, m time.Month, d, count int) span {
	return span{p.midnight(y, m, d), p.midnight(y, m, d+count)}
}

func (p *parser) months(y int, m time.Month, count int) span {
	return span{p.midnight(y, m, 1), p.midnight(y, m+time.Month(count), 1)}
}

// daysSinceMonday is 0 on a Monday.
func daysSinceMonday(t time.Time) int { return (int(t.Weekday()) + 6) % 7 }

// calendar returns the unit that lies n from the present one: -1 and week give last week.
func (p *parser) calendar(u unit, n int) span {
	y, m, d := p.now.Date()
	monday := d - daysSinceMonday(p.now)
	switch u {
	case hour:
		return span{add(p.now, hour, n-1), add(p.now, hour, n+1)}
	case day:
		return p.days(y, m, d+n, 1)
	case week:
		return p.days(y, m, monday+7*n, 7)
	case weekend:
		return p.days(y, m, monday+7*n+5, 2)
	case month:
		return p.months(y, m+time.Month(n), 1)
	case quarter:
		return p.months(y, m-(m-1)%3+time.Month(3*n), 3)
	default:
		return p.months(y+n, time.January, 12)
	}
}

// weekday returns a day, counted from Monday as 0, of the week that lies n from the present one.
func (p *parser) weekday(n, weekday int) span {
	y, m, d := p.now.Date()
	return p.days(y, m, d-daysSinceMonday(p.now)+7*n+weekday, 1)
}

// trailing returns the n units that end now, and the rest of today.
func (p *parser) trailing(u unit, n int) span {
	from := add(p.now, u, -n)
	if u != hour {
		from = p.midnight(from.Date())
	}
	return span{from, p.calendar(day, 0).to}
}

func (p *parser) since(start time.Time) span { return span{start, p.calendar(day, 0).to} }

// between joins two periods. "From March to May" in April starts in the March before that May.
func between(first, last span) span {
	if !first.from.Before(last.to) && first.from.Before(add(last.to, year, 1)) {
		first.from = add(first.from, year, -1)
	}
	return span{first.from, last.to}
}

func isYear(y int) bool { return 1970 <= y && y < 2100 }

// date returns a day or a month, if there is one. A year of 0 is the latest in which it has begun.
func (p *parser) date(y, m, d int, u unit) (span, bool) {
	if m < 1 || m > 12 || y != 0 && !isYear(y) {
		return span{}, false
	}
	if u == month {
		return p.inYear(y, time.Month(m), 1), true
	}
	if y == 0 {
		y = p.now.Year()
		if p.midnight(y, time.Month(m), d).After(p.now) {
			y--
		}
	}
	s := p.days(y, time.Month(m), d, 1)
	return s, s.from.Day() == d
}

// inYear returns some months of a year. A year of 0 is the latest in which they have begun.
func (p *parser) inYear(y int, first time.Month, count int) span {
	if y == 0 {
		y = p.now.Year()
		if first > p.now.Month() {
			y--
		}
	}
	return p.months(y, first, count)
}

// third returns the start, middle or end of a span, for 0, 1 or 2.
func (s span) third(n int) span {
	length := s.to.Sub(s.from) / 3
	from := s.from.Add(time.Duration(n) * length)
	return span{from, from.Add(length)}
}
