package web

import (
	"fmt"
	"testing"
	"time"

	"bowhead/internal/engine"
)

func TestAWriteToANoteThatHasChangedIsRefused(t *testing.T) {
	k := newKit(t)
	const then = "2024-05-01T10:00:00Z"
	k.api("POST /import", fmt.Sprintf(`{"id": "port", "content": "The port is 1.", "created_at": %q}
		{"id": "host", "content": "The host is alpha.", "created_at": %[1]q}`, then)).is(200, `"imported":2`)
	body := func(ids, seen, more string) string {
		return fmt.Sprintf(`{"ids": [%s], "if_updated_at": %q%s}`, ids, seen, more)
	}
	k.api("PATCH /memories", body(`"port"`, then, `, "content": "The port is 2."`)).is(200)

	for _, ids := range []string{`"port"`, `"host", "port"`} {
		k.api("PATCH /memories", body(ids, then, `, "tags": ["late"]`)).is(409, `"code":"changed"`, "port")
		k.api("POST /memories/forget", body(ids, then, "")).is(409, `"code":"changed"`)
		k.api("POST /memories/erase", body(ids, then, "")).is(409, `"code":"changed"`)
	}
	k.api("PATCH /memories", body(`"host"`, "2024-05-02T10:00:00Z", `, "tags": ["late"]`)).is(409)
	k.api("PATCH /memories", body(`"host"`, "yesterday", `, "tags": ["late"]`)).is(400)
	k.api("GET /memories", "").is(200, `"total":2`, "The port is 2.").lacks("late")

	now := decoded[engine.Detail](k.api("GET /memories/port", "")).UpdatedAt.Format(time.RFC3339Nano)
	k.api("POST /memories/forget", body(`"host", "port"`, now, "")).is(200, `"count":2`)
}
