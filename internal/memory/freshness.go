package memory

import (
	"math"
	"time"
)

// FadedBelow is the freshness under which a note counts as faded: two half-lives unused.
const FadedBelow = 0.25

// Fades reports whether m loses freshness with disuse.
func (m *Memory) Fades() bool { return !m.Pinned && !m.Level.Standing() }

// Freshness is 1 when m was just used, and halves with each halfLife of disuse.
func (m *Memory) Freshness(now time.Time, halfLife time.Duration) float64 {
	if !m.Fades() {
		return 1
	}
	return Decay(now.Sub(m.UsedAt), halfLife)
}

// Decay is the freshness left after being unused for so long. A clock that went back gives 1,
// and so does a halfLife of zero, which switches fading off.
func Decay(unused, halfLife time.Duration) float64 {
	if unused <= 0 || halfLife <= 0 {
		return 1
	}
	return math.Exp2(-float64(unused) / float64(halfLife))
}
