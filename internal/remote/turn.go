package remote

import (
	"cmp"
	"context"
	"errors"
	"os"
	"time"

	"bowhead/internal/engine"
	"bowhead/internal/episode"
	"bowhead/internal/memory"
	"bowhead/internal/problem"
	"bowhead/internal/queue"
	"bowhead/internal/redact"
)

// The operations of which the client does a part itself. Each is documented on engine.Engine.

// Context sends no prompt where memory is off.
func (c *Client) Context(ctx context.Context, caller engine.Caller, req engine.ContextRequest) (engine.Injection, error) {
	asAgent := caller
	asAgent.Writer = memory.WriterAgent
	if caller.Subagent || errors.Is(c.requireOn(asAgent), memory.Off) {
		return engine.Injection{Entries: []engine.Entry{}}, nil
	}
	var err error
	req.Calls, err = c.reduce(caller, req.Calls)
	if err != nil {
		return engine.Injection{}, err
	}
	return ask[engine.Injection](ctx, c, "Context", caller, req)
}

// Capture sends only what the server would keep, and succeeds once that is there or in the queue.
func (c *Client) Capture(ctx context.Context, caller engine.Caller, req engine.CaptureRequest) (engine.Captured, error) {
	redactor, err := c.redactor()
	if err != nil {
		return engine.Captured{}, err
	}
	req = req.Reduced(caller, redactor, time.Now(), errors.Is(c.requireOn(caller), memory.Off))
	result, _, err := tell[engine.Captured](ctx, c, "Capture", caller, req)
	if errors.Is(err, engine.ErrQueued) {
		return engine.Captured{Queued: true}, nil
	}
	return result, err
}

// reduce makes anchors and finds the telling part of errors here, so that no code or output leaves the machine.
func (c *Client) reduce(caller engine.Caller, calls []episode.Call) ([]episode.Call, error) {
	if len(calls) == 0 {
		return nil, nil
	}
	redactor, err := c.redactor()
	if err != nil {
		return nil, err
	}
	return episode.Reduce(calls, caller.Place.Root, redactor.Clean), nil
}

func (c *Client) redactor() (*redact.Redactor, error) {
	current, err := c.config.Settings.Load()
	if err != nil {
		return nil, err
	}
	return redact.New(current.RedactPatterns)
}

// Blame reads the file here, and sends only the hashes of its lines.
func (c *Client) Blame(ctx context.Context, caller engine.Caller, req engine.BlameRequest) (engine.Blamed, error) {
	redactor, err := c.redactor()
	if err == nil && req.Lines == nil {
		err = req.ReadFile(caller.Place.Root, c.config.Home, redactor.Clean)
	}
	if err != nil {
		return engine.Blamed{}, err
	}
	return ask[engine.Blamed](ctx, c, "Blame", caller, req)
}

// Recall sends no query where memory is off.
func (c *Client) Recall(ctx context.Context, caller engine.Caller, req engine.RecallRequest) (engine.Entries, error) {
	if err := c.requireOn(caller); err != nil && (!req.AllProjects || caller.Writer.IsModel()) {
		return engine.Entries{}, err
	}
	return ask[engine.Entries](ctx, c, "Recall", caller, req)
}

// Remember refuses a bad note at once, so that none is queued.
func (c *Client) Remember(ctx context.Context, caller engine.Caller, req engine.RememberRequest) (engine.Remembered, error) {
	if err := c.requireOn(caller); err != nil {
		return engine.Remembered{}, err
	}
	if err := req.Check(); err != nil {
		return engine.Remembered{}, err
	}
	result, redacted, err := tell[engine.Remembered](ctx, c, "Remember", caller, req)
	result.Redacted = append(redacted, result.Redacted...)
	return result, err
}

// Update refuses a bad change at once, so that none is queued.
func (c *Client) Update(ctx context.Context, caller engine.Caller, req engine.UpdateRequest) (engine.Updated, error) {
	if err := c.requireOn(caller); err != nil && caller.Writer.IsModel() {
		return engine.Updated{}, err
	}
	if err := req.Check(); err != nil {
		return engine.Updated{}, err
	}
	result, redacted, err := tell[engine.Updated](ctx, c, "Update", caller, req)
	result.Redacted = append(redacted, result.Redacted...)
	return result, err
}

// Forget can wait in the queue.
func (c *Client) Forget(ctx context.Context, caller engine.Caller, req engine.ForgetRequest) (engine.Entries, error) {
	if err := req.Check(); err != nil {
		return engine.Entries{}, err
	}
	result, _, err := tell[engine.Entries](ctx, c, "Forget", caller, req)
	return result, err
}

// Restore can wait in the queue.
func (c *Client) Restore(ctx context.Context, caller engine.Caller, req engine.IDsRequest) (engine.Entries, error) {
	result, _, err := tell[engine.Entries](ctx, c, "Restore", caller, req)
	return result, err
}

// Switch can wait in the queue, ahead of the turns that it keeps out.
func (c *Client) Switch(ctx context.Context, caller engine.Caller, req engine.SwitchRequest) (engine.Switched, error) {
	result, _, err := tell[engine.Switched](ctx, c, "Switch", caller, req)
	if err != nil && !errors.Is(err, engine.ErrQueued) {
		return result, err
	}
	var errMark error
	if req.On {
		errMark = ignoreGone(os.Remove(c.offMark(caller.Session)))
	} else {
		errMark = queue.WritePrivate(c.offMark(caller.Session), req)
	}
	return result, cmp.Or(errMark, err)
}

// Import also marks the memories that lost a secret before they were sent.
func (c *Client) Import(ctx context.Context, caller engine.Caller, req engine.ImportRequest) (result engine.Imported, err error) {
	r, _, err := prepare(c, "Import", caller, req)
	if err == nil {
		err = c.call(ctx, r, &result)
	}
	if err != nil {
		return result, err
	}
	if len(result.Arrivals) != len(req.Memories) {
		return engine.Imported{}, memory.Errorf(memory.Unavailable, "the server answered for another batch; check its URL, or try again")
	}
	for i, sent := range r.body.(engine.ImportRequest).Memories {
		result.Arrivals[i].Redacted = result.Arrivals[i].Redacted || sent.Content != req.Memories[i].Content
	}
	return result, nil
}

// Status adds what only this machine knows.
func (c *Client) Status(ctx context.Context, caller engine.Caller, _ engine.None) (engine.Status, error) {
	status, err := ask[engine.Status](ctx, c, "Status", caller, engine.None{})
	refused, errRefused := c.queue.Names(queue.Refused)
	if status.On && c.switchedOff(caller.Session) {
		status.Switched = engine.Switched{WhyOff: engine.SessionOff}
	}
	status.Home, status.Refused = c.config.URL, len(refused)
	status.Problem = cmp.Or(problem.Last(c.config.Home, time.Now()), status.Problem)
	return status, cmp.Or(err, errRefused)
}
