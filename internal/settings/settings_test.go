package settings

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"bowhead/internal/memory"
)

func load(t *testing.T, text string) (Settings, error) {
	t.Helper()
	return fileWith(t, text).Load()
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
		"hitTopK = 'three'":            "line 1: hitTopK takes a whole number",
		"\n[dream]\nenabled = 1":       "line 3: dream.enabled takes true or false",
		"dream = {windowEnd = 'six'}":  "dream.windowEnd takes a whole number",
		"dream = 3":                    "dream is a table",
		"exclude = '~/clients'":        "exclude takes a list of texts",
		"exclude = [\n'a',\n":          "`bowhead settings set exclude VALUE`",
		"[projects]\n'~/a' = 3":        "line 2: a folder in projects takes",
		"hitTopK = 1\nhitTopK = 2":     "line 2: hitTopK stands twice",
		"[dream\n":                     "line 1: a table's name",
		"\n[[dream]]\n":                "line 2: a table's name",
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

func TestATypeErrorInThePluginsConfigNamesTheSetting(t *testing.T) {
	_, err := Default().Overlay([]byte(`{"dream": {"windowStart": "one"}}`))
	if err == nil || !strings.HasSuffix(err.Error(), "dream.windowStart takes a whole number") {
		t.Fatal(err)
	}
}
