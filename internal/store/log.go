package store

import (
	"time"

	"bowhead/internal/memory"
)

// Action is what a log entry says was done.
type Action string

// The actions.
const (
	ActionRemember  Action = "remember"
	ActionCapture   Action = "capture"
	ActionImport    Action = "import"
	ActionConfirm   Action = "confirm"
	ActionUpdate    Action = "update"
	ActionSupersede Action = "supersede"
	// ActionLink adds or settles a possible conflict.
	ActionLink    Action = "link"
	ActionReview  Action = "review"
	ActionMove    Action = "move"
	ActionArchive Action = "archive"
	ActionForget  Action = "forget"
	ActionRestore Action = "restore"
	// ActionDream marks a note as consolidated, and ActionUndo takes back what background work did to it.
	ActionDream Action = "dream"
	ActionUndo  Action = "undo"
	// ActionDrop removes a turn past the cap, or a note whose time in the trash is over.
	ActionDrop  Action = "drop"
	ActionErase Action = "erase"
	// ActionRedact removes a secret that a rescan found.
	ActionRedact Action = "redact"
	// ActionRollBack brings a memory to its state in a backup, or removes it if the backup lacks it.
	ActionRollBack      Action = "roll_back"
	ActionRestoreBackup Action = "restore_backup"

	ActionCreateProject Action = "create_project"
	ActionUpdateProject Action = "update_project"
	ActionMergeProject  Action = "merge_project"
	ActionEraseProject  Action = "erase_project"

	ActionSetAccount  Action = "set_account"
	ActionSetMember   Action = "set_member"
	ActionIssueToken  Action = "issue_token"
	ActionRevokeToken Action = "revoke_token"
)

// Actions returns every action.
func Actions() []Action {
	return []Action{
		ActionRemember, ActionCapture, ActionImport, ActionConfirm, ActionUpdate, ActionSupersede, ActionLink,
		ActionReview, ActionMove, ActionArchive, ActionForget, ActionRestore, ActionDrop, ActionErase, ActionRedact,
		ActionDream, ActionUndo, ActionRollBack, ActionRestoreBackup, ActionCreateProject, ActionUpdateProject, ActionMergeProject,
		ActionEraseProject, ActionSetAccount, ActionSetMember, ActionIssueToken, ActionRevokeToken,
	}
}

// Act says who does what, and when.
type Act struct {
	At      time.Time     `json:"at"`
	Action  Action        `json:"action"`
	Writer  memory.Writer `json:"writer"`
	Author  string        `json:"author,omitempty"`
	Session string        `json:"session,omitempty"`
}

// LogEntry is one link of the hash chain. It holds ids and hashes, never text.
type LogEntry struct {
	Seq int64
	Act
	// Subject is the id of the memory or the project.
	Subject string
	Scope   memory.Scope
	Reader  string
	// Digest is the salted hash of the memory after the change. It is empty when the memory
	// was removed, and when the subject is not a memory.
	Digest []byte
	Hash   []byte
}

// HashAfter returns the hash that e must have when it follows an entry with this hash.
func (e *LogEntry) HashAfter(previous []byte) []byte {
	return hashOf([]string{
		string(previous), string(e.Action), string(e.Writer), e.Author, e.Session,
		e.Subject, string(e.Scope), e.Reader, string(e.Digest),
	}, e.Seq, millis(e.At))
}

// Log appends an entry. Save and Delete call it for memories.
func (tx *Tx) Log(act Act, subject string, shelf Shelf, digest []byte) error {
	e := LogEntry{Seq: tx.head.LogSeq + 1, Act: act, Subject: subject, Scope: shelf.Scope, Reader: shelf.Reader, Digest: digest}
	e.Hash = e.HashAfter(tx.head.LogHash)
	tx.head.LogSeq, tx.head.LogHash, tx.headDirty = e.Seq, e.Hash, true
	return tx.exec(`INSERT INTO log VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		e.Seq, millis(e.At), e.Action, e.Writer, e.Author, e.Session, e.Subject, e.Scope, e.Reader, e.Digest, e.Hash)
}

// LogHash returns the hash of entry seq, or nil if there is none.
func (tx *Tx) LogHash(seq int64) ([]byte, error) {
	hashes, err := collect(tx, scanOne[[]byte], `SELECT hash FROM log WHERE seq = ?`, seq)
	if len(hashes) == 0 {
		return nil, err
	}
	return hashes[0], err
}
