package memory

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxMarks bounds the marks of a client's place. A real one has three at most.
const maxMarks = 8

// CheckPlace refuses a place that is past a limit.
func CheckPlace(place Place) error {
	if len(place.Marks) > maxMarks {
		return Errorf(TooLarge, "the place has %d marks; give at most %d", len(place.Marks), maxMarks)
	}
	for _, mark := range place.Marks {
		if err := CheckSize("the project's path or remote", string(mark), MaxField); err != nil {
			return err
		}
	}
	if err := CheckSize("the branch", place.Branch, MaxField); err != nil {
		return err
	}
	return CheckSize("the project's name", place.Name, MaxName)
}

// Check refuses a memory that is empty or past a limit.
func Check(m *Memory) error {
	if strings.TrimSpace(m.Content) == "" {
		return Errorf(Invalid, "the content is empty; give the text to remember")
	}
	if m.Importance < 0 || m.Importance > MaxImportance {
		return Errorf(Invalid, "the importance is %d; give 0 to %d, usually 1 to 4", m.Importance, MaxImportance)
	}
	if err := m.Trace.Check(); err != nil {
		return err
	}
	for _, text := range m.Texts() {
		if err := text.check(); err != nil {
			return err
		}
	}
	return nil
}

func (t Text) check() error {
	what := "the " + t.What
	if t.List != nil {
		if len(*t.List) > t.Most {
			return Errorf(TooLarge, "there are %d %ss; give at most %d", len(*t.List), t.What, t.Most)
		}
		what = "one " + t.What
	}
	for _, value := range t.Values() {
		if err := CheckSize(what, value, t.Limit); err != nil {
			return err
		}
		if (t.Kind == Name || t.Kind == Reference) && !isPlain(value) {
			return Errorf(Invalid, "%s holds a control character; remove it", what)
		}
	}
	return nil
}

// CheckSize refuses a text of more than limit bytes. what names it in the error.
func CheckSize(what, text string, limit int) error {
	if len(text) > limit {
		return Errorf(TooLarge, "%s has %d bytes, over the limit of %d; shorten or split it", what, len(text), limit)
	}
	return nil
}

// CheckNames refuses a list of tags, or the like, that is past a limit.
func CheckNames(what string, names []string) error {
	return list(what, Prose, MaxName, MaxTags, &names).check()
}

// CheckID holds ids to plain text, since they are printed and logged as they are.
func CheckID(what, id string) error {
	if err := CheckSize(what, id, MaxName); err != nil {
		return err
	}
	if !isPlain(id) {
		return Errorf(Invalid, "%s holds a control character; remove it", what)
	}
	return nil
}

func isPlain(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, unicode.IsControl)
}

// Cut shortens text to limit bytes by leaving out its middle: people put what they want before
// or after what they paste.
func Cut(text string, limit int) string {
	const mark = "\n[… cut …]\n"
	if len(text) <= limit {
		return text
	}
	half := (limit - len(mark)) / 2
	return strings.ToValidUTF8(text[:half], "") + mark + strings.ToValidUTF8(text[len(text)-half:], "")
}
