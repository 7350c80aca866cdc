package capture

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"time"

	"bowhead/internal/block"
	"bowhead/internal/episode"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/redact"
	"bowhead/internal/spool"
)

const (
	// maxHurried bounds the entries that a hook stores itself.
	maxHurried = 8
	// receiptLifetime is far longer than a process could pause between reading an entry and storing it.
	receiptLifetime = 24 * time.Hour
)

// heard is an entry of the spool.
type heard struct {
	Caller gate.Caller `json:"caller"`
	// Root is that of the caller's place, which does not encode it.
	Root    string         `json:"root,omitempty"`
	Request CaptureRequest `json:"request"`
}

// Reduced returns a copy of req that may wait on a disk or go to a server: dated, and without code or
// output. With off it holds no words either. Its positions stay, so the turns stay out when memory is on again.
func (req CaptureRequest) Reduced(caller gate.Caller, redactor *redact.Redactor, now time.Time, off bool) CaptureRequest {
	if off {
		req.Title = ""
	}
	req.Turns = slices.Clone(req.Turns)
	for i := range req.Turns {
		turn := &req.Turns[i]
		turn.At, turn.Text, turn.Tools = cmp.Or(turn.At, now), block.Strip(turn.Text), TracedPart(turn.Tools)
		if off || caller.Subagent {
			turn.Text, turn.Tools = "", nil
		}
		if off {
			turn.Calls = nil
		}
		turn.Calls = episode.Reduce(turn.Calls, caller.Place.Root, redactor.Clean)
	}
	return req
}

// Spool puts a request on disk, without secrets, for FoldSpool to capture. It does not open the store.
func Spool(config gate.Config, caller gate.Caller, req CaptureRequest) error {
	config = config.WithDefaults()
	folder, err := config.Spool()
	if err != nil {
		return err
	}
	current, err := config.Settings.Load()
	if err != nil {
		return err
	}
	redactor, err := redact.New(current.RedactPatterns)
	if err != nil {
		return err
	}
	off := caller.WhyOff(current.Preferences) != ""
	if off {
		// It was off when this was said, whatever the settings are when it is stored.
		caller.Preferences = &current.Preferences
	}
	req = req.Reduced(caller, redactor, config.Time(), off)
	redactor.RedactFields(&req)
	for i := range req.Turns {
		req.Turns[i].Text = memory.Cut(req.Turns[i].Text, memory.MaxTurn)
	}
	return folder.Add(caller.Session, heard{caller.Redacted(redactor), caller.Place.Root, req})
}

// ErrSpoolHeld is FoldSession's answer while an erase or a restore has the store. That folds the spool when it is done.
var ErrSpoolHeld = errors.New("the spool is held back")

// FoldSpool captures all that waits in the spool, in the order in which it was heard, unless that is held back.
func (room *Room) FoldSpool(ctx context.Context) error {
	ids, err := room.gate.Spool().IDs()
	if err != nil {
		return err
	}
	if err := room.foldAll(ctx, ids); !errors.Is(err, ErrSpoolHeld) {
		return err
	}
	return nil
}

// FoldSession is FoldSpool for a hook. It captures a few entries of one session, and reports whether
// it has left any that no running hook will see to.
func (room *Room) FoldSession(ctx context.Context, session string) (left bool, err error) {
	ids, err := room.gate.Spool().IDs()
	if err != nil {
		return false, err
	}
	var own []string
	for _, id := range ids {
		if !spool.IsOf(id, session) {
			left = left || spool.IsAbandoned(id)
		} else if len(own) < maxHurried {
			own = append(own, id)
		} else {
			left = true
		}
	}
	return left, room.foldAll(ctx, own)
}

func (room *Room) foldAll(ctx context.Context, ids []string) error {
	for _, id := range ids {
		if room.gate.Spool().Held() {
			return ErrSpoolHeld
		}
		if err := room.fold(ctx, id); err != nil {
			return err
		}
	}
	return nil
}

func (room *Room) fold(ctx context.Context, id string) error {
	var entry heard
	err := room.gate.Spool().Read(id, &entry)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil {
		entry.Caller.Receipt, entry.Caller.Place.Root = id, entry.Root
		_, err = room.capture(ctx, entry.Caller, entry.Request, true)
	}
	switch code := memory.CodeOf(err); {
	case err == nil || errors.Is(err, gate.ErrDelivered):
	case code == memory.Unavailable || code == memory.Damaged || code == memory.Internal:
		return err
	default:
		// A mistake in the settings is no fault of the entry's.
		if _, errSettings := room.gate.Config().Settings.Load(); errSettings != nil {
			return errSettings
		}
		room.gate.ReportProblem("store what a hook heard", err)
	}
	return room.gate.Spool().Remove(id)
}

// whyWasOff is WhyOff for the time at which a spooled request was heard. A switch made on another machine, or
// while the spool was held, has not folded it first.
func whyWasOff(tx *gate.Tx, session *memory.Session, req CaptureRequest) (string, error) {
	if session.On == nil || len(req.Turns) == 0 {
		return "", nil
	}
	switches, err := tx.Switches(session.Author, session.ID)
	next := slices.IndexFunc(switches, func(s memory.Switch) bool { return s.At.After(req.Turns[0].At) })
	if next >= 0 && switches[next].On {
		return gate.SessionOff, err
	}
	return "", err
}

// TrimSpoolReceipts forgets the receipts of entries that left the spool long ago.
func TrimSpoolReceipts(tx *gate.Tx, folder spool.Folder) error {
	waiting, err := folder.IDs()
	// On PostgreSQL, a receipt may be of an entry that still waits on another machine.
	if err != nil || folder.Store != "" {
		return err
	}
	return tx.TrimReceipts("", slices.Min(append(waiting, spool.IDAt(time.Now().Add(-receiptLifetime)))))
}
