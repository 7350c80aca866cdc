package remote

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"bowhead/internal/engine"
	"bowhead/internal/memory"
	"bowhead/internal/problem"
	"bowhead/internal/queue"
)

// callOrQueue is call for a write that can wait. It returns engine.ErrQueued once that is on disk.
func (c *Client) callOrQueue(ctx context.Context, r request, result any) error {
	now := time.Now()
	r.caller.Receipt = memory.NewID(now)
	err := c.call(ctx, r, result)
	// Nobody is there to say a turn again when the token has been renewed.
	lapsed := errors.Is(err, memory.Unauthorized) && r.operation == "Capture"
	switch {
	case errors.Is(err, engine.ErrDelivered):
		// The connection broke, and net/http sent it again. It is done, but its result is lost.
		return engine.ErrQueued
	case !errors.Is(err, memory.Unavailable) && !lapsed:
		return err
	}
	r.caller.QueuedAt = now
	if err := c.queue.Add(r.operation, r.caller, r.body); err != nil {
		return err
	}
	return engine.ErrQueued
}

// deliver sends the waiting writes in order, and stops at the first that has to wait on.
func (c *Client) deliver(ctx context.Context) error {
	select {
	case c.delivering <- struct{}{}:
		defer func() { <-c.delivering }()
	case <-ctx.Done():
		return c.away(context.Cause(ctx))
	}
	names, err := c.queue.Names(queue.Waiting)
	for _, name := range names {
		if err := c.deliverOne(ctx, name); err != nil {
			return err
		}
	}
	return err
}

func (c *Client) deliverOne(ctx context.Context, name string) error {
	write, err := c.queue.Read(name, queue.Waiting)
	if err != nil {
		return ignoreGone(err)
	}
	if write.Operation == "" {
		return c.queue.Move(name, queue.Waiting, queue.Refused)
	}
	body, err := bodyOf(write)
	if err == nil {
		err = c.send(ctx, request{write.Operation, write.Caller, body}, new(json.RawMessage))
	}
	if errors.Is(err, memory.Unavailable) || errors.Is(err, memory.Unauthorized) {
		return err
	}
	if err != nil && !errors.Is(err, engine.ErrDelivered) {
		write.Refused = err.Error()
		if err := c.queue.Save(name, queue.Refused, write); err != nil {
			return err
		}
		problem.Report(c.config.Home, time.Now(), "send a queued write", fmt.Errorf("%w (`bowhead queue` keeps it)", err))
	}
	return c.queue.Remove(name, queue.Waiting)
}

// bodyOf decodes the request of each operation that can wait.
func bodyOf(w Queued) (any, error) {
	switch w.Operation {
	case "Remember":
		return decode[engine.RememberRequest](w.Request)
	case "Update":
		return decode[engine.UpdateRequest](w.Request)
	case "Forget":
		return decode[engine.ForgetRequest](w.Request)
	case "Restore":
		return decode[engine.IDsRequest](w.Request)
	case "Capture":
		return decode[engine.CaptureRequest](w.Request)
	case "Switch":
		return decode[engine.SwitchRequest](w.Request)
	}
	return nil, memory.Errorf(memory.Invalid, "a newer Bowhead queued this write; upgrade, and run `bowhead queue send`")
}

func decode[T any](data []byte) (value T, err error) {
	err = json.Unmarshal(data, &value)
	return value, err
}

// Send tries the whole queue now, and the refused writes once more.
func (c *Client) Send(ctx context.Context) error {
	refused, err := c.queue.Names(queue.Refused)
	for _, name := range refused {
		err = errors.Join(err, c.queue.Move(name, queue.Refused, queue.Waiting))
	}
	if err != nil {
		return err
	}
	return c.Deliver(ctx)
}

// Deliver sends all the writes that wait, for as long as the server answers.
func (c *Client) Deliver(ctx context.Context) error {
	ctx, done := c.whileAlive(ctx, max(c.wait(), personWait))
	defer done()
	return c.deliver(ctx)
}

func (c *Client) keepDelivering(ctx context.Context) {
	for {
		// An unreachable server is not reported here, since each call reports it.
		if err := c.Deliver(ctx); err != nil && !errors.Is(err, memory.Unavailable) {
			problem.Report(c.config.Home, time.Now(), "send the queue", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(rest):
		}
	}
}
