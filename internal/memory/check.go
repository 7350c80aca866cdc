package memory

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Who may do what. A caller with no account has the database itself, and so needs no role.
// An account reads its own turns and global notes, and the notes of the projects that it is a member of.

// maxMarks bounds the marks of a client's place. A real one has three at most.
const maxMarks = 8

// CheckPlace refuses a place that is past a limit.
func CheckPlace(place Place) error {
	if len(place.Marks) > maxMarks {
		return Errorf(TooLarge, "the place has %d marks; give at most %d", len(place.Marks), maxMarks)
	}
	err := CheckSize("the project's name", place.Name, MaxName)
	for _, mark := range place.Marks {
		err = cmp.Or(err, CheckSize("the project's path or remote", string(mark), MaxField))
	}
	return err
}

// Check refuses a memory that is empty or past a limit.
func Check(m *Memory) error {
	if strings.TrimSpace(m.Content) == "" {
		return Errorf(Invalid, "the content is empty; give the text to remember")
	}
	if m.Importance < 0 || m.Importance > MaxImportance {
		return Errorf(Invalid, "the importance is %d; give 0 to %d, usually 1 to 4", m.Importance, MaxImportance)
	}
	sizes := []error{
		CheckSize("the content", m.Content, MaxNote),
		CheckSize("the title", m.Title, MaxField),
		CheckSize("the goal", m.Goal, MaxField),
		CheckSize("the key", m.Key, MaxField),
		CheckSize("the subcategory", m.Subcategory, MaxName),
		CheckSize("the speaker", m.Speaker, MaxName),
		CheckID("the id", m.ID),
		CheckID("the session id", m.Session),
		m.Trace.Check(),
		CheckNames("tag", m.Tags),
		CheckNames("keyword", m.Keywords),
		CheckNames("label", m.Labels),
	}
	return cmp.Or(sizes...)
}

// CheckSize refuses a text of more than limit bytes. what names it in the error.
func CheckSize(what, text string, limit int) error {
	if len(text) > limit {
		return Errorf(TooLarge, "%s is over the limit of %d bytes; shorten or split it", what, limit)
	}
	return nil
}

// CheckNames refuses a list of tags, or the like, that is past a limit.
func CheckNames(what string, names []string) error {
	if len(names) > MaxTags {
		return Errorf(TooLarge, "there are %d %ss; give at most %d", len(names), what, MaxTags)
	}
	for _, name := range names {
		if err := CheckSize("a "+what, name, MaxName); err != nil {
			return err
		}
	}
	return nil
}

// CheckID holds ids to plain text, since they are printed and logged as they are.
func CheckID(what, id string) error {
	if err := CheckSize(what, id, MaxName); err != nil {
		return err
	}
	if !utf8.ValidString(id) || strings.ContainsFunc(id, unicode.IsControl) {
		return Errorf(Invalid, "%s holds a control character; remove it", what)
	}
	return nil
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
