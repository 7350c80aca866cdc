package importer

import "bowhead/internal/memory"

// checkLimits finds what the engine would refuse, while the place in the file is still known.
// A long turn passes, because the engine cuts it.
func checkLimits(m *memory.Memory) error {
	if !m.IsTurn() && len(m.Content) > memory.MaxNote {
		return memory.Errorf(memory.TooLarge, "the note has %d bytes and the limit is %d; split it", len(m.Content), memory.MaxNote)
	}
	for _, field := range [...]struct {
		name   string
		values []string
		limit  int
	}{
		{"a title, goal or key", []string{m.Title, m.Goal, m.Key}, memory.MaxField},
		{"an id, session, speaker or subcategory", []string{m.ID, m.Session, m.Speaker, m.Subcategory, m.SupersededBy, m.Turn}, memory.MaxName},
		{"a tag", m.Tags, memory.MaxName},
		{"a keyword", m.Keywords, memory.MaxName},
		{"a label", m.Labels, memory.MaxName},
	} {
		for _, value := range field.values {
			if len(value) > field.limit {
				return memory.Errorf(memory.TooLarge, "%s has %d bytes and the limit is %d; shorten it", field.name, len(value), field.limit)
			}
		}
	}
	if most := max(len(m.Tags), len(m.Keywords), len(m.Labels)); most > memory.MaxTags {
		return memory.Errorf(memory.TooLarge, "there are %d tags, keywords or labels and the limit is %d of each; drop some", most, memory.MaxTags)
	}
	if m.Importance > memory.MaxImportance {
		return memory.Errorf(memory.Invalid, "the importance is %d; give 0 to %d, usually 1 to 4", m.Importance, memory.MaxImportance)
	}
	return m.CheckLinks()
}
