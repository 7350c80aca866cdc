package remote

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/thlib/go-timezone-local/tzlocal"

	"bowhead/internal/engine"
	"bowhead/internal/memory"
	"bowhead/internal/redact"
)

// prepare makes a call ready to leave the machine: with this user's preferences, and without secrets.
func prepare[Request any](c *Client, operation string, caller engine.Caller, req Request) (request, engine.Redacted, error) {
	current, err := c.config.Settings.Load()
	if err != nil {
		return request{}, nil, err
	}
	if caller.Preferences != nil {
		current.Preferences = *caller.Preferences
	}
	if current.TimeZone == "" {
		current.TimeZone = systemZone()
	}
	caller.Preferences = &current.Preferences

	redactor, err := redact.New(current.RedactPatterns)
	if err != nil {
		return request{}, nil, err
	}
	// A copy, since the request's lists are its caller's.
	encoded, err := json.Marshal(req)
	if err != nil {
		return request{}, nil, err
	}
	if req, err = decode[Request](encoded); err != nil {
		return request{}, nil, err
	}
	redacted := redactor.RedactFields(&req)
	return request{operation, caller.Redacted(redactor), req}, redacted, nil
}

// systemZone names this machine's time zone, so that "yesterday" is the user's and not the server's.
func systemZone() string {
	name, _ := tzlocal.RuntimeTZ()
	if _, err := time.LoadLocation(name); err != nil {
		return ""
	}
	return name
}

// ask calls an operation that needs the server now.
func ask[Result, Request any](ctx context.Context, c *Client, operation string, caller engine.Caller, req Request) (result Result, err error) {
	r, _, err := prepare(c, operation, caller, req)
	if err == nil {
		err = c.call(ctx, r, &result)
	}
	return result, err
}

// tell calls an operation that can wait in the queue, and returns the kinds of secret that it left out.
func tell[Result, Request any](
	ctx context.Context, c *Client, operation string, caller engine.Caller, req Request,
) (result Result, redacted engine.Redacted, err error) {
	r, redacted, err := prepare(c, operation, caller, req)
	if err == nil {
		err = c.callOrQueue(ctx, r, &result)
	}
	return result, redacted, err
}

// requireOn fails where memory was switched off on this machine. Such text is not sent at all.
func (c *Client) requireOn(caller engine.Caller) error {
	current, err := c.config.Settings.Load()
	if caller.Preferences != nil {
		current.Preferences = *caller.Preferences
	}
	if why := caller.WhyOff(current.Preferences); err == nil && why != "" {
		return memory.Errorf(memory.Off, "%s", why)
	}
	if c.switchedOff(caller.Session) || caller.Subagent && c.switchedOff(caller.Parent) {
		return memory.Errorf(memory.Off, "%s", engine.SessionOff)
	}
	return err
}

// offMark is a file that is there while a session is switched off. The server keeps the switch too.
func (c *Client) offMark(session string) string {
	return filepath.Join(string(c.queue), fmt.Sprintf("%.16x.off", sha256.Sum256([]byte(session))))
}

func (c *Client) switchedOff(session string) bool {
	_, err := os.Stat(c.offMark(session))
	return err == nil
}
