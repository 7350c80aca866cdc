package cluster

import (
	"strings"
	"testing"

	"bowhead/internal/servetest"
)

func TestAServerBehindAProxyPrintsNoToken(t *testing.T) {
	// The proxy's address is only printed. Nothing is sent to it.
	local, shared := servetest.New(t, ""), servetest.New(t, "", "--url", "http://127.0.0.1:80/memory")
	servetest.Start(local, shared)
	if !strings.Contains(local.FirstLine, "/?token="+servetest.OwnerToken) {
		t.Errorf("a local server printed %q", local.FirstLine)
	}
	if status, _ := local.Get("/api/v1/status?dir=no-such-folder"); status != 400 {
		t.Errorf("a mistyped folder is answered %d", status)
	}
	if shared.FirstLine != "Bowhead is at http://127.0.0.1:80/memory/\n" {
		t.Errorf("a shared server printed %q", shared.FirstLine)
	}
}
