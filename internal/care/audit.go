package care

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/set"
	"bowhead/internal/store"
)

// maxAuditText bounds what an entry quotes of its memory.
const maxAuditText = 300

// AuditRequest selects entries of the log. With no field set it selects those of the caller's scopes.
type AuditRequest struct {
	// ID is that of a memory, or the start of it. It and Session look in every project.
	ID          string          `json:"id,omitempty"`
	Session     string          `json:"session,omitempty"`
	Actions     []string        `json:"actions,omitempty"`
	Writers     []memory.Writer `json:"writers,omitempty"`
	Author      string          `json:"author,omitempty"`
	Since       time.Time       `json:"since,omitzero"`
	Until       time.Time       `json:"until,omitzero"`
	AllProjects bool            `json:"all_projects,omitempty"`
	// Limit defaults to 50, and is at most memory.MaxResults.
	Limit  int `json:"limit,omitempty"`
	Offset int `json:"offset,omitempty"`
}

// AuditEntry is one change.
type AuditEntry struct {
	Seq     int64         `json:"seq"`
	At      time.Time     `json:"at"`
	Action  string        `json:"action"`
	Writer  memory.Writer `json:"writer"`
	Author  string        `json:"author,omitempty"`
	Session string        `json:"session,omitempty"`
	// Subject is the id of a memory or a project, or names an account, a token or a backup.
	Subject string       `json:"subject"`
	Scope   memory.Scope `json:"scope,omitempty"`
	Project string       `json:"project,omitempty"`
	Hash    string       `json:"hash"`
	// Content is the start of the memory as it is now, if it still exists and the caller may read it.
	// The log itself holds no text.
	Content string `json:"content,omitempty"`
}

// Audit is a part of the log, newest first.
type Audit struct {
	Entries []AuditEntry `json:"entries"`
	Count   int          `json:"count"`
	Total   int          `json:"total"`
}

// AuditActions returns the names of the actions that the log knows.
func AuditActions() []string {
	var names []string
	for _, action := range store.Actions() {
		names = append(names, string(action))
	}
	return names
}

// Audit lists changes. An operator sees them all; others see their own and those to what they may read.
func (room *Room) Audit(ctx context.Context, caller gate.Caller, req AuditRequest) (Audit, error) {
	return gate.Read(ctx, room.gate, caller, func(tx *gate.Tx) (Audit, error) {
		filter, err := logFilter(tx, req)
		if err != nil {
			return Audit{}, err
		}
		logged, total, err := tx.LogEntries(filter)
		if err != nil {
			return Audit{}, err
		}
		ids := make([]string, len(logged))
		for i, entry := range logged {
			ids[i] = entry.Subject
		}
		found, err := tx.GetAll(ids...)
		if err != nil {
			return Audit{}, err
		}
		projects, err := tx.Projects(filter.Account)
		if err != nil {
			return Audit{}, err
		}
		names := map[memory.Scope]string{memory.Global: string(memory.Global)}
		for _, p := range projects {
			names[p.ID] = p.Name
		}
		result := Audit{Entries: make([]AuditEntry, len(logged)), Count: len(logged), Total: total}
		for i, l := range logged {
			result.Entries[i] = AuditEntry{
				Seq: l.Seq, At: l.At, Action: string(l.Action), Writer: l.Writer, Author: l.Author, Session: l.Session,
				Subject: l.Subject, Scope: l.Scope, Project: names[l.Scope], Hash: hex.EncodeToString(l.Hash),
			}
			if m := found[l.Subject]; m != nil {
				result.Entries[i].Content = memory.Cut(m.Content, maxAuditText)
			}
		}
		return result, nil
	})
}

func logFilter(tx *gate.Tx, req AuditRequest) (store.LogFilter, error) {
	filter := store.LogFilter{
		Account: tx.Caller().Account, Author: req.Author, Session: req.Session, SubjectPrefix: strings.TrimSpace(req.ID),
		Since: req.Since, Until: req.Until, Limit: cmp.Or(req.Limit, 50), Offset: req.Offset,
	}
	err := cmp.Or(tx.RequirePerson("read the log"),
		memory.CheckID("the id", filter.SubjectPrefix), memory.CheckID("the session id", req.Session), memory.CheckID("the account", req.Author))
	if err != nil {
		return filter, err
	}
	operator, err := tx.IsOperator()
	if err != nil {
		return filter, err
	}
	if req.Limit < 0 || req.Limit > memory.MaxResults || req.Offset < 0 {
		return filter, memory.Errorf(memory.Invalid, "give a limit of 1 to %d, and an offset of 0 or more", memory.MaxResults)
	}
	if operator {
		filter.Account = ""
	}
	if !req.AllProjects && req.ID == "" && req.Session == "" {
		// What concerns the whole store, such as a restore, has no scope.
		filter.Scopes = append(tx.Scopes(), "")
	}
	filter.Actions, err = among("action", req.Actions, store.Actions())
	if err != nil {
		return filter, err
	}
	filter.Writers, err = among("writer", req.Writers, memory.Writers())
	return filter, err
}

