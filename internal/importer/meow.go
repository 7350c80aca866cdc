package importer

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	_ "modernc.org/sqlite" // The driver.

	"bowhead/internal/memory"
)

const (
	meowFolder   = ".dsh-meow"
	meowDatabase = "memory.db"
	sqliteMark   = "SQLite format 3\x00"
	// copyAttempts is how often a database that meow is writing to is copied before giving up.
	copyAttempts = 5
)

func meowImporter() importer {
	return importer{
		format: Meow, extensions: []string{".db"},
		isFile: func(r *reader, head []byte) bool {
			return bytes.HasPrefix(head, []byte(sqliteMark)) || r.extension() == ".db" && (!r.strict || filepath.Base(r.Path) == meowDatabase)
		},
		readFile: readMeow, onMachine: meowStores,
	}
}

// meowStores also returns the Markdown file that meow's first version kept in place of a database.
func meowStores(m Machine, options Options) (paths []string) {
	for _, workspace := range m.Workspaces {
		for _, folder := range [...]string{cmp.Or(options.ProjectDir, meowFolder), meowFolder} {
			paths = append(paths, filepath.Join(workspace, folder, meowDatabase), filepath.Join(workspace, folder, "PROJECT.md"))
		}
	}
	return paths
}

// readMeow reads a database of any version of meow-memory, which has one table for each level.
// It works on a copy, because SQLite folds the WAL into a database that it opens.
func readMeow(ctx context.Context, r *reader, content io.Reader) error {
	if mark, _ := io.ReadAll(io.LimitReader(content, int64(len(sqliteMark)))); string(mark) != sqliteMark {
		return r.damaged("", "it is not a SQLite database")
	}
	folder, err := os.MkdirTemp("", "bowhead-import-")
	if err != nil {
		return fmt.Errorf("make room for a copy of %s: %w", r.Path, err)
	}
	defer os.RemoveAll(folder)
	copied := filepath.Join(folder, meowDatabase)
	if err := r.copyDatabase(copied); err != nil {
		return err
	}
	db, err := sql.Open("sqlite", copied)
	if err != nil {
		return fmt.Errorf("open a copy of %s: %w", r.Path, err)
	}
	defer db.Close()

	levels, err := r.meowLevels(ctx, db)
	if err != nil {
		return err
	}
	place, err := r.placeOf(r.meowWorkspace())
	if err != nil {
		return err
	}
	for _, level := range levels {
		if err := r.readMeowTable(ctx, db, level, place); err != nil {
			return err
		}
	}
	return nil
}

// meowWorkspace returns the workspace whose meow folder holds the file, or nothing.
func (r *reader) meowWorkspace() string {
	folder, err := filepath.Abs(filepath.Dir(r.Path))
	if err != nil || r.detached {
		return ""
	}
	for _, projectDir := range [...]string{cmp.Or(r.ProjectDir, meowFolder), meowFolder} {
		if workspace, found := strings.CutSuffix(folder, string(filepath.Separator)+filepath.Clean(projectDir)); found {
			return workspace + string(filepath.Separator)
		}
	}
	return ""
}

// copyDatabase copies the database and its WAL as they were at one moment.
func (r *reader) copyDatabase(to string) error {
	if r.detached {
		return copyFile(r.open, to)
	}
	path, err := filepath.EvalSymlinks(r.Path) // The WAL lies beside the real file.
	if err != nil {
		return unreadable(r.Path, err)
	}
	state := func() (stamps [2]string) {
		for i, suffix := range [...]string{"", "-wal"} {
			if info, err := os.Stat(path + suffix); err == nil {
				stamps[i] = fmt.Sprint(info.Size(), info.ModTime().UnixNano())
			}
		}
		return stamps
	}
	for range copyAttempts {
		before := state()
		_ = os.Remove(to + "-wal") // An earlier attempt's, if any.
		for _, suffix := range [...]string{"", "-wal"} {
			err := copyFile(func() (io.ReadCloser, error) { return os.Open(path + suffix) }, to+suffix)
			if err != nil && (suffix == "" || !errors.Is(err, fs.ErrNotExist)) {
				return unreadable(r.Path+suffix, err)
			}
		}
		if state() == before {
			return nil
		}
	}
	return memory.Errorf(memory.Unavailable, "%s kept changing while it was copied; stop DSH and import it again", r.Path)
}

