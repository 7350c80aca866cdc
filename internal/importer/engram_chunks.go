package importer

import (
	"compress/gzip"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"bowhead/internal/memory"
)

// `engram sync` adds a compressed chunk to .engram/chunks at each run, and never changes one. So a
// later chunk may revise or delete what an earlier one holds, and they are read together.

const (
	engramFolder = ".engram"
	gzipMark     = "\x1f\x8b"
)

// engramChunks returns the chunks of engram's folder, which may be named by its "chunks" subfolder.
func engramChunks(folder string) []string {
	folder, _ = filepath.Abs(folder)
	if filepath.Base(folder) == "chunks" {
		folder = filepath.Dir(folder)
	}
	if _, err := os.Stat(filepath.Join(folder, "manifest.json")); err != nil && filepath.Base(folder) != engramFolder {
		return nil
	}
	return filesIn(filepath.Join(folder, "chunks"), ".jsonl.gz")
}

// chunk is one JSON value of a chunk's file, with a reader whose errors name that file.
type chunk struct {
	*reader
	members map[string]node
}

func (r *reader) readEngramChunks(paths []string) error {
	var chunks []chunk
	room := MaxDocument
	for _, path := range paths {
		file := newReader(path, r.Options)
		file.Format = Engram
		data, err := file.unpack(room)
		if err != nil {
			return err
		}
		room -= len(data)
		values, err := file.values(node{raw: data, line: 1})
		if err != nil {
			return err
		}
		for _, value := range values {
			if !isEngram(topFields(value.raw)) {
				return file.unrecognised("it is compressed and is no chunk of engram's; unpack it first")
			}
			chunks = append(chunks, chunk{file, value.members()})
		}
	}
	places, err := r.chunkPlaces(chunks, paths[0])
	if err != nil {
		return err
	}
	deleted := map[string]time.Time{}
	for _, c := range chunks {
		c.noteDeletions(deleted)
	}
	for _, c := range chunks {
		c.entries = nil
		if err := c.readEngram(c.members, places, deleted); err != nil {
			return err
		}
		for _, e := range c.entries {
			e.Where = filepath.Base(c.Path) + ", " + e.Where
			r.entries = append(r.entries, e)
		}
	}
	keepLatest(r.entries)
	return nil
}

// unpack returns the content of a compressed file, if that fits in so many bytes.
func (r *reader) unpack(room int) ([]byte, error) {
	file, err := r.open()
	if err != nil {
		return nil, unreadable(r.Path, err)
	}
	defer file.Close()
	var data []byte
	unpacked, err := gzip.NewReader(file)
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(decoded(unpacked), int64(room)+1))
	}
	switch {
	case err != nil:
		return nil, r.damaged("", "it cannot be unpacked (%v); check it out or copy it again", err)
	case len(data) > room:
		return nil, memory.Errorf(memory.TooLarge, "%s takes the chunks over the limit of %d MiB unpacked; import fewer at once", r.Path, MaxDocument>>20)
	}
	return data, nil
}

// noteDeletions adds to deleted, under its sync id, when each deletion of the chunk was made.
func (c chunk) noteDeletions(deleted map[string]time.Time) {
	for _, mutation := range c.members["mutations"].children() {
		f, _ := decodeRecord(mutation.raw, time.UTC)
		if f.text("op") != "delete" {
			continue
		}
		id, at := f.text("entity_key"), f.time("occurred_at")
		if earlier, known := deleted[id]; !known || at.After(earlier) {
			deleted[id] = at
		}
	}
}

// keepLatest skips all but the latest revision of each entry.
func keepLatest(entries []Entry) {
	latest := map[string]*Entry{}
	for i := range entries {
		e := &entries[i]
		switch other := latest[e.ID]; {
		case other == nil:
			latest[e.ID] = e
		case e.UpdatedAt.After(other.UpdatedAt), e.UpdatedAt.Equal(other.UpdatedAt) && e.Skip == Deleted:
			other.Skip, latest[e.ID] = Repeated, e
		default:
			e.Skip = Repeated
		}
	}
}

// chunkPlaces gives each of the chunks' projects a place of its own: the folder that its sessions
// ran in, else the workspace that it is known to be, else a project of that name.
func (r *reader) chunkPlaces(chunks []chunk, path string) (map[string]*memory.Place, error) {
	places := map[string]*memory.Place{}
	if r.Locate == nil {
		return places, nil
	}
	names := map[string]bool{}
	for _, c := range chunks {
		if err := r.placeBySessions(c.members["sessions"], places); err != nil {
			return nil, err
		}
		for _, list := range [...]string{"sessions", "observations", "prompts"} {
			for _, item := range c.members[list].children() {
				var row struct{ Project string }
				if json.Unmarshal(item.raw, &row) == nil && strings.TrimSpace(row.Project) != "" {
					names[strings.TrimSpace(row.Project)] = true
				}
			}
		}
	}
	holder, err := r.chunkHolder(path)
	if err != nil {
		return nil, err
	}
	places[""] = holder
	for name := range names {
		switch {
		case places[name] != nil:
		case holder != nil && (len(names) == 1 || isCalled(*holder, name)):
			places[name] = holder
		case isCalled(r.Here, name):
			places[name] = &r.Here
		default:
			place, err := r.Named(name)
			if err != nil {
				return nil, err
			}
			places[name] = &place
		}
	}
	return places, nil
}

// chunkHolder returns the repository, or the caller's project, whose .engram holds a chunk, or nil.
func (r *reader) chunkHolder(path string) (*memory.Place, error) {
	folder, err := filepath.Abs(filepath.Join(path, "..", ".."))
	if err != nil || filepath.Base(folder) != engramFolder {
		return nil, nil
	}
	if workspace := filepath.Dir(folder); isRepository(workspace) || sameFile(workspace, r.Here.Root) {
		return r.placeOf(workspace)
	}
	return nil, nil
}

// isCalled reports whether engram would give a place this name: its remote's or its folder's.
func isCalled(place memory.Place, name string) bool {
	return strings.EqualFold(place.Name, name) || strings.EqualFold(filepath.Base(place.Root), name)
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
