package dream

import "time"

// Night is the daily window in which idle sessions dream.
type Night struct {
	// Start and End are hours from 0 to 24. The window may span midnight; with equal hours it never closes.
	Start, End int
	Zone       *time.Location
	// Idle is how long a session must have been quiet.
	Idle time.Duration
}

// Due reports whether a session whose last turn was at that time should dream now: it has been
// idle at some moment of a night. If the machine slept through that night, it is still due by day.
func (n Night) Due(lastTurn, now time.Time) bool {
	return !n.next(lastTurn.Add(n.Idle)).After(now)
}

// next returns the first moment of the window from t on. It steps through real time, since a
// change of the clocks can skip or repeat the opening hour.
func (n Night) next(t time.Time) time.Time {
	// Every zone's hours begin on a quarter of an hour of UTC.
	const step = 15 * time.Minute
	for !n.holds(t.In(n.Zone).Hour()) {
		t = t.Truncate(step).Add(step)
	}
	return t
}

func (n Night) holds(hour int) bool {
	start, end := n.Start%24, n.End%24
	if start < end {
		return start <= hour && hour < end
	}
	return hour >= start || hour < end
}
