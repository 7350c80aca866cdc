package engine

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"bowhead/internal/episode"
	"bowhead/internal/memory"
)

// timeWaits has another process try small writes until stop, which returns the longest that one waited.
func (k *kit) timeWaits() (stop func() time.Duration) {
	other, done, longest := k.second(), make(chan struct{}), make(chan time.Duration)
	go func() {
		var most time.Duration
		for {
			start := time.Now()
			_ = other.gate.Probe(k.t.Context())
			most = max(most, time.Since(start))
			select {
			case <-done:
				longest <- most
				return
			case <-time.After(20 * time.Millisecond):
			}
		}
	}()
	return func() time.Duration {
		close(done)
		return <-longest
	}
}

// BenchmarkWholeStore times the operations that read or rewrite the whole store.
func BenchmarkWholeStore(b *testing.B) {
	for _, size := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			k := newKit(b)
			batch := make([]memory.Portable, MaxImportBatch)
			for start := 0; start < size; start += len(batch) {
				for i := range batch {
					n := start + i
					batch[i].Level, batch[i].Session, batch[i].Speaker = memory.LevelTurn, fmt.Sprint("s", n/50), memory.SpeakerUser
					batch[i].Content = strings.Repeat(fmt.Sprintf("Shard %d owns range %d, and moves at night. ", n, 7*n), 4)
				}
				do(k, k.Import, k.user, ImportRequest{Memories: batch, Continued: true})
			}
			made := do(k, k.BackUp, k.user, None{})
			timed := func(name string, op func()) {
				b.Run(name, func(b *testing.B) {
					stop := k.timeWaits()
					for b.Loop() {
						op()
					}
					b.ReportMetric(stop().Seconds(), "s-locked")
					b.ReportMetric(float64(made.Bytes)/1e6, "MB")
				})
			}
			timed("verify", k.wantIntact)
			timed("backup", func() { must(b, os.Remove(do(k, k.BackUp, k.user, None{}).Path)) })
			var erased int
			timed("erase", func() {
				erased++
				do(k, k.Erase, k.user, EraseRequest{Session: fmt.Sprint("s", erased)})
			})
			timed("restore", func() { k.restoreBackup("1") })
		})
	}
}

// BenchmarkSpool times a tool call's capture as a hook does it, beside one that goes straight to the store.
func BenchmarkSpool(b *testing.B) {
	k := newKit(b)
	turn := answered("")
	turn.Calls = []episode.Call{{Kind: episode.Command, Command: "go test ./..."}}
	k.say("s", "Run the tests.")
	b.Run("direct", func(b *testing.B) {
		for b.Loop() {
			do(k, k.Capture, k.agent("s"), CaptureRequest{Turns: []CapturedTurn{turn}})
		}
	})
	b.Run("spooled", func(b *testing.B) {
		for b.Loop() {
			k.hear("s", turn)
			_, err := k.FoldSession(b.Context(), "s")
			must(b, err)
		}
	})
}
