package settings

import (
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"

	"bowhead/internal/memory"
)

func fileWith(t testing.TB, text string) *File {
	t.Helper()
	file := NewFile(t.TempDir())
	if err := os.WriteFile(file.Path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

func TestSetChangesOnlyItsKey(t *testing.T) {
	for _, c := range []struct{ before, key, value, after string }{
		{"", "halfLifeDays", "60", "halfLifeDays = 60\n"},
		{"", "dream.enabled", "false", "[dream]\nenabled = false\n"},
		{"# Mine.\nhitTopK = 2 # was 3", "halflifedays", "60", "# Mine.\nhitTopK = 2 # was 3\nhalfLifeDays = 60\n"},
		{"  HitTopK=2 # was 3\r\n# End.\r\n", "hitTopK", "5", "  HitTopK=5 # was 3\r\n# End.\r\n"},
		{"# Top.\n\n# Nights.\n[dream]\nenabled = false\n", "enabled", "false", "# Top.\n\nenabled = false\n# Nights.\n[dream]\nenabled = false\n"},
		{"[dream]\n[chat]\nmodel = 'm'\n", "dream.windowEnd", "6", "[dream]\nwindowEnd = 6\n[chat]\nmodel = 'm'\n"},
		{"dream.enabled = false\n", "dream.windowEnd", "6", "dream.enabled = false\ndream.windowEnd = 6\n"},
		{"dream = { enabled = false } # x\n", "dream.windowEnd", "6", "dream = {enabled = false, windowEnd = 6} # x\n"},
		{"exclude = [\n  'a',\n] # x\nhitTopK = 1\n", "exclude", `["b"]`, "exclude = ['b'] # x\nhitTopK = 1\n"},
		{"[projects]\n'~/A' = 'a'\n", `projects."~/a"`, "b c", "[projects]\n'~/A' = 'a'\n'~/a' = 'b c'\n"},
		{"", "timeZone", "Asia/Shanghai", "timeZone = 'Asia/Shanghai'\n"},
		// Repairs.
		{"# Mine.\nexclude = [\n  '~/a,\n  '~/b'\n]\n\n# Few.\nhitTopK = 1\n", "exclude", `["~/a"]`, "# Mine.\nexclude = ['~/a']\n\n# Few.\nhitTopK = 1\n"},
		{"hitTopK: 3\n", "hitTopK", "3", "hitTopK = 3\n"},
		{"hitTopK = 3 4\n", "hitTopK", "3", "hitTopK = 3\n"},
		{"hitTopK = 1\nhitTopK = 99\n", "hitTopK", "3", "hitTopK = 3\n"},
		{"[dream]\nenabled = yes\n", "dream.enabled", "true", "[dream]\nenabled = true\n"},
	} {
		file := fileWith(t, c.before)
		err := file.Set(c.key, c.value)
		_, errLoad := file.Load()
		if got, _ := file.text(); got != c.after || err != nil || errLoad != nil {
			t.Errorf("%q with %s = %s gives %q, %v, %v", c.before, c.key, c.value, got, err, errLoad)
		}
	}
}

func TestABadValueChangesNothing(t *testing.T) {
	const text = "hitTopK = 1\n"
	for _, c := range [][3]string{{"hitTopK", "11", "from 0 to 10"}, {"hitTopK", "few", "hitTopK takes a whole number"}, {"hitsTopK", "1", "unknown setting"}} {
		file := fileWith(t, text)
		err := file.Set(c[0], c[1])
		if got, _ := file.text(); got != text || !errors.Is(err, memory.Invalid) || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%v gives %q, %v", c, got, err)
		}
	}
}

func TestUnsetRemovesEvenAnUnknownKey(t *testing.T) {
	file := fileWith(t, "# Mine.\nexlude = ['a']\nhitTopK = 1\n[dream]\nenabled = false\n")
	err := errors.Join(file.Unset("exlude"), file.Unset("dream"), file.Unset("maxTurns"))
	if got, _ := file.text(); got != "# Mine.\nhitTopK = 1\n" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	if err := file.Unset("hitsTopK"); !errors.Is(err, memory.Invalid) {
		t.Error(err)
	}
}

func TestSaveWritesOnlyWhatDiffers(t *testing.T) {
	file := fileWith(t, "# Mine.\nhitTopK = 3\n[projects]\n'~/a' = 'a'\n'~/b' = 'b' # Stays.\n")
	want := Default()
	want.Exclude, want.Projects = []string{"x"}, map[string]string{"~/b": "b"}
	err := file.Save(want)
	loaded, _ := file.Load()
	if got, _ := file.text(); got != "# Mine.\nhitTopK = 3\nexclude = ['x']\n[projects]\n'~/b' = 'b' # Stays.\n" || err != nil || !reflect.DeepEqual(loaded, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAMistakeThatMayHideARuleLeavesNothingReadable(t *testing.T) {
	for text, readable := range map[string]bool{
		"hitTopK = = 3\nexclude = ['a']":            true,
		"exclude = ['a']\nmaxTurns = 'many'":        true,
		"exclude = ['a']\n[dream]\nenabled = maybe": true,
		"exclude = ['a'":                            false,
		"exlude = ['a']":                            false,
		"hitTopK = 3 exclude = ['a']":               false,
		"enabled = no":                              false,
		"redactPatterns = ['(']":                    false,
		"[dream]\nexclude = ['a']":                  false,
	} {
		file := fileWith(t, text)
		ok := file.Tolerate()
		if got, err := file.Load(); ok != readable || ok != (err == nil) || ok && len(got.Exclude) != 1 {
			t.Errorf("%q gives %v, %v", text, got.Exclude, ok)
		}
	}
}

func FuzzPut(f *testing.F) {
	for _, text := range []string{"hitTopK = 2 # x\n[dream]\nenabled = false", "dream = {enabled = true}", "exclude = [\n'a'\n", "[[a]]\n\"\" = 1"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		want, err := parse(text)
		readablePart(text)
		changed := put(put(text, setting{key{"dream", "windowEnd"}, int64(5)}), setting{key{"hitTopK"}, int64(7)})
		want.Dream.WindowEnd, want.HitTopK = 5, 7
		if got, errAfter := parse(changed); err == nil && (errAfter != nil || !reflect.DeepEqual(got, want)) {
			t.Errorf("%q became %q: %v", text, changed, errAfter)
		}
	})
}
