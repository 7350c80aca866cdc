package store

import (
	"cmp"
	"database/sql"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"bowhead/internal/memory"
)

// Order is the order of a listing.
type Order string

// The orders.
const (
	NewestFirst Order = "created_at DESC, num DESC"
	OldestFirst Order = "created_at, num"
	// AsStored suits paging through everything with AfterNum.
	AsStored Order = "num"
	// InConversation and LatestTurnFirst order the turns of one session.
	InConversation  Order = "position, num"
	LatestTurnFirst Order = "position DESC, num DESC"
	// MostImportantFirst breaks ties by the later statement.
	MostImportantFirst Order = "importance DESC, stated_at DESC, num DESC"
	// ColdestFirst goes by last use, and counts each earlier use, up to 20, as 7 days more recent.
	ColdestFirst Order = "used_at + (CASE WHEN uses > 20 THEN 20 ELSE uses END) * 604800000, num"
)

// Filter selects memories. A zero field selects everything, except Account.
type Filter struct {
	// Account sees its own shelves and the notes of its projects, unless AllAccounts is set.
	Account     string
	AllAccounts bool

	Scopes   []memory.Scope
	Levels   []memory.Level
	Statuses []memory.Status
	IDPrefix string
	Nums     []int64
	Tag      string
	Label    string
	Document string
	Session  string
	// WithParts adds the parts of Session that an import stored as sessions of their own.
	WithParts bool
	Speaker   string
	Author    string
	Pinned    bool
	// Containing selects memories whose content holds each of these, with A to Z in either case.
	Containing []string
	// Fading selects notes that lose freshness.
	Fading bool
	// Flagged selects notes with a review, a conflict or a cited file.
	Flagged    bool
	UsedBefore time.Time
	// FromPosition and BelowPosition bound turns within a session.
	FromPosition, BelowPosition int64
	AfterNum                    int64
	// ChangedAfter selects memories that were written after the store's change of this number.
	ChangedAfter int64

	Order         Order
	Limit, Offset int
}

func (f Filter) conditions() *conditions {
	c := &conditions{}
	// The "|| ''" below keep SQLite, which has no statistics, off an index that would scan a whole project.
	switch {
	case f.AllAccounts:
	case f.Account == "":
		c.add("reader || '' = ''")
	default:
		c.add("(reader || '' = ? OR reader || '' = '' AND level <> 'turn' AND scope || '' IN ("+projectsOfMember+"))", f.Account, f.Account)
	}
	scope := "scope"
	if f.Session != "" || f.IDPrefix != "" || len(f.Nums) > 0 || f.Order == AsStored || f.Tag != "" || f.Label != "" || f.Document != "" {
		scope = "scope || ''"
	}
	addIn(c, scope, f.Scopes)
	addIn(c, "num", f.Nums)
	addIn(c, "level", f.Levels)
	addIn(c, "status", f.Statuses)
	if f.IDPrefix != "" {
		c.add("id >= ? AND id < ?", f.IDPrefix, f.IDPrefix+string(utf8.MaxRune))
	}
	for isLabel, value := range []string{f.Tag, f.Label, f.Document} {
		if value != "" {
			var tagged conditions
			tagged.add("is_label = ? AND value = ?", isLabel, value)
			addIn(&tagged, "scope", f.Scopes)
			c.add("num IN (SELECT num FROM tags"+tagged.where()+")", tagged.args...)
		}
	}
	if missed := f.Session + memory.MissedPart; f.Session != "" && f.WithParts {
		c.add("(session IN (?, ?) OR substr(session, 1, ?) = ?)", f.Session, f.Session+memory.EarlierPart, utf8.RuneCountInString(missed), missed)
	} else if f.Session != "" {
		c.add("session = ?", f.Session)
		if turns := slices.Contains(f.Levels, memory.LevelTurn); len(f.Levels) == 1 || len(f.Levels) > 1 && !turns {
			c.add("is_turn = ?", truth(turns))
		}
	}
	if f.Speaker != "" {
		c.add("speaker = ?", f.Speaker)
	}
	for _, part := range f.Containing {
		c.add(`LOWER(content) LIKE ? ESCAPE '!'`, containing(part))
	}
	if f.Author != "" {
		c.add("author = ?", f.Author)
	}
	if f.Pinned {
		c.add("pinned = 1")
	}
	if f.Fading {
		c.add("is_turn = 0 AND pinned = 0 AND level NOT IN (?, ?, ?)", memory.LevelSoul, memory.LevelUser, memory.LevelRules)
	}
	if f.Flagged {
		c.add("flagged = 1")
	}
	if !f.UsedBefore.IsZero() {
		c.add("used_at < ?", millis(f.UsedBefore))
	}
	if f.FromPosition > 0 {
		c.add("position >= ?", f.FromPosition)
	}
	if f.BelowPosition > 0 {
		c.add("position < ?", f.BelowPosition)
	}
	if f.ChangedAfter > 0 {
		c.add("change > ?", f.ChangedAfter)
	}
	if f.AfterNum > 0 {
		c.add("num > ?", f.AfterNum)
	}
	return c
}

