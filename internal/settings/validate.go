package settings

import (
	"time"

	"bowhead/internal/memory"
	"bowhead/internal/redact"
)

type bound struct {
	key              string
	value, low, high int
}

func checkBounds(bounds ...bound) error {
	for _, b := range bounds {
		if b.value < b.low || b.value > b.high {
			return memory.Errorf(memory.Invalid, "%s is %d; set it from %d to %d", b.key, b.value, b.low, b.high)
		}
	}
	return nil
}

// Validate names the first preference that is out of range.
func (p Preferences) Validate() error {
	for _, zone := range []string{p.TimeZone, p.Dream.TimeZone} {
		if _, err := time.LoadLocation(zone); err != nil {
			return memory.Errorf(memory.Invalid, "unknown timeZone %q; use an IANA name such as Asia/Shanghai", zone)
		}
	}
	if inRange := p.HalfLifeDays >= 0 && p.HalfLifeDays <= 36_500; !inRange {
		return memory.Errorf(memory.Invalid, "halfLifeDays is %g; set it from 0 to 36500", p.HalfLifeDays)
	}
	if p.ModelContext != 0 && p.ModelContext < 2000 {
		return memory.Errorf(memory.Invalid, "modelContext is %d; set it to 2000 or more, or to 0", p.ModelContext)
	}
	return checkBounds(
		bound{"recallLimit", p.RecallLimit, 1, 50},
		bound{"injectLimit", p.InjectLimit, 0, 30},
		bound{"hitTopK", p.HitTopK, 0, 10},
		bound{"openingTokens", p.OpeningTokens, 200, 50_000},
		bound{"hitTokens", p.HitTokens, 200, 50_000},
		bound{"selectTurns", p.SelectTurns, 0, 1000},
		bound{"reflectTurns", p.ReflectTurns, 1, 1000},
		bound{"dailyTokens", p.DailyTokens, 0, 1_000_000_000},
		bound{"dream.windowStart", p.Dream.WindowStart, 0, 24},
		bound{"dream.windowEnd", p.Dream.WindowEnd, 0, 24},
		bound{"dream.idleMinutes", p.Dream.IdleMinutes, 0, 10_080},
		bound{"dream.checkMinutes", p.Dream.CheckMinutes, 1, 1440},
		bound{"dream.liveHours", p.Dream.LiveHours, 0, 87_600},
	)
}

// Validate names the first setting that cannot be used.
func (s Settings) Validate() error {
	if err := s.Preferences.Validate(); err != nil {
		return err
	}
	if _, err := redact.New(s.RedactPatterns); err != nil {
		return err
	}
	if agent := s.BackgroundAgent; agent != "" && agent != "claude" && agent != "codex" {
		return memory.Errorf(memory.Invalid, "backgroundAgent is %.24q; set it to claude or codex, or leave it empty", agent)
	}
	return checkBounds(
		bound{"maxNotes", s.MaxNotes, 1, 100_000_000},
		bound{"maxTurns", s.MaxTurns, 1, 100_000_000},
		bound{"maxRecords", s.MaxRecords, 1, 100_000_000},
	)
}
