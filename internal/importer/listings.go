package importer

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"bowhead/internal/document"
	"bowhead/internal/memory"
	"bowhead/internal/redact"
)

// After its items, an import tells the store what each Markdown file holds now, so that the items
// that have left a file are retired.

// markdownFile is a Markdown file whose notes follow it from one import to the next.
type markdownFile struct {
	// path is absolute, or only the file's name for an upload.
	path     string
	uploaded bool
	// place is where its notes land, or nil for the caller's project. root is the folder that its name
	// starts from there, and here is that of the caller's project.
	place      *memory.Place
	root, here string
}

// markdownFile returns nil for a text that need not be the same file next time: an upload, unless
// its name is that of a project's instructions.
func (r *reader) markdownFile(place *memory.Place) *markdownFile {
	file := &markdownFile{path: r.absolutePath(), uploaded: r.detached, place: place, root: namingRoot(r.Here), here: namingRoot(r.Here)}
	if place != nil {
		file.root = namingRoot(*place)
	}
	if kind, folder := document.KindOf(r.Path); r.detached && (kind == nil || folder != "") {
		return nil
	}
	return file
}

// namingRoot is empty for a project that the settings name, since it may span folders that each have an AGENTS.md.
func namingRoot(place memory.Place) string {
	if len(place.Marks) > 0 && place.Marks[0].Kind() == memory.MarkName {
		return ""
	}
	return place.Root
}

// listing is a Listing with what its name is relative to, and the folder in which the file was found, if any.
type listing struct {
	memory.Listing
	root, folder string
}

func landsGlobally(p *memory.Portable) bool {
	return p.Scope == memory.Global || p.Scope == "" && p.Level.GlobalByDefault()
}

// listingOf returns the empty listing for the notes of a source that land as p does, or nil if it has none.
func (r *run) listingOf(source *Source, p *memory.Portable) *listing {
	file := source.markdown
	if file == nil {
		return nil
	}
	l := &listing{folder: source.folder}
	switch {
	case landsGlobally(p):
		l.Scope = memory.Global
	case r.Into != ToProject:
		l.Home, l.root = memory.Home{Scope: projectScope, Place: file.place}, file.root
	default:
		l.Scope, l.root = projectScope, file.here
	}
	switch {
	case !file.uploaded:
		l.Document = document.Name(file.path, l.root)
	case l.Scope != memory.Global:
		l.Document = file.path
	}
	if l.Document == "" || len(l.Document) > memory.MaxField {
		return nil
	}
	return l
}

// sourceListings collects one source's listings: that of its project, and that of the global scope.
type sourceListings struct {
	*run
	source  *Source
	byScope map[bool]*listing
}

// of returns the listing that p belongs on, or nil.
func (s *sourceListings) of(p *memory.Portable) *listing {
	if p.ID != "" {
		return nil
	}
	global := landsGlobally(p)
	l, known := s.byScope[global]
	if !known {
		l = s.listingOf(s.source, p)
		s.byScope[global] = l
		if l != nil {
			s.listings = append(s.listings, l)
		}
	}
	return l
}

// retire sends the listings, with an empty one for each file that has gone from an imported folder.
func (r *run) retire(ctx context.Context) error {
	gone, err := r.goneFiles(ctx)
	if err != nil {
		return err
	}
	batch, ids := memory.Batch{DryRun: r.DryRun}, 0
	all := slices.Concat(r.listings, gone)
	for i, l := range all {
		batch.Listings, ids = append(batch.Listings, l.Listing), ids+len(l.IDs)
		if i < len(all)-1 && len(batch.Listings) < maxBatchEntries && ids < maxListedIDs {
			continue
		}
		result, err := r.Target(ctx, batch)
		if err != nil {
			return err
		}
		r.report.Retired += result.Retired
		batch.Listings, ids = nil, 0
	}
	return nil
}

// maxListedIDs ends a batch of listings, at about a megabyte.
const maxListedIDs = 40_000

func (r *run) goneFiles(ctx context.Context) (gone []*listing, err error) {
	surveyed := map[string]bool{}
	for _, l := range r.listings {
		key := fmt.Sprint(l.folder, l.Scope, l.Place)
		if l.folder == "" || surveyed[key] {
			continue
		}
		surveyed[key] = true
		result, err := r.Target(ctx, memory.Batch{Survey: &l.Home, DryRun: true})
		if err != nil {
			return nil, err
		}
		for _, name := range result.Documents {
			// A name with a secret in it was changed as it was stored, and is no file's.
			if !document.Within(l.folder, name, l.root) || redact.Marked(name) {
				continue
			}
			if _, err := os.Lstat(document.Path(name, l.root)); errors.Is(err, fs.ErrNotExist) {
				gone = append(gone, &listing{Listing: memory.Listing{Home: l.Home, Document: name}})
			}
		}
	}
	return gone, nil
}
