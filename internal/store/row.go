package store

import (
	"crypto/sha256"
	"database/sql"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"time"

	"bowhead/internal/memory"
)

// row is a memory as its columns hold it.
type row struct {
	num int64
	// What the log vouches for.
	id, scope, reader, level, status, writer, author, session, speaker, details, content string
	key, supersededBy                                                                    sql.NullString
	pinned, importance, position, createdAt, updatedAt, statedAt, supersededAt           int64
	// Usage, which changes without a log entry.
	usedAt, uses int64
}

const rowColumns = `num, id, scope, reader, level, status, writer, author, session, speaker, details, content,
	fact_key, superseded_by, pinned, importance, position, created_at, updated_at, stated_at, superseded_at, used_at, uses`

// fields points to r's fields, in the order of rowColumns.
func (r *row) fields() []any {
	return []any{
		&r.num, &r.id, &r.scope, &r.reader, &r.level, &r.status, &r.writer, &r.author, &r.session, &r.speaker,
		&r.details, &r.content, &r.key, &r.supersededBy, &r.pinned, &r.importance, &r.position,
		&r.createdAt, &r.updatedAt, &r.statedAt, &r.supersededAt, &r.usedAt, &r.uses,
	}
}

// details are the fields that no query selects by. Their keys are part of the stored format.
type details struct {
	Title       string         `json:"title,omitempty"`
	Tags        []string       `json:"tags,omitempty"`
	Keywords    []string       `json:"keywords,omitempty"`
	Labels      []string       `json:"labels,omitempty"`
	Subcategory string         `json:"subcategory,omitempty"`
	Goal        string         `json:"goal,omitempty"`
	Corrected   bool           `json:"corrected,omitempty"`
	Turn        string         `json:"turn,omitempty"`
	Origin      string         `json:"origin,omitempty"`
	Documents   []string       `json:"documents,omitempty"`
	ChangedAt   time.Time      `json:"changed_at,omitzero"`
	ConfirmedAt time.Time      `json:"confirmed_at,omitzero"`
	DreamAt     time.Time      `json:"dream_at,omitzero"`
	Conflicts   []string       `json:"conflicts,omitempty"`
	Close       []string       `json:"close,omitempty"`
	Decided     []string       `json:"decided,omitempty"`
	Cause       memory.Cause   `json:"cause,omitempty"`
	Site        memory.Site    `json:"site,omitzero"`
	Verdict     memory.Verdict `json:"verdict,omitempty"`
	TrashedAt   time.Time      `json:"trashed_at,omitzero"`
	TrashedFrom memory.Status  `json:"trashed_from,omitempty"`
	Files       []memory.File  `json:"files,omitempty"`
	Review      *memory.Review `json:"review,omitempty"`
	Editors     []string       `json:"editors,omitempty"`
	Backers     []string       `json:"backers,omitempty"`
	Trace       *memory.Trace  `json:"trace,omitempty"`
}

func rowOf(m *memory.Memory) (row, error) {
	encoded, err := json.Marshal(details{
		Documents: m.Documents, ChangedAt: m.ChangedAt.UTC(),
		Title: m.Title, Tags: m.Tags, Keywords: m.Keywords, Labels: m.Labels, Subcategory: m.Subcategory,
		Goal: m.Goal, Corrected: m.Corrected, Turn: m.Turn, Origin: m.Origin, ConfirmedAt: m.ConfirmedAt.UTC(),
		Close: m.Close, Decided: m.Decided, Cause: m.Cause, Site: m.Site,
		DreamAt: m.DreamAt.UTC(), Conflicts: m.Conflicts, Verdict: m.Verdict, TrashedAt: m.TrashedAt.UTC(),
		TrashedFrom: m.TrashedFrom, Files: m.Files, Review: m.Review, Editors: m.Editors, Backers: m.Backers,
		Trace: m.Trace,
	})
	return row{
		num: m.Num, id: m.ID, scope: string(m.Scope), reader: ShelfOf(m).Reader, level: string(m.Level),
		status: string(m.Status), writer: string(m.Writer), author: m.Author, session: m.Session, speaker: m.Speaker,
		details: string(encoded), content: m.Content, key: orNull(m.Key), supersededBy: orNull(m.SupersededBy),
		pinned: truth(m.Pinned), importance: int64(m.Importance), position: m.Position,
		createdAt: millis(m.CreatedAt), updatedAt: millis(m.UpdatedAt), statedAt: millis(m.StatedAt),
		supersededAt: millis(m.SupersededAt), usedAt: millis(m.UsedAt), uses: int64(m.Uses),
	}, err
}

