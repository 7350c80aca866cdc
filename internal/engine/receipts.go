package engine

import (
	"errors"
	"time"
)

// ErrDelivered answers a write whose receipt the store holds: it was done before, and is not done again.
var ErrDelivered = errors.New("this write has been done already")

// backdateAfter is how long a write must have waited to keep the time at which it was made.
// Below it the order of arrival is the better guide, since a client's clock may be minutes off.
const backdateAfter = time.Hour

func (g *gate) requireUndelivered() error {
	if g.caller.Receipt == "" {
		return nil
	}
	delivered, err := g.tx.HasReceipt(g.caller.Account, g.caller.Receipt)
	if delivered {
		return ErrDelivered
	}
	return err
}

// queuedLongAgo returns when a long-delayed write was made, so that it replaces nothing said since. Otherwise it is zero.
func (g *gate) queuedLongAgo() time.Time {
	if g.now.Sub(g.caller.QueuedAt) < backdateAfter {
		return time.Time{}
	}
	return g.caller.QueuedAt.UTC().Truncate(time.Millisecond)
}
