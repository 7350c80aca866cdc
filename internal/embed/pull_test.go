package embed

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"bowhead/internal/memory"
)

// hub serves a model of one file, and keeps the Range of each request.
type hub struct {
	t                    *testing.T
	listed               Listed
	content, url, models string

	mu     sync.Mutex
	ranges []string
	// next answers one request in place of the file.
	next http.HandlerFunc
}

func newHub(t *testing.T) *hub {
	h := &hub{t: t, content: strings.Repeat("weights ", 50_000), models: t.TempDir()}
	h.listed = Listed{Name: "tiny", publisher: "acme", revision: "abc", files: []file{
		{weightsFile, int64(len(h.content)), fmt.Sprintf("%x", sha256.Sum256([]byte(h.content)))},
	}}
	routes := http.NewServeMux()
	routes.HandleFunc("/acme/tiny/resolve/abc/model.safetensors", func(w http.ResponseWriter, r *http.Request) {
		h.mu.Lock()
		next := h.next
		h.ranges, h.next = append(h.ranges, r.Header.Get("Range")), nil
		h.mu.Unlock()
		if next != nil {
			next(w, r)
			return
		}
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(h.content))
	})
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	h.url = server.URL + "/"
	return h
}

func (h *hub) path() string { return filepath.Join(h.listed.folder(h.models), weightsFile) }

func (h *hub) pull() error { return h.listed.Pull(h.t.Context(), h.models, h.url, func(int64) {}) }

func (h *hub) leave(path, content string) {
	must(h.t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(h.t, os.WriteFile(path, []byte(content), 0o644))
}

// wantPulled pulls, and checks the file and all requests so far.
func (h *hub) wantPulled(ranges ...string) {
	h.t.Helper()
	must(h.t, h.pull())
	if got, err := os.ReadFile(h.path()); string(got) != h.content || !slices.Equal(h.ranges, ranges) {
		h.t.Fatalf("got %d bytes (%v) by the requests %q, want %q", len(got), err, h.ranges, ranges)
	}
}

func TestPullGoesOnWhereItStopped(t *testing.T) {
	h := newHub(t)
	h.next = func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", fmt.Sprint(len(h.content)))
		fmt.Fprint(w, h.content[:100_000])
	}
	wantError(t, h.pull(), memory.Unavailable, "again to go on")
	if h.listed.Downloaded(h.models) {
		t.Fatal("half a model counts as downloaded")
	}
	h.wantPulled("", "bytes=100000-")
	h.wantPulled("", "bytes=100000-")
}

func TestPullStartsOverWhenItHasTo(t *testing.T) {
	h := newHub(t)
	h.leave(h.path()+".part", "weig")
	h.next = func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, h.content) }
	h.wantPulled("bytes=4-")

	h = newHub(t)
	h.leave(h.path()+".part", "junk")
	h.wantPulled("bytes=4-", "")

	h = newHub(t)
	h.leave(h.path(), strings.ToUpper(h.content))
	h.wantPulled("")
}

func TestPullKeepsNothingThatFailsItsChecksum(t *testing.T) {
	for _, served := range []string{"<html>Sign in to the network</html>", strings.Repeat("x", 1<<20)} {
		h := newHub(t)
		h.next = func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, served) }
		wantError(t, h.pull(), memory.Damaged, "checksum")
		if left, _ := filepath.Glob(h.path() + "*"); len(left) > 0 {
			t.Fatalf("%q is left", left)
		}
	}
}

func TestTwoPullsDownloadOnce(t *testing.T) {
	h := newHub(t)
	var other sync.WaitGroup
	other.Go(func() {
		if err := h.pull(); err != nil {
			t.Error(err)
		}
	})
	must(t, h.pull())
	other.Wait()
	h.wantPulled("")
}
