package remote

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"slices"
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
	caller.Place.Marks = slices.Clone(caller.Place.Marks)
	scrub(redactor, reflect.ValueOf(&caller.Place))
	redacted := scrub(redactor, reflect.ValueOf(&req))
	return request{operation, caller, req}, redacted, nil
}

// systemZone names this machine's time zone, so that "yesterday" is the user's and not the server's.
func systemZone() string {
	name, _ := tzlocal.RuntimeTZ()
	if _, err := time.LoadLocation(name); err != nil {
		return ""
	}
	return name
}

// scrub redacts all free text under v, so that a field added to a request is safe from the start.
func scrub(redactor *redact.Redactor, v reflect.Value) (kinds engine.Redacted) {
	switch v.Kind() {
	case reflect.Pointer:
		return scrub(redactor, v.Elem())
	case reflect.Slice:
		for i := range v.Len() {
			kinds = append(kinds, scrub(redactor, v.Index(i))...)
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() && !holdsID(field.Name) {
				kinds = append(kinds, scrub(redactor, value)...)
			}
		}
	case reflect.String:
		if v.Type() == reflect.TypeFor[string]() || v.Type() == reflect.TypeFor[memory.Mark]() {
			var clean string
			clean, kinds = redactor.Redact(v.String())
			v.SetString(clean)
		}
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}

// holdsID names the fields that a user's pattern for random-looking text must not break.
func holdsID(field string) bool {
	return slices.Contains([]string{"ID", "IDs", "Session", "Supersedes", "SupersededBy", "Conflicts", "Keep", "Other", "Records"}, field)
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
	return c.queue.path(fmt.Sprintf("%.16x", sha256.Sum256([]byte(session))), ".off")
}

func (c *Client) switchedOff(session string) bool {
	_, err := os.Stat(c.offMark(session))
	return err == nil
}
