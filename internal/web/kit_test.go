package web

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"

	"bowhead/internal/api"
	"bowhead/internal/engine"
	"bowhead/internal/memory"
	"bowhead/internal/settings"
)

const ownerToken = "the-owner-token-of-these-tests"

// kit is a server on a loopback port, with a real store.
type kit struct {
	t      *testing.T
	engine *engine.Engine
	server *Server
	base   string
	client *http.Client
	log    *lockedBuffer
	// stop shuts the server down and waits for it.
	stop func() error
}

type lockedBuffer struct {
	mu sync.Mutex
	bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.Buffer.Write(p)
}

func place(name string) memory.Place {
	return memory.Place{Name: name, Marks: []memory.Mark{memory.NewMark(memory.MarkName, name)}}
}

func newKit(t *testing.T, change ...func(*Server)) *kit {
	t.Helper()
	home := t.TempDir()
	file := settings.NewFile(home)
	e, err := engine.Open(t.Context(), engine.Config{Environment: settings.Environment{Home: home, Models: home, EmbeddingModel: "none"}, Settings: file})
	must(t, err)
	k := &kit{t: t, engine: e, log: &lockedBuffer{}}
	k.client = &http.Client{Transport: &http.Transport{}, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	k.server = &Server{Token: ownerToken, Log: slog.New(slog.NewJSONHandler(k.log, nil)), Config: Config{
		Settings: file,
		Find:     func(context.Context, string) ([]Found, error) { return nil, nil },
		Engine:   func(context.Context) (engine.Service, error) { return e, nil },
		Caller:   func(context.Context, string) (engine.Caller, error) { return engine.Caller{Place: place("home")}, nil },
	}}
	for _, apply := range change {
		apply(k.server)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	k.base = "http://" + listener.Addr().String()
	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error, 1)
	go func() { served <- k.server.Serve(ctx, listener) }()
	k.stop = sync.OnceValue(func() error { cancel(); return <-served })
	t.Cleanup(func() {
		k.client.CloseIdleConnections()
		must(t, k.stop())
		must(t, e.Close())
	})
	return k
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type answer struct {
	t       *testing.T
	request string
	status  int
	header  http.Header
	body    string
}

// send makes a request like "GET /healthz". Headers come as name, value, and an empty value leaves one out.
func (k *kit) send(request, body string, headers ...string) answer {
	k.t.Helper()
	method, path, _ := strings.Cut(request, " ")
	r, err := http.NewRequest(method, k.base+path, strings.NewReader(body))
	must(k.t, err)
	for i := 0; i < len(headers); i += 2 {
		if r.Header.Set(headers[i], headers[i+1]); headers[i] == "Host" {
			r.Host = headers[i+1]
		}
	}
	resp, err := k.client.Do(r)
	must(k.t, err)
	defer resp.Body.Close()
	text, err := io.ReadAll(resp.Body)
	must(k.t, err)
	return answer{k.t, request, resp.StatusCode, resp.Header, string(text)}
}

// as is send to a route of the API with a token.
func (k *kit) as(token, request, body string, headers ...string) answer {
	k.t.Helper()
	return k.send(strings.Replace(request, " ", " "+api.Prefix, 1), body, append(headers, "Authorization", "Bearer "+token)...)
}

func (k *kit) api(request, body string, headers ...string) answer {
	k.t.Helper()
	return k.as(ownerToken, request, body, headers...)
}

func (k *kit) addUser(name string, operator bool) engine.IssuedToken {
	k.t.Helper()
	token, err := k.engine.AddAccount(k.t.Context(), engine.Caller{}, engine.AddAccountRequest{Name: name, Operator: operator})
	must(k.t, err)
	return token
}

// is checks the status, and that the body holds each of some texts.
func (a answer) is(status int, texts ...string) answer {
	a.t.Helper()
	if a.status != status {
		a.t.Fatalf("%.200s: status %d, want %d: %.400s", a.request, a.status, status, a.body)
	}
	for _, text := range texts {
		if !strings.Contains(a.body, text) {
			a.t.Errorf("%.200s: no %q in %.600s", a.request, text, a.body)
		}
	}
	return a
}

func (a answer) lacks(texts ...string) {
	a.t.Helper()
	for _, text := range texts {
		if strings.Contains(a.body, text) {
			a.t.Errorf("%s: %q is in %.600s", a.request, text, a.body)
		}
	}
}

func decoded[T any](a answer) (value T) {
	a.t.Helper()
	must(a.t, json.Unmarshal([]byte(a.is(http.StatusOK).body), &value))
	return value
}
