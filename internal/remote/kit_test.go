package remote

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"bowhead/internal/engine"
	"bowhead/internal/memory"
	"bowhead/internal/settings"
	"bowhead/internal/web"
)

// fault is what the network between a client and its server does with a request.
type fault func(w http.ResponseWriter, r *http.Request, server http.Handler)

func working(w http.ResponseWriter, r *http.Request, server http.Handler) { server.ServeHTTP(w, r) }

func broken(http.ResponseWriter, *http.Request, http.Handler) { panic(http.ErrAbortHandler) }

func hanging(_ http.ResponseWriter, r *http.Request, _ http.Handler) {
	_, _ = io.Copy(io.Discard, r.Body)
	<-r.Context().Done()
}

// losingAnswers lets the server do the work, and then breaks the connection.
func losingAnswers(_ http.ResponseWriter, r *http.Request, server http.Handler) {
	server.ServeHTTP(httptest.NewRecorder(), r)
	panic(http.ErrAbortHandler)
}

func answering(status int, body string) fault {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// kit is a real server behind a network that the test can break, and the home of its user ada.
type kit struct {
	*Client
	t      *testing.T
	server *engine.Engine
	token  engine.IssuedToken
	fault  atomic.Pointer[fault]
	// person and agent work in the project shop.
	person, agent engine.Caller

	mu   sync.Mutex
	sent strings.Builder
}

func newKit(t *testing.T) *kit {
	k := &kit{t: t}
	k.network(working)
	k.person = engine.Caller{Writer: memory.WriterUser, Place: memory.Place{Name: "shop", Marks: []memory.Mark{"remote:example.com/shop"}}}
	k.agent = k.person
	k.agent.Writer, k.agent.Session, k.agent.Witnessed = memory.WriterAgent, "session", true

	var err error
	k.server, err = engine.Open(t.Context(), engine.Config{Environment: settings.Environment{Home: t.TempDir(), EmbeddingModel: "none"}})
	must(t, err)
	k.token, err = k.server.AddAccount(t.Context(), engine.Caller{}, engine.AddAccountRequest{Name: "ada"})
	must(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	server := &web.Server{Config: web.Config{Engine: func(context.Context) (engine.Service, error) { return k.server, nil }}}
	var serving sync.WaitGroup
	serving.Go(func() { _ = server.Serve(t.Context(), listener) })

	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: listener.Addr().String()})
	proxy.Transport = &http.Transport{DisableKeepAlives: true}
	network := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		dump, _ := httputil.DumpRequest(r, true)
		k.mu.Lock()
		k.sent.Write(dump)
		k.mu.Unlock()
		(*k.fault.Load())(w, r, proxy)
	}))
	t.Cleanup(func() {
		network.Close()
		serving.Wait()
		must(t, k.server.Close())
	})
	home := t.TempDir()
	// Long enough that a busy machine is not taken for a silent server.
	login := Login{URL: network.URL, User: "ada", Token: k.token.Secret, WaitMs: 30_000}
	k.Client = k.process(Config{Login: login, Home: home, Settings: settings.NewFile(home)})
	return k
}

// process stands for one more process on the user's machine.
func (k *kit) process(config Config) *Client {
	client := New(k.t.Context(), config)
	k.t.Cleanup(func() { client.Close() })
	return client
}

func (k *kit) network(f fault) { k.fault.Store(&f) }

// wire returns all that has left the machine.
func (k *kit) wire() string {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.sent.String()
}

func (k *kit) configure(change func(*settings.Settings)) {
	current := settings.Default()
	change(&current)
	must(k.t, k.config.Settings.Save(current))
}

func (k *kit) remember(content string) error {
	_, err := k.Remember(k.t.Context(), k.person, engine.RememberRequest{Content: content})
	return err
}

func (k *kit) say(text string, tools ...engine.ToolCall) engine.Captured {
	k.t.Helper()
	captured, err := k.Capture(k.t.Context(), k.agent, engine.CaptureRequest{Turns: []engine.CapturedTurn{{Speaker: "user", Text: text, Tools: tools}}})
	must(k.t, err)
	return captured
}

// stored returns ada's notes and turns, oldest first, straight from the server's store.
func (k *kit) stored() (texts []string) {
	k.t.Helper()
	page, err := k.server.Export(k.t.Context(), engine.Caller{Account: "ada"}, engine.ExportRequest{})
	must(k.t, err)
	for _, m := range page.Memories {
		// A note that is sent twice is not stored twice, but confirmed.
		texts = append(texts, m.Content+strings.Repeat(" (again)", m.Uses))
	}
	return texts
}

func (k *kit) queued() []Queued {
	k.t.Helper()
	writes, err := k.Queue()
	must(k.t, err)
	return writes
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantTexts(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
}
