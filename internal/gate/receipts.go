package gate

import (
	"errors"
	"time"
)

// ErrDelivered answers a write whose receipt the store holds: it was done before, and is not done again.
var ErrDelivered = errors.New("this write has been done already")

// backdateAfter is how long a write must have waited to keep the time at which it was made.
// Below it the order of arrival is the better guide, since a client's clock may be minutes off.
const backdateAfter = time.Hour

func (tx *Tx) requireUndelivered() error {
	if tx.caller.Receipt == "" {
		return nil
	}
	delivered, err := tx.store.HasReceipt(tx.caller.Account, tx.caller.Receipt)
	if delivered {
		return ErrDelivered
	}
	return err
}

// QueuedLongAgo returns when a write was made that has waited long, or while a teammate wrote, so that
// it replaces nothing said since. Otherwise it is zero.
func (tx *Tx) QueuedLongAgo() time.Time {
	if tx.now.Sub(tx.caller.QueuedAt) < backdateAfter {
		if unseen, err := tx.Unseen(); len(unseen) == 0 && err == nil {
			return time.Time{}
		}
	}
	return tx.caller.QueuedAt.UTC().Truncate(time.Millisecond)
}

// ErrQueued answers a write that is safe on a client's disk, and will be done once when its server is back.
var ErrQueued = errors.New("the server is away, so this is queued on disk and will be sent when it is back")
