package opencode

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	_ "modernc.org/sqlite" // The driver.

	"bowhead/internal/agent"
)

func history(m agent.Machine) []string {
	return []string{filepath.Join(cmp.Or(m.Getenv("XDG_DATA_HOME"), filepath.Join(m.Home, ".local", "share")), "opencode", "opencode.db")}
}

const readOnly = "mode=ro&_pragma=busy_timeout(5000)"

// query reads OpenCode's database, which may be in use, and calls each with every row.
func query(ctx context.Context, path string, each func(*sql.Rows) error, statement string, args ...any) error {
	return queryWith(ctx, path, readOnly, each, statement, args...)
}

func queryWith(ctx context.Context, path, options string, each func(*sql.Rows) error, statement string, args ...any) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return err
	}
	defer db.Close()
	rows, err := db.QueryContext(ctx, statement, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := each(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

func open(ctx context.Context, path string) ([]agent.Transcript, error) {
	if filepath.Ext(path) != ".db" {
		return nil, nil
	}
	// Even a reader leaves files beside a database, so one that may be another tool's is looked at without its log.
	options := "mode=ro&immutable=1"
	if strings.HasPrefix(filepath.Base(path), "opencode") {
		options = readOnly
	}
	var tables int
	// A file that SQLite cannot read is another reader's to explain, unless it has OpenCode's name.
	err := queryWith(ctx, path, options, func(rows *sql.Rows) error { return rows.Scan(&tables) },
		`SELECT count(*) FROM sqlite_schema WHERE type = 'table' AND name IN ('session', 'message', 'part')`)
	if tables < 3 && (err == nil || filepath.Base(path) != "opencode.db") {
		return nil, nil
	}
	transcripts := []agent.Transcript{}
	if err == nil {
		err = query(ctx, path, func(rows *sql.Rows) error {
			var id, dir, title string
			var created int64
			var t agent.Transcript
			err := rows.Scan(&id, &t.Session, &dir, &title, &created, &t.Size)
			t.Subagent, t.ChangedAt = t.Session != id, time.UnixMilli(created)
			t.Read = func(ctx context.Context, log *agent.Log) error {
				log.Dir = dir
				if !strings.HasPrefix(title, "New session - ") {
					log.Title = title
				}
				return read(ctx, path, id, log)
			}
			transcripts = append(transcripts, t)
			return err
		}, `WITH RECURSIVE tree (id, root, directory, title, created) AS (
				SELECT id, id, directory, title, time_created FROM session WHERE parent_id IS NULL
				UNION SELECT s.id, tree.root, s.directory, s.title, s.time_created FROM session s JOIN tree ON s.parent_id = tree.id
			)
			SELECT id, root, directory, title, created, (SELECT coalesce(sum(octet_length(data)), 0) FROM part WHERE session_id = tree.id) FROM tree ORDER BY created, id`)
	}
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	return transcripts, nil
}

type message struct {
	Role string `json:"role"`
	// Summary is true on a compaction's summary.
	Summary bool `json:"summary"`
}

// read leaves out the messages that are older than their session, which a fork has copied.
func read(ctx context.Context, path, session string, log *agent.Log) error {
	dir := log.Dir
	// A user's message is one prompt, however many parts it has.
	var prompt struct {
		id    string
		step  agent.Step
		parts []part
	}
	endPrompt := func() {
		if prompt.parts != nil {
			log.Prompted(prompt.step, words(prompt.parts))
			prompt.parts = nil
		}
	}
	defer endPrompt()
	return query(ctx, path, func(rows *sql.Rows) error {
		var id string
		var created, updated int64
		var messageData, partData sql.RawBytes
		if err := rows.Scan(&id, &created, &updated, &messageData, &partData); err != nil {
			return err
		}
		if id != prompt.id {
			endPrompt()
		}
		var m message
		var p part
		step := agent.Step{At: time.UnixMilli(max(created, updated))}
		switch {
		case agent.Unmarshal(messageData, &m) != nil || agent.Unmarshal(partData, &p) != nil || m.Role != "user" && m.Role != "assistant":
			log.Skipped++
		case m.Role == "user":
			prompt.id, prompt.step, prompt.parts = id, agent.Step{At: time.UnixMilli(created)}, append(prompt.parts, p)
		case p.Type == "text" && !m.Summary && !p.Synthetic:
			log.Said(step, p.Text)
		case p.Type == "tool" && p.State.Status == "completed":
			step.Shell = p.shell(dir)
			log.Called(step, p.calls(dir))
		}
		return nil
	}, `SELECT m.id, m.time_created, p.time_created, m.data, p.data FROM message m JOIN part p ON p.message_id = m.id
		JOIN session s ON s.id = m.session_id WHERE s.id = ? AND m.time_created >= s.time_created ORDER BY m.time_created, m.id, p.id`, session)
}