func copyFile(open func() (io.ReadCloser, error), to string) error {
	from, err := open()
	if err != nil {
		return err
	}
	defer from.Close()
	file, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, from)
	return errors.Join(err, file.Close())
}

// meowLevels returns the levels that the database has tables for, once it is known to be sound.
func (r *reader) meowLevels(ctx context.Context, db *sql.DB) ([]memory.Level, error) {
	var names, check string
	err := db.QueryRowContext(ctx, `SELECT coalesce(group_concat(name), '') FROM sqlite_master WHERE type = 'table'`).Scan(&names)
	if err != nil {
		return nil, r.damagedDatabase("", err.Error())
	}
	tables := strings.Split(names, ",")
	switch {
	case names == "" && !r.strict:
		return nil, r.damaged("", "the database is empty; meow may keep every row in %s-wal, so import it from a folder that holds both", filepath.Base(r.Path))
	case slices.Contains(tables, "observations"):
		return nil, r.unrecognised(`for engram, import the file that "engram export" writes`)
	case !slices.Contains(tables, "fact") || !slices.Contains(tables, "soul"):
		return nil, r.unrecognised(`it is a SQLite database, but not meow's; for Bowhead's own, import the file that "bowhead export" writes`)
	}
	if err := db.QueryRowContext(ctx, `PRAGMA quick_check(1)`).Scan(&check); err != nil {
		check = err.Error()
	}
	if check != "ok" {
		return nil, r.damagedDatabase("", check)
	}
	return slices.DeleteFunc(memory.NoteLevels(), func(level memory.Level) bool { return !slices.Contains(tables, string(level)) }), nil
}

func (r *reader) damagedDatabase(where, cause string) error {
	return r.damaged(where, "the database is damaged (%s); import a backup of it", strings.Join(strings.Fields(cause), " "))
}

func (r *reader) readMeowTable(ctx context.Context, db *sql.DB, level memory.Level, place *memory.Place) error {
	table := "table " + string(level)
	rows, err := db.QueryContext(ctx, `SELECT * FROM "`+string(level)+`" ORDER BY created_at, id`)
	if err != nil {
		return r.damagedDatabase(table, err.Error())
	}
	defer rows.Close()
	for number := 1; rows.Next(); number++ {
		fields, err := scanFields(rows)
		if err != nil {
			return r.damagedDatabase(table, err.Error())
		}
		f := newRecord(fields, r.Zone)
		e := meowEntry(f, level)
		if !level.GlobalByDefault() {
			e.Place = place
		}
		e.Where = fmt.Sprintf("%s, row %d (id %.40q)", table, number, e.ID)
		if f.err != nil {
			return failAt(r.Path, e.Where, f.err)
		}
		r.add(e)
	}
	if err := rows.Err(); err != nil {
		return r.damagedDatabase(table, err.Error())
	}
	return nil
}

// scanFields returns a row's values as text, by column.
func scanFields(rows *sql.Rows) (map[string]any, error) {
	columns, err := rows.Columns()
	if err != nil {
		return nil, err
	}
	values, targets := make([]sql.NullString, len(columns)), make([]any, len(columns))
	for i := range values {
		targets[i] = &values[i]
	}
	if err := rows.Scan(targets...); err != nil {
		return nil, err
	}
	fields := map[string]any{}
	for i, column := range columns {
		// meow cuts text by UTF-16 units, which can leave half of a character.
		fields[column] = strings.ToValidUTF8(values[i].String, string(utf8.RuneError))
	}
	return fields, nil
}

func meowEntry(f *record, level memory.Level) Entry {
	var e Entry
	e.ID, e.Content, e.Level = f.text("id"), f.verbatim("content"), level
	e.Title, e.Goal, e.Subcategory = f.text("title"), f.text("goal"), f.text("subcategory")
	e.Keywords, e.Corrected = f.list("keywords"), f.flag("corrected")
	// To meow, "global" means every label inside this one workspace.
	e.Labels, _ = f.labels("project")
	e.Importance = int(f.number(defaultImportance, "importance") + 0.5)
	e.Status = readName(f, f.text("status"), memory.ParseStatus)
	e.Session, e.Uses = f.text("source_session"), int(f.number(0, "hit_count"))
	e.CreatedAt, e.UpdatedAt = f.time("created_at"), f.time("updated_at")
	e.UsedAt, e.DreamAt = f.time("last_accessed_at"), f.time("dream_at")
	return e
}