// containing returns the LIKE pattern of the texts that hold part.
func containing(part string) string {
	literal := strings.NewReplacer("!", "!!", "%", "!%", "_", "!_", "\x00", "\uFFFD").Replace(strings.ToValidUTF8(part, "\uFFFD"))
	return "%" + strings.Map(lowerASCII, literal) + "%"
}

// lowerASCII is what LOWER does in both databases.
func lowerASCII(r rune) rune {
	if 'A' <= r && r <= 'Z' {
		return r + 'a' - 'A'
	}
	return r
}

// List returns the memories that f selects, newest first unless it says otherwise.
func (tx *Tx) List(f Filter) ([]*memory.Memory, error) {
	if f.Order == ColdestFirst {
		return tx.coldest(f)
	}
	c := f.conditions()
	statement := selectMemories + c.where() + " ORDER BY " + string(cmp.Or(f.Order, NewestFirst)) + " LIMIT ? OFFSET ?"
	return collect(tx, scanMemory, statement, append(c.args, cmp.Or(int64(f.Limit), math.MaxInt64), f.Offset)...)
}

// scopesApart bounds the scopes that coldest asks about one by one.
const scopesApart = 32

// coldest chooses in the index, which is in order within each scope, and reads only the chosen.
func (tx *Tx) coldest(f Filter) ([]*memory.Memory, error) {
	groups := [][]memory.Scope{f.Scopes}
	if n := len(f.Scopes); n > 1 && n <= scopesApart {
		groups = slices.Collect(slices.Chunk(f.Scopes, 1))
	}
	const order = " ORDER BY " + string(ColdestFirst) + " LIMIT ?"
	limit := cmp.Or(f.Limit, math.MaxInt32)
	var choices []string
	var args []any
	for _, f.Scopes = range groups {
		c := f.conditions()
		choices = append(choices, "SELECT num FROM (SELECT num FROM memories"+c.where()+order+") AS chosen")
		args = append(append(args, c.args...), limit+f.Offset)
	}
	statement := selectMemories + " WHERE num IN (" + strings.Join(choices, " UNION ALL ") + ")" + order + " OFFSET ?"
	return collect(tx, scanMemory, statement, append(args, limit, f.Offset)...)
}

// Total returns how many memories f selects, whatever its limit.
func (tx *Tx) Total(f Filter) (int, error) {
	c := f.conditions()
	var total int
	if err := tx.queryRow(`SELECT COUNT(*) FROM memories`+c.where(), c.args...).Scan(&total); err != nil {
		return 0, fmt.Errorf("count memories: %w", err)
	}
	return total, nil
}

// LabelCount is a label with the number of its active notes.
type LabelCount struct {
	Label string `json:"label"`
	Notes int    `json:"notes"`
}

// Documents names the files that hold the notes of one scope which an account can read.
func (tx *Tx) Documents(account string, scope memory.Scope) ([]string, error) {
	scan := func(rows *sql.Rows) (name string, err error) {
		err = rows.Scan(&name)
		return name, err
	}
	return collect(tx, scan, `SELECT DISTINCT value FROM tags WHERE is_label = 2 AND scope = ? AND reader IN ('', ?) ORDER BY 1`, scope, account)
}

// Labels returns a project's most used labels.
func (tx *Tx) Labels(project memory.Scope, limit int) ([]LabelCount, error) {
	scan := func(rows *sql.Rows) (l LabelCount, err error) {
		err = rows.Scan(&l.Label, &l.Notes)
		return l, err
	}
	return collect(tx, scan, `SELECT value, COUNT(*) FROM tags
		WHERE is_label = 1 AND scope = ? AND reader = '' AND status = ? GROUP BY value ORDER BY 2 DESC, 1 LIMIT ?`,
		project, memory.StatusActive, limit)
}
