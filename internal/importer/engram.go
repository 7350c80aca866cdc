package importer

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"time"

	"bowhead/internal/memory"
)

// readEngram reads observations as notes, and prompts and sessions' summaries as turns.
func (r *reader) readEngram(export node) error {
	r.Zone = time.UTC // engram writes UTC and names no zone.
	members := export.members()
	places, err := r.engramPlaces(members["sessions"])
	if err != nil {
		return err
	}
	common := func(kind string, f *record) Entry {
		var e Entry
		e.Content, e.Session = f.verbatim("content"), f.text("session_id")
		e.CreatedAt, e.Importance = f.time("created_at"), defaultImportance
		// Every export counts its ids from 1.
		e.ID = memory.DerivedID(e.CreatedAt, string(Engram), kind, cmp.Or(f.text("sync_id"), e.Session+" "+f.text("id")))
		if project := f.text("project"); project != "" {
			e.Labels, e.Place = []string{project}, places[project]
		}
		if f.has("deleted_at") {
			e.Skip = Deleted
		}
		return e
	}
	err = r.eachRecord(members["observations"], func(_ string, f *record) Entry {
		e := common("observation", f)
		engramObservation(f, &e)
		return e
	})
	if err != nil {
		return err
	}
	err = r.eachRecord(members["prompts"], func(_ string, f *record) Entry {
		e := common("prompt", f)
		e.Level, e.Speaker = memory.LevelTurn, memory.SpeakerUser
		return e
	})
	if err != nil {
		return err
	}
	return r.eachRecord(members["sessions"], func(_ string, f *record) Entry {
		if !f.has("summary") {
			return Entry{Skip: notAnEntry}
		}
		var e Entry
		e.Content, e.Session, e.Place = f.verbatim("summary"), f.text("id"), places[f.text("project")]
		e.Level, e.Speaker, e.Importance = memory.LevelTurn, memory.SpeakerAssistant, defaultImportance
		e.CreatedAt = f.time("ended_at", "started_at")
		e.ID = memory.DerivedID(e.CreatedAt, string(Engram), "summary", e.Session)
		return e
	})
}

func engramObservation(f *record, e *Entry) {
	e.Title, e.Key = f.text("title"), f.text("topic_key")
	e.UpdatedAt, e.UsedAt = f.time("updated_at"), f.time("last_seen_at")
	personal := strings.EqualFold(f.text("scope"), "personal")
	if personal {
		e.Scope, e.Place = memory.Global, nil
	}
	// engram keeps topic keys apart by project. Projects that share a scope here must still do so.
	if e.Key != "" && e.Place == nil && len(e.Labels) > 0 {
		e.Key = e.Labels[0] + "/" + e.Key
	}
	kind := f.text("type")
	if kind != "" {
		e.Tags = []string{kind}
	}
	switch strings.ToLower(kind) {
	case "preference":
		if personal {
			e.Level = memory.LevelUser
		}
	case "bugfix", "learning":
		e.Level = memory.LevelLesson
	case "architecture":
		e.Level, e.Subcategory = memory.LevelProject, "structure"
	case "decision":
		e.Level, e.Subcategory = memory.LevelProject, "decisions"
	case "session_summary":
		e.Level = memory.LevelTopic
	}
}

// engramPlaces returns, by name, the projects whose sessions ran in a folder of this machine.
func (r *reader) engramPlaces(sessions node) (map[string]*memory.Place, error) {
	places := map[string]*memory.Place{}
	if r.Locate == nil {
		return places, nil
	}
	for _, session := range sessions.children() {
		f, _ := decodeRecord(session.raw, r.Zone)
		project, directory := f.text("project"), f.text("directory")
		// A network path is left alone: looking at one would contact its host.
		if places[project] != nil || !filepath.IsAbs(directory) || strings.HasPrefix(filepath.ToSlash(directory), "//") {
			continue
		}
		if info, err := os.Stat(directory); err == nil && info.IsDir() {
			if places[project], err = r.placeOf(directory); err != nil {
				return nil, err
			}
		}
	}
	return places, nil
}
