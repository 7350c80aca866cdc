package engine

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"bowhead/internal/memory"
)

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
					for b.Loop() {
						op()
					}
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
