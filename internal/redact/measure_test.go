package redact_test

import (
	"regexp"
	"strings"
	"testing"
)

// BenchmarkErrorRates reports misses and false alarms over many random fillings of each file.
// No test asserts untuned.txt: its worth is that the detectors were not fitted to it.
func BenchmarkErrorRates(b *testing.B) {
	r, marker := newRedactor(b), regexp.MustCompile(`\[redacted:[a-z-]+\]`)
	for _, name := range []string{"secrets.txt", "harmless.txt", "untuned.txt"} {
		b.Run(name, func(b *testing.B) {
			var secrets, missed, harmless, alarms float64
			for seed := uint64(1); b.Loop(); seed++ {
				for _, s := range samples(b, name, seed) {
					clean, _ := r.Redact(s.text)
					wrong := 0.0
					if marker.ReplaceAllString(clean, "⟦⟧") != s.want {
						wrong = 1
						b.Log(clean)
					}
					if strings.Contains(s.want, "⟦") {
						secrets, missed = secrets+1, missed+wrong
					} else {
						harmless, alarms = harmless+1, alarms+wrong
					}
				}
			}
			b.ReportMetric(100*missed/max(secrets, 1), "%missed")
			b.ReportMetric(100*alarms/max(harmless, 1), "%alarms")
		})
	}
}
