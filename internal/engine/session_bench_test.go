package engine

import (
	"fmt"
	"testing"
	"time"
)

// BenchmarkALongSession times a prompt, its edit and its answer, early and late in a session of 2,000 prompts.
// The early ones are the first that find earlier work to judge, as all the late ones do.
func BenchmarkALongSession(b *testing.B) {
	const prompts, timed, notes = 2000, 200, 300
	for b.Loop() {
		k := newKit(b)
		for n := range notes {
			k.remember(fmt.Sprintf("The service widget%d listens on port %d.", n, 7000+n))
		}
		var early, late time.Duration
		for n := range prompts {
			subject := fmt.Sprint("widget", n%(2*notes))
			prompt, began := fmt.Sprintf("Which port does %s listen on? Log it at start %d.", subject, n), time.Now()
			do(k, k.Context, k.agent("long"), ContextRequest{Prompt: prompt, Compacted: n%100 == 99})
			k.work("long", prompt, "It now logs the port of "+subject+" when it starts.", editing(subject+".go", subject))
			if n >= 2*notes && n < 2*notes+timed {
				early += time.Since(began)
			} else if n >= prompts-timed {
				late += time.Since(began)
			}
		}
		b.ReportMetric(early.Seconds()*1000/timed, "ms/early")
		b.ReportMetric(late.Seconds()*1000/timed, "ms/late")
	}
}
