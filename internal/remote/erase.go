package remote

import (
	"context"

	"bowhead/internal/care"
	"bowhead/internal/engine"
	"bowhead/internal/memory"
)

// Erase also reaches the writes that are still on this machine: those that were refused, and those
// of other logins. Those that were waiting have been delivered first, so the server erases them.
func (c *Client) Erase(ctx context.Context, caller engine.Caller, req engine.EraseRequest) (result engine.Erased, err error) {
	r, redacted, err := prepare(c, "Erase", caller, req)
	if err == nil && len(redacted) > 0 {
		// The redacted text that would be sent matches every note from which a secret was removed.
		err = memory.Errorf(memory.Invalid, "that looks like a secret, and no secret is sent to the server; erase by id, or match other words of the note")
	}
	if err == nil {
		err = c.call(ctx, r, &result)
	}
	if err != nil {
		return result, err
	}
	result.Queued, err = care.EraseQueued(c.config.Home, caller, req)
	return result, err
}