func (r *row) memory() (*memory.Memory, error) {
	var d details
	if err := json.Unmarshal([]byte(r.details), &d); err != nil {
		return nil, memory.Errorf(memory.Damaged, "memory %s is unreadable; run `bowhead doctor`", r.id)
	}
	if d.Tags == nil {
		d.Tags = []string{}
	}
	return &memory.Memory{
		Num: r.num, ID: r.id, Content: r.content, Level: memory.Level(r.level), Status: memory.Status(r.status),
		Scope: memory.Scope(r.scope), Title: d.Title, Tags: d.Tags, Keywords: d.Keywords, Labels: d.Labels,
		Importance: int(r.importance), Subcategory: d.Subcategory, Goal: d.Goal, Corrected: d.Corrected,
		Pinned: r.pinned != 0, Key: r.key.String, Speaker: r.speaker, Position: r.position,
		Source: memory.Source{
			Writer: memory.Writer(r.writer), Author: r.author, Session: r.session, Turn: d.Turn, Origin: d.Origin, Documents: d.Documents,
		},
		ChangedAt: d.ChangedAt,
		CreatedAt: fromMillis(r.createdAt), UpdatedAt: fromMillis(r.updatedAt), StatedAt: fromMillis(r.statedAt),
		ConfirmedAt: d.ConfirmedAt, UsedAt: fromMillis(r.usedAt), Uses: int(r.uses), DreamAt: d.DreamAt,
		SupersededBy: r.supersededBy.String, SupersededAt: fromMillis(r.supersededAt), Conflicts: d.Conflicts,
		Close: d.Close, Decided: d.Decided, Cause: d.Cause, Site: d.Site,
		Verdict: d.Verdict, TrashedAt: d.TrashedAt, TrashedFrom: d.TrashedFrom, Files: d.Files, Review: d.Review,
		Editors: d.Editors, Backers: d.Backers, Trace: d.Trace,
	}, nil
}

func scanMemory(rows *sql.Rows) (*memory.Memory, error) {
	var r row
	if err := rows.Scan(r.fields()...); err != nil {
		return nil, fmt.Errorf("read a memory: %w", err)
	}
	return r.memory()
}

// digest is the row's salted hash. The salt lives only in the row, so once a memory is erased
// its digests in the log say nothing about it, even to someone who can guess the text.
func (r *row) digest(salt []byte) []byte {
	return hashOf(
		[]string{
			string(salt), r.id, r.scope, r.reader, r.level, r.status, r.writer, r.author, r.session, r.speaker,
			r.details, r.content, r.key.String, r.supersededBy.String,
		},
		r.pinned, r.importance, r.position, r.createdAt, r.updatedAt, r.statedAt, r.supersededAt,
	)
}

// hashOf is SHA-256 over length-prefixed texts and then numbers, all big-endian 64-bit.
func hashOf(texts []string, numbers ...int64) []byte {
	data := make([]byte, 0, 512)
	for _, text := range texts {
		data = append(binary.BigEndian.AppendUint64(data, uint64(len(text))), text...)
	}
	for _, number := range numbers {
		data = binary.BigEndian.AppendUint64(data, uint64(number))
	}
	sum := sha256.Sum256(data)
	return sum[:]
}
