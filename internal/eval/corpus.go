// Package eval scores recall on corpora of memories and questions with known evidence.
package eval

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"bowhead/internal/memory"
)

const (
	memoriesFile  = "memories.jsonl"
	questionsFile = "questions.jsonl"
)

// Corpus is the memories for one empty store, and the questions to ask of it.
type Corpus struct {
	Name      string
	Memories  []Line
	Questions []Question
}

// Line is a memory of a corpus, and a line of Bowhead's import format.
type Line struct {
	ID        string       `json:"id"`
	Content   string       `json:"content"`
	CreatedAt string       `json:"created_at,omitempty"`
	Level     memory.Level `json:"level,omitempty"`
	Tags      []string     `json:"tags,omitempty"`
	Session   string       `json:"session,omitempty"`
	Speaker   string       `json:"speaker,omitempty"`
}

// Question is a query with the ids of the memories that answer it.
type Question struct {
	Query    string    `json:"query"`
	Evidence []string  `json:"evidence"`
	Category string    `json:"category"`
	AskedAt  time.Time `json:"asked_at"`
}

// Set is the name of the corpus without its number: locomo-26 and locomo-41 are both locomo.
func (c *Corpus) Set() string {
	if set := strings.TrimRight(c.Name, "0123456789"); set != c.Name && len(set) > 1 && strings.HasSuffix(set, "-") {
		return strings.TrimSuffix(set, "-")
	}
	return c.Name
}

// Read returns the corpus in dir or, if it has none, those in its folders.
func Read(dir string) ([]*Corpus, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, memory.Errorf(memory.Invalid, "%w; give a folder that holds %s and %s", err, memoriesFile, questionsFile)
	}
	folders := []string{dir}
	if !isCorpus(dir) {
		folders = nil
		for _, entry := range entries {
			if folder := filepath.Join(dir, entry.Name()); isCorpus(folder) {
				folders = append(folders, folder)
			}
		}
	}
	if len(folders) == 0 {
		return nil, memory.Errorf(memory.Invalid, "%s has no corpus; it or its folders must hold %s and %s", dir, memoriesFile, questionsFile)
	}
	var corpora []*Corpus
	for _, folder := range folders {
		corpus, err := readCorpus(folder)
		if err != nil {
			return nil, err
		}
		corpora = append(corpora, corpus)
	}
	return corpora, nil
}

// isCorpus takes either file as a sign, so that the lack of the other is reported.
func isCorpus(dir string) bool {
	return slices.ContainsFunc([]string{memoriesFile, questionsFile}, func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	})
}

func readCorpus(dir string) (*Corpus, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	c := &Corpus{Name: filepath.Base(absolute)}
	ids := map[string]bool{}
	c.Memories, err = readLines(filepath.Join(dir, memoriesFile), func(m Line) string {
		switch {
		case m.ID == "" || strings.TrimSpace(m.Content) == "":
			return `needs an "id" and a "content"`
		case ids[m.ID]:
			return "repeats an earlier id; give each memory its own"
		}
		ids[m.ID] = true
		return ""
	})
	if err != nil {
		return nil, err
	}
	c.Questions, err = readLines(filepath.Join(dir, questionsFile), func(q Question) string {
		switch {
		case strings.TrimSpace(q.Query) == "" || len(q.Evidence) == 0:
			return `needs a "query" and an "evidence" list of ids`
		case slices.ContainsFunc(q.Evidence, func(id string) bool { return !ids[id] }):
			return "has evidence that is not in " + memoriesFile + "; correct the id"
		}
		return ""
	})
	c.recogniseConversation()
	return c, err
}

// readLines reads JSON Lines. fault says what is wrong with a line, if anything.
func readLines[T any](path string, fault func(T) string) ([]T, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, memory.Errorf(memory.Invalid, "%s is missing; a corpus needs %s and %s", path, memoriesFile, questionsFile)
	} else if err != nil {
		return nil, err
	}
	defer file.Close()

	var values []T
	lines := bufio.NewScanner(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, memory.MaxImportLine)
	number := 1
	for ; lines.Scan(); number++ {
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		var value T
		if err := json.Unmarshal(lines.Bytes(), &value); err != nil {
			return nil, memory.Errorf(memory.Invalid, "%s: line %d cannot be read (%w); see `bowhead eval --help` for the format", path, number, err)
		}
		if fault := fault(value); fault != "" {
			return nil, memory.Errorf(memory.Invalid, "%s: line %d %s", path, number, fault)
		}
		values = append(values, value)
	}
	switch {
	case errors.Is(lines.Err(), bufio.ErrTooLong):
		return nil, memory.Errorf(memory.TooLarge, "%s: line %d is over the limit of %d bytes; shorten it", path, number, memory.MaxImportLine)
	case lines.Err() == nil && len(values) == 0:
		return nil, memory.Errorf(memory.Invalid, "%s is empty; give it at least one line", path)
	}
	return values, lines.Err()
}

// recogniseConversation fills in the levels and speakers that the lines leave out. If sessions
// hold several memories, these are turns. If each starts with "Name:", and the name changes within
// a session, those are the speakers.
func (c *Corpus) recogniseConversation() {
	const longestName = 40
	var turns, alternates bool
	allNamed := true
	lastName := map[string]string{}
	for _, m := range c.Memories {
		name, _, found := strings.Cut(m.Content, ":")
		allNamed = allNamed && found && len(name) <= longestName
		if last, seen := lastName[m.Session]; seen && m.Session != "" {
			turns, alternates = true, alternates || last != name
		}
		lastName[m.Session] = name
	}
	for i := range c.Memories {
		m := &c.Memories[i]
		if turns && m.Level == "" {
			m.Level = memory.LevelTurn
		}
		if allNamed && alternates && m.Speaker == "" && m.Level == memory.LevelTurn {
			m.Speaker, _, _ = strings.Cut(m.Content, ":")
		}
	}
}
