package importer

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"bowhead/internal/memory"
)

// fishFolder holds one file for each session or workspace, inside DSH's home.
const fishFolder = "fish-memory"

func fishImporter() importer {
	return importer{
		format:  Fish,
		isStore: func(top *record) bool { return top.has("memories") || top.has("purgeEpoch") }, readStore: (*reader).readFish,
		onMachine: func(m Machine, _ Options) []string {
			return slices.DeleteFunc(filesIn(filepath.Join(m.dshHome(), fishFolder), ".json"), isSetAside)
		},
	}
}

// isSetAside knows the name that fish gives to a store that it could not read.
func isSetAside(path string) bool { return strings.Contains(filepath.Base(path), ".corrupt-") }

// isFish tells fish's store from any other object with a list of "memories".
func isFish(members map[string]node) bool {
	if members["deleted"].raw != nil || members["traces"].raw != nil || members["policy"].raw != nil {
		return true
	}
	memories := members["memories"].children()
	return len(memories) == 0 || topFields(memories[0].raw).has("text")
}

func (r *reader) readFish(store node) error {
	members, first := store.members(), len(r.entries)
	if !isFish(members) {
		return r.readObjects(members["memories"])
	}
	place, err := r.placeOf(r.fishWorkspace())
	if err != nil {
		return err
	}
	err = r.eachRecord(members["memories"], func(_ string, f *record) Entry {
		e := fishEntry(f)
		e.Place = place
		return e
	})
	if err != nil {
		return err
	}
	linkFish(r.entries[first:])
	return r.eachRecord(members["deleted"], func(_ string, f *record) Entry {
		e := Entry{Skip: Deleted}
		e.ID = f.text("id")
		return e
	})
}

func fishEntry(f *record) Entry {
	var e Entry
	e.ID, e.Content = f.text("id"), f.verbatim("text")
	e.Tags, e.Keywords, e.Key = f.list("tags"), f.list("related"), f.text("事实键")
	// "at" is when the event happened, which is what a question about a date means.
	e.CreatedAt = cmp.Or(f.time("at"), f.time("createdAt"), f.time("importAt"))
	e.UsedAt, e.Uses = f.time("reinforcedAt"), int(f.number(0, "reinforceCount"))

	// Fish's importance runs from 0 to 1: its default of a half becomes 1 and its top becomes 3.
	importance := min(f.number(0.5, "importance"), 1)
	e.Importance = int(math.Round(max(2*importance, 4*importance-1)))
	e.Pinned = strings.EqualFold(f.text("category"), "stable_profile")

	if value := f.fields["已被取代"]; value != nil && value != false {
		replaced := f.object("已被取代")
		e.Status, e.SupersededBy, e.SupersededAt = memory.StatusSuperseded, replaced.text("被谁"), replaced.time("作废于")
		f.failWith(replaced.err)
	}
	if f.has("deletedAt") {
		e.Skip = Deleted
	}
	return e
}

// linkFish lets the newest entry of each fact key supersede the others, as fish does on recall,
// and drops links to entries that are gone.
func linkFish(entries []Entry) {
	present, newest := map[string]bool{}, map[string]*Entry{}
	for i := range entries {
		e := &entries[i]
		present[e.ID] = e.Skip == ""
		if e.Key != "" && e.Status == "" && e.Skip == "" && (newest[e.Key] == nil || !e.CreatedAt.Before(newest[e.Key].CreatedAt)) {
			newest[e.Key] = e
		}
	}
	for i := range entries {
		e := &entries[i]
		if winner := newest[e.Key]; winner != nil && winner != e && e.Status == "" {
			e.Status, e.SupersededBy, e.SupersededAt = memory.StatusSuperseded, winner.ID, winner.CreatedAt
		}
		if !present[e.SupersededBy] {
			e.SupersededBy = ""
		}
	}
}

// fishWorkspace returns the workspace of the session that names the file, if DSH knows it.
func (r *reader) fishWorkspace() string {
	path, err := filepath.Abs(r.Path)
	if err != nil || r.detached || filepath.Base(filepath.Dir(path)) != fishFolder {
		return ""
	}
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	for key, workspace := range dshWorkspaces(filepath.Dir(filepath.Dir(path))) {
		if name == fishName(key) || name == "ws_"+fishName(key) || strings.EqualFold(name, "ws_"+fishName(workspace)) {
			return workspace
		}
	}
	return ""
}

func fishName(key string) string {
	return strings.Map(func(c rune) rune {
		if 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '-' {
			return c
		}
		return '_'
	}, key)
}