// among returns the known values that some words name, in any letter case.
func among[W, T ~string](what string, words []W, known []T) (values []T, err error) {
	for _, word := range words {
		value := T(strings.ToLower(strings.TrimSpace(string(word))))
		if !slices.Contains(known, value) {
			return nil, memory.Errorf(memory.Invalid, "there is no %s %.24q; use one of %v", what, word, known)
		}
		values = set.Union(values, []T{value})
	}
	return values, nil
}

// AuditHead identifies the log up to one entry. Kept somewhere else, it shows later whether that part was rewritten.
type AuditHead struct {
	// Head is the entry's number, a colon and its hash.
	Head string `json:"head"`
}

// AuditHead returns the log's present head.
func (room *Room) AuditHead(ctx context.Context, caller gate.Caller, _ gate.None) (AuditHead, error) {
	return gate.Read(ctx, room.gate, caller, func(tx *gate.Tx) (AuditHead, error) {
		return headOf(tx), tx.RequirePerson("read the log")
	})
}

func headOf(tx *gate.Tx) AuditHead {
	return AuditHead{fmt.Sprintf("%d:%x", tx.Head().LogSeq, tx.Head().LogHash)}
}

// VerifyRequest asks for a check of the log.
type VerifyRequest struct {
	// Head, unless empty, is an earlier head that the log must still hold.
	Head string `json:"head,omitempty"`
}

// Verified is the outcome of a check. A log that fails it is a result, not an error.
type Verified struct {
	Intact bool `json:"intact"`
	AuditHead
	Entries  int64 `json:"entries"`
	Memories int   `json:"memories"`
	// Faults are the first maxFaults of FaultCount.
	Faults     []Fault `json:"faults"`
	FaultCount int     `json:"fault_count"`
}

// Fault is a disagreement between the store and its log.
type Fault struct {
	store.Fault
	Message string `json:"message"`
}

const maxFaults = 100

// Verify checks the log's chain, and every memory against the log.
func (room *Room) Verify(ctx context.Context, caller gate.Caller, req VerifyRequest) (Verified, error) {
	return gate.Read(ctx, room.gate, caller, func(tx *gate.Tx) (Verified, error) {
		if err := tx.RequireOperator("verify the log"); err != nil {
			return Verified{}, err
		}
		result := Verified{AuditHead: headOf(tx), Entries: tx.Head().LogSeq, Faults: []Fault{}}
		faults, err := checkHead(tx, req.Head)
		if err != nil {
			return result, err
		}
		more, memories, err := tx.Verify()
		faults = append(faults, more...)
		for _, fault := range faults[:min(len(faults), maxFaults)] {
			result.Faults = append(result.Faults, Fault{fault, fault.String()})
		}
		result.Intact, result.Memories, result.FaultCount = len(faults) == 0 && err == nil, memories, len(faults)
		return result, err
	})
}

func checkHead(tx *gate.Tx, head string) ([]store.Fault, error) {
	if head == "" {
		return nil, nil
	}
	number, digits, found := strings.Cut(strings.TrimSpace(head), ":")
	seq, errSeq := strconv.ParseInt(number, 10, 64)
	want, errHash := hex.DecodeString(digits)
	whole := seq > 0 && len(want) == sha256.Size || seq == 0 && len(want) == 0
	if !found || errSeq != nil || errHash != nil || !whole {
		return nil, memory.Errorf(memory.Invalid, "that is not a head; give all that `bowhead audit head` printed: a number, a colon and 64 hex digits")
	}
	hash, err := tx.LogHash(seq)
	if err != nil || bytes.Equal(hash, want) {
		return nil, err
	}
	return []store.Fault{{Kind: store.HeadUnknown, Seq: seq}}, nil
}
