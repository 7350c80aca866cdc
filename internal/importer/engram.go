package importer

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"path/filepath"
	"strings"
	"time"

	"bowhead/internal/memory"
)

func engramImporter() importer {
	return importer{
		format:  Engram,
		isStore: isEngram, readStore: (*reader).readEngramExport,
		isFolder:    func(path string) bool { return len(engramChunks(path)) > 0 },
		readFolder:  func(r *reader) error { return r.readEngramChunks(engramChunks(r.Path)) },
		isFile:      func(r *reader, head []byte) bool { return !r.detached && bytes.HasPrefix(head, []byte(gzipMark)) },
		readFile:    func(_ context.Context, r *reader, _ io.Reader) error { return r.readEngramChunks([]string{r.Path}) },
		inWorkspace: []string{engramFolder},
		onMachine: func(m Machine, _ Options) (paths []string) {
			for _, workspace := range m.Workspaces {
				if folder := filepath.Join(workspace, engramFolder); len(engramChunks(folder)) > 0 {
					paths = append(paths, folder)
				}
			}
			return paths
		},
	}
}

func isEngram(top *record) bool {
	return top.has("exported_at") && top.has("sessions") || top.has("observations") && !top.has("name")
}

func (r *reader) readEngramExport(export node) error {
	members := export.members()
	places := map[string]*memory.Place{}
	if err := r.placeBySessions(members["sessions"], places); err != nil {
		return err
	}
	return r.readEngram(members, places, nil)
}

// readEngram reads observations as notes, and prompts and sessions' summaries as turns.
// places holds the projects by engram's names for them. The others land in the caller's.
// deleted holds, by sync id, when a chunk deleted an entry.
func (r *reader) readEngram(members map[string]node, places map[string]*memory.Place, deleted map[string]time.Time) error {
	r.Zone = time.UTC // engram writes UTC and names no zone.
	common := func(kind string, f *record) Entry {
		var e Entry
		e.Content, e.Session = f.verbatim("content"), f.text("session_id")
		e.CreatedAt, e.Importance = f.time("created_at"), defaultImportance
		// Every export counts its ids from 1.
		syncID, project := f.text("sync_id"), f.text("project")
		e.ID = memory.DerivedID(e.CreatedAt, string(Engram), kind, cmp.Or(syncID, e.Session+" "+f.text("id")))
		e.UpdatedAt, e.Place = f.time("updated_at"), places[project]
		if project != "" {
			e.Labels = []string{project}
		}
		if at, gone := deleted[syncID]; f.has("deleted_at") || gone && (at.IsZero() || !e.UpdatedAt.After(at)) {
			e.Skip = Deleted
		}
		return e
	}
	err := r.eachRecord(members["observations"], func(_ string, f *record) Entry {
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
	e.UsedAt = f.time("last_seen_at")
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

// placeBySessions adds to places the projects whose sessions ran in a folder of this machine.
func (r *reader) placeBySessions(sessions node, places map[string]*memory.Place) error {
	if r.Locate == nil {
		return nil
	}
	for _, session := range sessions.children() {
		f, _ := decodeRecord(session.raw, r.Zone)
		project, directory := f.text("project"), f.text("directory")
		if project == "" || places[project] != nil || !isLocalPath(directory) || !isFolder(directory) {
			continue
		}
		place, err := r.placeOf(directory)
		if err != nil {
			return err
		}
		places[project] = place
	}
	return nil
}
