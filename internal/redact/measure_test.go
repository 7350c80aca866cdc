package redact_test

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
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

// BenchmarkRealSource counts the lines that are altered in the source files under the folders of
// $SOURCE. Tests are left out, since they hold made-up secrets that are rightly removed.
func BenchmarkRealSource(b *testing.B) {
	var files []string
	var size int64
	isSource := regexp.MustCompile(`\.(go|py|js|mjs|ts|tsx|rs|java|rb|php|c|h|cpp|sh|pl|pm)$`)
	isTest := regexp.MustCompile(`(?i)test|[./]spec|example|fixture`)
	for _, root := range filepath.SplitList(os.Getenv("SOURCE")) {
		err := fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() || !isSource.MatchString(path) || isTest.MatchString(path) {
				return err
			}
			text, err := os.ReadFile(filepath.Join(root, path))
			// Larger files, and those with very long lines, are generated.
			if len(text) < 200<<10 && len(text) < 100*bytes.Count(text, []byte("\n")) {
				files, size = append(files, string(text)), size+int64(len(text))
			}
			return err
		})
		if err != nil {
			b.Fatal(err)
		}
	}
	if len(files) == 0 {
		b.Skip("set SOURCE to folders of source code")
	}
	b.SetBytes(size)
	r, lines, altered := newRedactor(b), 0, 0
	for b.Loop() {
		lines, altered = 0, 0
		for _, text := range files {
			clean, kinds := r.Redact(text)
			if lines += strings.Count(text, "\n"); len(kinds) == 0 {
				continue
			}
			for line := range strings.Lines(text) {
				if !strings.Contains(clean, line) {
					altered++
					b.Logf("%.200s", strings.TrimSpace(line))
				}
			}
		}
	}
	b.ReportMetric(float64(lines), "lines")
	b.ReportMetric(float64(altered), "altered")
}
