package document

import (
	"bytes"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"bowhead/internal/memory"
)

// Instructions is a kind of file in which people write instructions for agents.
type Instructions struct {
	// Path is the file's, from the folder that it is about, or that of the folder which holds such files.
	Path string
	// Globs is the field of its front matter that narrows it to some files. Only folders of rules have one.
	Globs string
	// OnRequest is true if a file holds for all work only where its front matter says so.
	OnRequest bool

	// readers are the agents that load it. standIn loads it only in place of its own file, ownFile.
	readers          []string
	standIn, ownFile string
	// personal is true for a file that teammates do not share.
	personal bool
}

// Kinds lists the kinds of instruction file. Where two fit a file, it is of the earlier.
func Kinds() []Instructions {
	return []Instructions{
		{Path: ".claude/CLAUDE.md", readers: []string{"claude"}},
		{Path: "CLAUDE.md", readers: []string{"claude", "dsh"}, standIn: "opencode", ownFile: "AGENTS.md"},
		{Path: "CLAUDE.local.md", readers: []string{"claude", "dsh"}, personal: true},
		{Path: "AGENTS.md", readers: []string{"codex", "cursor", "dsh", "opencode"}, standIn: "claude", ownFile: "CLAUDE.md"},
		{Path: "AGENTS.local.md", readers: []string{"dsh"}, personal: true},
		{Path: "AGENTS.override.md", readers: []string{"codex"}, personal: true},
		{Path: "GEMINI.md", readers: []string{"gemini"}},
		{Path: ".cursorrules", readers: []string{"cursor"}},
		{Path: ".claude/rules", Globs: "paths", readers: []string{"claude"}},
		{Path: ".cursor/rules", Globs: "globs", OnRequest: true, readers: []string{"cursor"}},
	}
}

// usersFiles are the patterns of the files that each agent loads from the user's home folder.
func usersFiles(agent string) []string {
	return map[string][]string{
		"claude":   {"~/.claude/CLAUDE.md", "~/.claude/rules/*", "~/.claude/rules/*/*", "~/.claude/projects/*/memory/MEMORY.md"},
		"codex":    {"~/.codex/AGENTS.md", "~/.codex/AGENTS.override.md"},
		"dsh":      {"~/.dsh/AGENTS.md"},
		"gemini":   {"~/.gemini/GEMINI.md"},
		"opencode": {"~/.config/opencode/AGENTS.md"},
	}[agent]
}

// KindOf returns the kind of a file, or nil if it holds plain notes, and the folder that it is
// about. The name has forward slashes.
func KindOf(name string) (kind *Instructions, folder string) {
	for _, kind := range Kinds() {
		start := len(name) - len(kind.Path)
		if kind.Globs != "" {
			start = strings.LastIndex("/"+name, "/"+kind.Path+"/")
		} else if start < 0 || !strings.EqualFold(name[start:], kind.Path) {
			continue
		}
		if start == 0 || start > 0 && name[start-1] == '/' {
			return &kind, name[:start]
		}
	}
	return nil, ""
}

// Reader is an agent at work in a project.
type Reader struct {
	Agent string
	// Account is its user's on a team server. Root is the project's top folder, which a server does not know.
	Account, Root string
}

// Reads reports whether the agent loads a file that holds m, so that injecting m would say it twice.
func (r Reader) Reads(m *memory.Memory) bool {
	return r.Agent != "" && slices.ContainsFunc(m.Documents, func(name string) bool { return r.loads(name, m.Author == r.Account) })
}

// loads is told whether the file is one of this user's.
func (r Reader) loads(name string, own bool) bool {
	if !InProject(name) {
		if !own {
			return false
		}
		if slices.ContainsFunc(usersFiles(r.Agent), func(pattern string) bool {
			matched, _ := path.Match(pattern, name) // The patterns are sound.
			return matched
		}) {
			return true
		}
		relative, inProject := below(r.Root, Path(name, ""))
		if !inProject {
			return false
		}
		name = relative
	}
	kind, folder := KindOf(name)
	switch {
	case kind == nil || kind.personal && !own:
		return false
	case r.Agent == kind.standIn && r.Root != "":
		return leadsTo(filepath.Join(r.Root, folder, kind.ownFile), Path(name, r.Root))
	}
	return slices.Contains(kind.readers, r.Agent)
}

// leadsTo reports whether an agent that looks for its own file ends up with another: its own is
// missing, is a link to the other, or includes it with "@".
func leadsTo(own, other string) bool {
	ownInfo, err := os.Stat(own)
	if err != nil {
		return true
	}
	if otherInfo, err := os.Stat(other); err == nil && os.SameFile(ownInfo, otherInfo) {
		return true
	}
	if !ownInfo.Mode().IsRegular() || ownInfo.Size() > memory.MaxNote {
		return false
	}
	text, err := os.ReadFile(own)
	// Only Claude Code follows an "@".
	return err == nil && filepath.Base(own) == "CLAUDE.md" && bytes.Contains(bytes.ReplaceAll(text, []byte("@./"), []byte("@")), []byte("@"+filepath.Base(other)))
}
