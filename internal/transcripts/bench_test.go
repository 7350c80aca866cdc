package transcripts

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// BenchmarkImport imports 250 MB of Claude Code's transcripts into an empty store. The code that
// is read and written in them is this repository's, and the prose is its manual's.
func BenchmarkImport(b *testing.B) {
	const megabytes, exchanges, callsEach = 250, 12, 8
	var code, prose []string
	for pattern, into := range map[string]*[]string{"../*/*.go": &code, "../../docs/*.md": &prose} {
		files, _ := filepath.Glob(pattern)
		for _, file := range files {
			text, err := os.ReadFile(file)
			if err != nil {
				b.Fatal(err)
			}
			*into = append(*into, strings.SplitAfter(string(text), "\n")...)
		}
	}
	var next int
	some := func(from []string, count int) string {
		next = (next + 7919) % (len(from) - count)
		return strings.Join(from[next:next+count], "")
	}
	for b.Loop() {
		b.StopTimer()
		u := newUser(b)
		var size int
		var at float64
		tick := func() float64 { at++; return at }
		for n := 0; size < megabytes*1e6; n++ {
			c := claude{fmt.Sprint("s", n), u.shop}
			var text strings.Builder
			for range exchanges {
				text.WriteString(c.prompt(tick(), "Explain this:\n"+some(prose, 4)))
				for call := range callsEach {
					path := fmt.Sprintf("src/%d.go", next%500)
					switch call % 4 {
					case 0, 1:
						text.WriteString(c.call(tick(), "Read", object{"file_path": path}, "", object{"toolUseResult": object{"file": object{"content": some(code, 200)}}}))
					case 2:
						text.WriteString(c.call(tick(), "Edit", object{"file_path": path, "old_string": some(code, 10), "new_string": some(code, 30)}, ""))
					case 3:
						text.WriteString(c.call(tick(), "Bash", object{"command": "go test ./..."}, map[int]string{3: "Exit code 1\n" + some(code, 40)}[call]))
					}
				}
				text.WriteString(c.answer(tick(), "It is done.\n"+some(prose, 20)))
			}
			size += text.Len()
			u.write(c.file(), text.String())
		}
		b.SetBytes(int64(size))
		b.StartTimer()
		b.ReportMetric(float64(u.importFound(Job{}).Turns), "turns")
	}
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	b.ReportMetric(float64(stats.Sys)/1e6, "MB-of-memory")
}
