// Package importer recognises and reads the stores of other memory tools and Bowhead's own
// exports, and drives an import from the first check to the report. It never writes to a source.
package importer

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"bowhead/internal/memory"
)

// MaxDocument bounds, in bytes, a source that has to be held whole: all but a file of JSON Lines.
const MaxDocument = 256 << 20

// errUnrecognised marks a file in no known format. A folder's import passes over it.
var errUnrecognised = errors.New("is in no format that Bowhead imports")

// Options says how to read sources.
type Options struct {
	// Zone is the zone of times that name none. Nil is the system's.
	Zone *time.Location
	// Now decides what has expired.
	Now time.Time
	// ProjectDir is the folder that meow keeps in a workspace, if not ".dsh-meow".
	ProjectDir string
	// Locate returns the project of a workspace that a source belongs to. With nil, no path that
	// a source names is looked at, and its entries land in the caller's project.
	Locate func(dir string) (memory.Place, error)
	// Named returns the project of which a source gives only the name. It is set whenever Locate is.
	Named func(name string) (memory.Place, error)
	// Here is the project that the caller stands in.
	Here memory.Place
	// Taken, if set, reports the files of a folder that the caller reads by other means. The folder need have no others.
	Taken func(path string) bool
}

// Entry is one item of a source.
type Entry struct {
	memory.Portable
	// Where is the item's place in its file, such as "line 12".
	Where string
	// Skip, unless empty, is why the item is not to be imported.
	Skip Reason
}

// Source is one recognised file.
type Source struct {
	Path   string
	Format Format

	// entries holds a source that was read whole; stream reads the others afresh.
	entries []Entry
	stream  func(visit func(Entry) error) error
	// unknownFields are the names in Bowhead's own lines that mean nothing to it.
	unknownFields map[string]bool
	// markdown is nil for other formats. folder is the one that the file was found in, unless it was named.
	markdown *markdownFile
	folder   string
}

// Each calls visit for every entry, in order. It may be called again.
func (s *Source) Each(visit func(Entry) error) error {
	if s.stream != nil {
		return s.stream(visit)
	}
	for _, entry := range s.entries {
		if err := visit(entry); err != nil {
			return err
		}
	}
	return nil
}

// Open recognises a file, or all that it can in a folder. It also returns the files of a folder
// that it passed over although their names suggested a source.
func Open(ctx context.Context, path string, options Options) (sources []*Source, passedOver []string, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, nil, unreadable(path, err)
	}
	if info.IsDir() {
		return openFolder(ctx, path, options)
	}
	r := newReader(path, options)
	if !info.Mode().IsRegular() { // A pipe can be read only once.
		file, err := os.Open(path)
		if err != nil {
			return nil, nil, unreadable(path, err)
		}
		defer file.Close()
		source, err := Read(ctx, path, file, options)
		return []*Source{source}, nil, err
	}
	source, err := r.recognise(ctx)
	return []*Source{source}, nil, err
}

// Read recognises a source that is no file here, such as standard input or an upload.
// The name appears in messages, and its extension tells Markdown from other text.
func Read(ctx context.Context, name string, content io.Reader, options Options) (*Source, error) {
	r := newReader(name, options)
	data, err := r.readAll(content)
	if err != nil {
		return nil, err
	}
	r.detached = true
	r.open = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil }
	return r.recognise(ctx)
}

// reader makes a Source of one file.
type reader struct {
	*Source
	Options
	importers []importer
	open      func() (io.ReadCloser, error)
	// detached is true when Path is only a name.
	detached bool
	// strict is true in a folder, where a file must show what it is to be taken for a source.
	strict bool
}

func newReader(path string, options Options) *reader {
	if options.Zone == nil {
		options.Zone = time.Local
	}
	return &reader{
		Source:  &Source{Path: path, unknownFields: map[string]bool{}},
		Options: options, importers: importers(),
		open: func() (io.ReadCloser, error) { return os.Open(path) },
	}
}

