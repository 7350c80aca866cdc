package store

import (
	"bytes"
	"database/sql"
	"fmt"
	"maps"
	"slices"
	"time"
	"unicode/utf8"

	"bowhead/internal/memory"
)

const selectLog = `SELECT seq, at, action, writer, author, session, subject, scope, reader, digest, hash FROM log`

func scanLogEntry(rows *sql.Rows) (e LogEntry, err error) {
	var at int64
	err = rows.Scan(&e.Seq, &at, &e.Action, &e.Writer, &e.Author, &e.Session, &e.Subject, &e.Scope, &e.Reader, &e.Digest, &e.Hash)
	e.At = fromMillis(at)
	return e, err
}

// LogFilter selects entries of the log. A zero field selects everything.
type LogFilter struct {
	// Account sees its own acts, and those on what it may read.
	Account string
	Scopes  []memory.Scope
	Actions []Action
	Writers []memory.Writer
	Author  string
	// OtherThan leaves out the acts of this account.
	OtherThan     string
	Session       string
	SubjectPrefix string
	Since, Until  time.Time
	Limit, Offset int
}

// LogEntries returns a page of the entries that f selects, newest first, and how many there are in all.
func (tx *Tx) LogEntries(f LogFilter) (entries []LogEntry, total int, err error) {
	var c conditions
	if f.Account != "" {
		c.add("(author = ? OR reader = ? OR reader = '' AND scope IN ("+projectsOfMember+"))", f.Account, f.Account, f.Account)
	}
	addIn(&c, "scope", f.Scopes)
	addIn(&c, "action", f.Actions)
	addIn(&c, "writer", f.Writers)
	if f.Author != "" {
		c.add("author = ?", f.Author)
	}
	if f.OtherThan != "" {
		c.add("author <> ?", f.OtherThan)
	}
	if f.Session != "" {
		c.add("session = ?", f.Session)
	}
	if f.SubjectPrefix != "" {
		c.add("subject >= ? AND subject < ?", f.SubjectPrefix, f.SubjectPrefix+string(utf8.MaxRune))
	}
	if !f.Since.IsZero() {
		c.add("at >= ?", millis(f.Since))
	}
	if !f.Until.IsZero() {
		c.add("at <= ?", millis(f.Until))
	}
	if err := tx.queryRow(`SELECT COUNT(*) FROM log`+c.where(), c.args...).Scan(&total); err != nil {
		return nil, 0, fmt.Errorf("count the log's entries: %w", err)
	}
	entries, err = collect(tx, scanLogEntry, selectLog+c.where()+` ORDER BY seq DESC LIMIT ? OFFSET ?`, append(c.args, f.Limit, f.Offset)...)
	return entries, total, err
}

// FaultKind is a way in which the store and its log can disagree.
type FaultKind string

// The kinds of fault.
const (
	// EntryChanged is an entry that was edited, or put in another's place.
	EntryChanged FaultKind = "entry_changed"
	EntryMissing FaultKind = "entry_missing"
	HeadChanged  FaultKind = "head_changed"
	// HeadUnknown is an exported head that the log does not hold.
	HeadUnknown   FaultKind = "head_unknown"
	MemoryChanged FaultKind = "memory_changed"
	MemoryAdded   FaultKind = "memory_added"
	MemoryMissing FaultKind = "memory_missing"
)

// Fault is one disagreement.
type Fault struct {
	Kind FaultKind `json:"kind"`
	// Seq is the entry at fault, or the last one about the memory.
	Seq int64  `json:"seq,omitempty"`
	ID  string `json:"id,omitempty"`
}

func (f Fault) String() string {
	switch f.Kind {
	case EntryChanged:
		return fmt.Sprintf("entry %d was edited or moved", f.Seq)
	case EntryMissing:
		return fmt.Sprintf("entries were removed, from %d on", f.Seq)
	case HeadChanged:
		return fmt.Sprintf("the log does not end where the store says, at entry %d", f.Seq)
	case HeadUnknown:
		return fmt.Sprintf("the log lacks the given head: it was rewritten or cut at or before entry %d, or is another store's", f.Seq)
	case MemoryChanged:
		return fmt.Sprintf("memory %s was changed after entry %d, without an entry", f.ID, f.Seq)
	case MemoryAdded:
		return fmt.Sprintf("memory %s was added without an entry", f.ID)
	}
	return fmt.Sprintf("memory %s was removed after entry %d, without an entry", f.ID, f.Seq)
}

// Verify checks the chain of the log, and every memory against its last entry.
func (tx *Tx) Verify() (faults []Fault, memories int, err error) {
	faults, vouched, err := tx.walkLog()
	if err != nil {
		return nil, 0, err
	}
	err = tx.eachDigest(func(r *row, digest []byte) {
		memories++
		if last, ok := vouched[r.id]; !ok {
			faults = append(faults, Fault{Kind: MemoryAdded, ID: r.id})
		} else if !bytes.Equal(last.digest, digest) {
			faults = append(faults, Fault{MemoryChanged, last.seq, r.id})
		}
		delete(vouched, r.id)
	})
	for _, id := range slices.Sorted(maps.Keys(vouched)) {
		faults = append(faults, Fault{MemoryMissing, vouched[id].seq, id})
	}
	return faults, memories, err
}

// voucher is the log's last word on a memory.
type voucher struct {
	seq    int64
	digest []byte
	shelf  Shelf
}

// walkLog returns the breaks in the chain and, by id, the memories that the log says are stored.
func (tx *Tx) walkLog() ([]Fault, map[string]voucher, error) {
	faults, vouched := []Fault{}, map[string]voucher{}
	var last LogEntry
	err := tx.each(selectLog+` ORDER BY seq`, nil, func(rows *sql.Rows) error {
		e, err := scanLogEntry(rows)
		if e.Seq > last.Seq+1 {
			faults = append(faults, Fault{Kind: EntryMissing, Seq: last.Seq + 1})
		} else if err != nil || !bytes.Equal(e.Hash, e.HashAfter(last.Hash)) {
			// An entry that does not scan was given a value of the wrong type.
			faults = append(faults, Fault{Kind: EntryChanged, Seq: e.Seq})
		}
		if len(e.Digest) > 0 {
			vouched[e.Subject] = voucher{e.Seq, e.Digest, Shelf{Scope: e.Scope, Reader: e.Reader}}
		} else if e.Action == ActionDrop || e.Action == ActionErase || e.Action == ActionRollBack {
			delete(vouched, e.Subject)
		}
		last = e
		return nil
	})
	if last.Seq < tx.head.LogSeq {
		faults = append(faults, Fault{Kind: EntryMissing, Seq: last.Seq + 1})
	} else if last.Seq > tx.head.LogSeq || !bytes.Equal(last.Hash, tx.head.LogHash) {
		faults = append(faults, Fault{Kind: HeadChanged, Seq: tx.head.LogSeq})
	}
	return faults, vouched, err
}

// eachDigest calls fn with every memory's row and its digest.
func (tx *Tx) eachDigest(fn func(*row, []byte)) error {
	return tx.each(`SELECT `+rowColumns+`, salt FROM memories ORDER BY num`, nil, func(rows *sql.Rows) error {
		var r row
		var salt []byte
		if err := rows.Scan(append(r.fields(), &salt)...); err != nil {
			return memory.Errorf(memory.Damaged, "memory %s is unreadable; `bowhead backup restore` brings back the last good copy", r.id)
		}
		fn(&r, r.digest(salt))
		return nil
	})
}
