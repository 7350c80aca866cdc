package importer

import (
	"context"
	"io"
)

// Format names a kind of source. It is stored as each memory's origin.
type Format string

// The formats.
const (
	Bowhead   Format = "bowhead"
	Vault     Format = "vault"
	Meow      Format = "meow"
	Fish      Format = "fish"
	Engram    Format = "engram"
	Reference Format = "mcp-reference"
	Mem0      Format = "mem0"
	Markdown  Format = "markdown"
)

// importers lists what can be imported. Where two recognise the same thing, the earlier reads it.
func importers() []importer {
	return []importer{
		ownImporter(), vaultImporter(), meowImporter(), markdownImporter(),
		engramImporter(), fishImporter(), mem0Importer(), referenceImporter(),
	}
}

// importer says how one format is recognised, read and found. It sets the pairs of functions that
// its format needs, and leaves the others nil.
type importer struct {
	format Format

	// A folder that is one source as a whole.
	isFolder   func(path string) bool
	readFolder func(r *reader) error

	// A file that is not JSON, known by its name or its first bytes.
	isFile   func(r *reader, head []byte) bool
	readFile func(ctx context.Context, r *reader, text io.Reader) error

	// A JSON document that holds a whole store, known by the fields at its top.
	isStore   func(top *record) bool
	readStore func(r *reader, store node) error

	// A JSON object that stands by itself, on a line or in a list.
	isObject   func(f *record) bool
	readObject func(r *reader, f *record) []Entry

	// extensions are those of the files that are tried in a folder, besides JSON's.
	extensions []string
	// inWorkspace are files and folders that the import of a workspace takes, hidden or not.
	inWorkspace []string
	// onMachine returns the paths at which `import --found` looks.
	onMachine func(m Machine, options Options) []string
}

// first returns the earliest of some importers that passes a test, or nil.
func first(all []importer, test func(*importer) bool) *importer {
	for i := range all {
		if test(&all[i]) {
			return &all[i]
		}
	}
	return nil
}

func (r *reader) folderImporter(path string) *importer {
	return first(r.importers, func(i *importer) bool { return i.isFolder != nil && i.isFolder(path) })
}

func (r *reader) fileImporter(head []byte) *importer {
	return first(r.importers, func(i *importer) bool { return i.isFile != nil && i.isFile(r, head) })
}

func (r *reader) objectImporter(f *record) *importer {
	return first(r.importers, func(i *importer) bool { return i.isObject != nil && i.isObject(f) })
}

// storeImporter is nil for a single memory, whatever other fields that has.
func (r *reader) storeImporter(top *record) *importer {
	if r.objectImporter(top) != nil {
		return nil
	}
	return first(r.importers, func(i *importer) bool { return i.isStore != nil && i.isStore(top) })
}