// recognise reads the file or folder in the format that it shows.
func (r *reader) recognise(ctx context.Context) (*Source, error) {
	if !r.detached {
		if i := r.folderImporter(r.Path); i != nil {
			r.Format = i.format
			return r.Source, i.readFolder(r)
		}
	}
	file, err := r.open()
	if err != nil {
		return nil, unreadable(r.Path, err)
	}
	defer file.Close()
	text := decoded(file)
	head, err := io.ReadAll(io.LimitReader(text, memory.MaxImportLine))
	if err != nil {
		return nil, unreadable(r.Path, err)
	}
	text = io.MultiReader(bytes.NewReader(head), text)
	head = bytes.TrimSpace(head)
	switch i := r.fileImporter(head); {
	case i != nil:
		r.Format = i.format
		err = i.readFile(ctx, r, text)
	case len(head) > 0 && (head[0] == '{' || head[0] == '['):
		err = r.readJSON(head, text)
	case r.strict:
		err = r.unrecognised("")
	case len(head) == 0 && r.extension() == ".json":
		err = r.damaged("", "the file is empty; export it again")
	case len(head) == 0:
		r.Format = Bowhead // The export of an empty store.
	case r.namedAsLines():
		r.streamLines(Bowhead)
	case r.extension() == ".json":
		err = r.damaged("", "it does not start with { or [; remove any comment, code fence or other text around the JSON")
	default:
		err = r.unrecognised("give a memory tool's store or export, JSON Lines with a \"content\" field, or Markdown named *.md")
	}
	return r.Source, err
}

// absolutePath is the path as given if the source is no file here.
func (r *reader) absolutePath() string {
	if path, err := filepath.Abs(r.Path); err == nil && !r.detached {
		return path
	}
	return r.Path
}

// extension is in lower case, and leaves out the mark that meow adds to a file that it has migrated.
func (r *reader) extension() string {
	return strings.ToLower(filepath.Ext(strings.TrimSuffix(r.Path, ".imported")))
}

// decoded turns a file into UTF-8 as its byte-order mark says.
func decoded(file io.Reader) io.Reader {
	return transform.NewReader(file, unicode.BOMOverride(transform.Nop))
}

func (r *reader) readAll(content io.Reader) ([]byte, error) {
	tooLarge := memory.Errorf(memory.TooLarge, "%s is over the limit of %d MiB; only a file of JSON Lines may be larger, so split it", r.Path, MaxDocument>>20)
	if info, err := os.Stat(r.Path); err == nil && info.Size() > MaxDocument && !r.detached {
		return nil, tooLarge
	}
	data, err := io.ReadAll(io.LimitReader(content, MaxDocument+1))
	if err != nil {
		return nil, unreadable(r.Path, err)
	}
	if len(data) > MaxDocument {
		return nil, tooLarge
	}
	return data, nil
}

// add keeps an entry of another tool's store. One that Bowhead cannot hold is reported and does
// not stop the rest, since the user can hardly edit such a store.
func (r *reader) add(entry Entry) {
	r.entries = append(r.entries, foreign(entry, r.Format))
}

func foreign(entry Entry, format Format) Entry {
	entry.Origin, entry.Importance = string(format), min(entry.Importance, memory.MaxImportance)
	switch {
	case entry.Skip != "":
	case strings.TrimSpace(entry.Content) == "":
		entry.Skip = Empty
	case memory.CheckImported(&entry.Memory) != nil:
		entry.Skip = TooLarge
	}
	return entry
}

// placeOf returns the project of a workspace, or nil for the caller's.
func (r *reader) placeOf(workspace string) (*memory.Place, error) {
	if workspace == "" || r.Locate == nil {
		return nil, nil
	}
	place, err := r.Locate(workspace)
	return &place, err
}

func (r *reader) damaged(where, format string, args ...any) error {
	return failAt(r.Path, where, memory.Errorf(memory.Invalid, format, args...))
}

func (r *reader) unrecognised(advice string) error {
	return memory.Errorf(memory.Invalid, "%s %w; %s", r.Path, errUnrecognised, advice)
}

// failAt puts a file and a place in it before err.
func failAt(path, where string, err error) error {
	if where != "" {
		path += ", " + where
	}
	return fmt.Errorf("%s: %w", path, err)
}

func unreadable(path string, err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	if errors.Is(err, fs.ErrNotExist) {
		return memory.Errorf(memory.NotFound, "%s does not exist; check the path", path)
	}
	return memory.Errorf(memory.Invalid, "cannot read %s: %w", path, err)
}

func lineAt(number int) string { return fmt.Sprint("line ", number) }
