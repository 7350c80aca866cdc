package settings

import (
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"bowhead/internal/memory"
)

func load(t *testing.T, text string) (Settings, error) {
	t.Helper()
	file := NewFile(t.TempDir())
	if err := os.WriteFile(file.Path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return file.Load()
}

func TestAFileReadsAlikeHoweverItIsSaved(t *testing.T) {
	const clean = "halfLifeDays = 60\nexclude = ['客户']\n\n[dream]\nwindowEnd = 6\n"
	want := Default()
	want.HalfLifeDays, want.Exclude, want.Dream.WindowEnd = 60, []string{"客户"}, 6
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for _, text := range []string{clean, "\uFEFF" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), wide, strings.ToLower(clean)} {
		if got, err := load(t, text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q gives %+v, %v", text, got, err)
		}
	}
}

func TestAMistakeIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"enabled = true\nexlude = []":  `line 2: unknown setting "exlude"`,
		"hitTopK = 'three'":            "line 1",
		"hitTopK = 11":                 "hitTopK is 11; set it from 0 to 10",
		"halfLifeDays = nan":           "halfLifeDays",
		"timeZone = 'Mars/Olympus'":    "IANA",
		"redactPatterns = ['ok', '(']": "pattern 2",
	} {
		if _, err := load(t, text); !errors.Is(err, memory.Invalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

func TestARunningProcessSeesASavedChange(t *testing.T) {
	home := t.TempDir()
	running, changed := NewFile(home), Default()
	for _, hits := range []int{1, 2} {
		changed.HitTopK = hits
		if err := NewFile(home).Save(changed); err != nil {
			t.Fatal(err)
		}
		if got, err := running.Load(); err != nil || got.Preferences != changed.Preferences {
			t.Fatalf("got %+v, %v", got, err)
		}
	}
}

func TestAnOldPluginsConfigIsHonoured(t *testing.T) {
	want := Default().Preferences
	want.InjectLimit, want.Enabled, want.Dream.WindowStart = 8, false, 1
	got, err := Default().Overlay([]byte(`{"injectLimit": 8, "enabled": false, "titleMax": 40, "dream": {"windowStart": 1}}`))
	if err != nil || got != want {
		t.Fatalf("got %+v, %v", got, err)
	}
}
