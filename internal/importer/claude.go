package importer

import (
	"bufio"
	"cmp"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"unicode/utf16"

	"bowhead/internal/memory"
)

// Claude Code keeps its own notes in ~/.claude/projects/NAME/memory, where NAME is the project's
// folder with a dash for every character that is no ASCII letter or digit.

// transcriptHead is how much of a transcript is searched for the folder that it ran in.
const transcriptHead = 4 << 20

var (
	dashedPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:-|[A-Za-z]--)`) })
	// pointerPattern starts a line of MEMORY.md that lists another of the folder's notes.
	pointerPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\[[^\]\n]*\]\(([^)/\\\n]+\.md)\)[^\n]*$`) })
)

func claudeNotes(m Machine, _ Options) (paths []string) {
	projects := filepath.Join(cmp.Or(m.ClaudeHome, filepath.Join(m.Home, ".claude")), "projects")
	folders, _ := os.ReadDir(projects) // There are none without Claude Code.
	for _, folder := range folders {
		paths = append(paths, filesIn(filepath.Join(projects, folder.Name(), "memory"), ".md")...)
	}
	return paths
}

// claudeProjectFolder returns the folder of Claude Code's whose notes the file is among, or nothing.
func (r *reader) claudeProjectFolder() string {
	if r.detached || r.Locate == nil {
		return ""
	}
	for path := r.absolutePath(); path != filepath.Dir(path); path = filepath.Dir(path) {
		folder := filepath.Dir(path)
		if filepath.Base(path) == "memory" && filepath.Base(filepath.Dir(folder)) == "projects" && dashedPattern().MatchString(filepath.Base(folder)) {
			return folder
		}
	}
	return ""
}

// pointsToNote reports whether an item only lists a note that has a file of its own beside it.
func (r *reader) pointsToNote(item string) bool {
	match := pointerPattern().FindStringSubmatch(item)
	if match == nil || r.claudeProjectFolder() == "" {
		return false
	}
	_, err := os.Stat(filepath.Join(filepath.Dir(r.Path), match[1]))
	return err == nil
}

// claudePlace returns the project that a folder of Claude Code's is about. The dashes do not tell
// "my-app" from "my/app", so the path comes from a transcript, Claude Code's settings or the disk.
func (r *reader) claudePlace(folder string) (*memory.Place, error) {
	name := filepath.Base(folder)
	top, rest := string(filepath.Separator), strings.TrimPrefix(name, "-")
	if name[0] != '-' {
		top, rest = name[:1]+`:\`, name[len("C--"):]
	}
	for _, find := range [...]func() string{
		func() string { return workspaceInTranscripts(folder) },
		func() string { return workspaceInSettings(folder) },
		func() string { return workspaceOnDisk(top, rest) },
	} {
		if workspace := find(); workspace != "" {
			return r.placeOf(workspace)
		}
	}
	// The folder is gone without a trace. Its likeliest path still tells whether it was excluded.
	likeliest, err := r.Locate(filepath.Join(top, strings.ReplaceAll(rest, "-", string(filepath.Separator))))
	if err != nil || likeliest.Excluded {
		return &likeliest, err
	}
	place, err := r.Named(cmp.Or(rest, name))
	return &place, err
}

func dashed(path string) string {
	var name strings.Builder
	for _, unit := range utf16.Encode([]rune(path)) {
		if c := rune(unit); 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' {
			name.WriteRune(c)
		} else {
			name.WriteByte('-')
		}
	}
	return name.String()
}

// isNamedAfter allows for Claude Code's cutting a long name and adding a hash to it.
func isNamedAfter(folder, workspace string) bool {
	const longest = 200
	name, want := dashed(filepath.Base(folder)), dashed(workspace)
	return isLocalPath(workspace) && name[:min(len(name), longest)] == want[:min(len(want), longest)]
}

func workspaceInTranscripts(folder string) string {
	for _, path := range filesIn(folder, ".jsonl") {
		if workspace := startingFolder(path); isNamedAfter(folder, workspace) {
			return workspace
		}
	}
	return ""
}

// startingFolder returns the first working directory that a transcript names.
func startingFolder(transcript string) string {
	file, err := os.Open(transcript)
	if err != nil {
		return ""
	}
	defer file.Close()
	rows := bufio.NewScanner(io.LimitReader(file, transcriptHead))
	rows.Buffer(nil, transcriptHead)
	for rows.Scan() {
		var row struct{ Cwd string }
		if json.Unmarshal(rows.Bytes(), &row) == nil && row.Cwd != "" {
			return row.Cwd
		}
	}
	return ""
}

// workspaceInSettings looks in .claude.json, which remembers a project after its transcripts have expired.
func workspaceInSettings(folder string) string {
	var settings struct{ Projects map[string]struct{} }
	home := filepath.Dir(filepath.Dir(folder))
	readHint(filepath.Join(home, ".claude.json"), &settings)
	readHint(filepath.Join(filepath.Dir(home), ".claude.json"), &settings)
	var found string
	for workspace := range settings.Projects {
		if isNamedAfter(folder, workspace) {
			found = max(found, workspace) // The same one each time, should two fit.
		}
	}
	return found
}

// workspaceOnDisk returns the folder under top whose path from there reads as rest when dashed.
func workspaceOnDisk(top, rest string) string {
	entries, _ := os.ReadDir(top)
	for _, entry := range entries {
		path := filepath.Join(top, entry.Name())
		below, starts := strings.CutPrefix(dashed(rest)+"-", dashed(entry.Name())+"-")
		switch {
		case !starts || !isFolder(path):
		case below == "":
			return path
		default:
			if found := workspaceOnDisk(path, strings.TrimSuffix(below, "-")); found != "" {
				return found
			}
		}
	}
	return ""
}
