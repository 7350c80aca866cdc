// Package servetest runs `bowhead serve` as real processes on loopback, for tests and benchmarks.
// The test's own binary stands in for bowhead, so its TestMain must call Main.
package servetest

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"bowhead/internal/api"
	"bowhead/internal/cli"
	"bowhead/internal/engine"
	"bowhead/internal/memory"
)

// OwnerToken is the owner's token on every server.
const OwnerToken = "the-owner-token-of-these-tests"

const roleVariable = "BOWHEAD_TEST_AS_COMMAND"

// Main runs the tests or, in a process that Start began, the command.
func Main(m *testing.M) {
	if os.Getenv(roleVariable) != "" {
		os.Exit(cli.Main())
	}
	m.Run()
}

// Server is one server's place. Its process may be killed and started again.
type Server struct {
	// FirstLine is what the latest process printed.
	FirstLine string

	t                 testing.TB
	databaseURL, home string
	flags             []string
	process           *exec.Cmd
	// base is nil while there is no process, so that nothing is sent to a port that another may have taken.
	base   atomic.Pointer[string]
	client *http.Client
}

// New returns a server on a database, not yet started. It is killed when the test ends.
func New(t testing.TB, databaseURL string, flags ...string) *Server {
	s := &Server{t: t, databaseURL: databaseURL, home: t.TempDir(), flags: flags}
	s.client = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}, Timeout: time.Minute}
	t.Cleanup(s.Kill)
	return s
}

// Start starts the processes of some servers at the same moment, and returns when all listen.
func Start(servers ...*Server) {
	outputs := make([]io.Reader, len(servers))
	for i, s := range servers {
		log, err := os.Create(s.logPath())
		s.must(err)
		defer log.Close()
		s.process = exec.Command(os.Args[0], append([]string{"serve", "--listen", "127.0.0.1:0"}, s.flags...)...)
		s.process.Env = append(os.Environ(), roleVariable+"=1", "BOWHEAD_HOME="+s.home, "BOWHEAD_DATABASE_URL="+s.databaseURL,
			"BOWHEAD_EMBEDDING_MODEL=none", "BOWHEAD_SERVE_TOKEN="+OwnerToken)
		s.process.Stderr = log
		outputs[i], err = s.process.StdoutPipe()
		s.must(err)
		s.must(s.process.Start())
	}
	for i, s := range servers {
		s.FirstLine, _ = bufio.NewReader(outputs[i]).ReadString('\n')
		base := regexp.MustCompile(`http://127\.0\.0\.1:\d+`).FindString(s.FirstLine)
		if base == "" {
			s.t.Fatalf("the server did not start: %s", s.Log())
		}
		s.base.Store(&base)
	}
}

// Kill ends the process with no warning.
func (s *Server) Kill() {
	s.base.Store(nil)
	if s.process != nil && s.process.Process != nil {
		_ = s.process.Process.Kill()
		_ = s.process.Wait()
		s.process = nil
	}
}

func (s *Server) logPath() string { return filepath.Join(s.home, "log") }

// Log returns what the latest process has logged.
func (s *Server) Log() string {
	text, err := os.ReadFile(s.logPath())
	s.must(err)
	return string(text)
}

// Call calls the engine's operation of this name. A server that does not answer is memory.Unavailable.
func Call[Result any](s *Server, token, operation string, caller engine.Caller, req any) (result Result, err error) {
	base := s.base.Load()
	if base == nil {
		return result, memory.Errorf(memory.Unavailable, "the server is not running")
	}
	r, err := api.NewRequest(context.Background(), *base, operation, caller, req)
	if err != nil {
		return result, err
	}
	r.Header.Set("Authorization", "Bearer "+token)
	resp, err := s.client.Do(r) //nolint:bodyclose // ReadResponse closes it.
	if err != nil {
		return result, memory.Errorf(memory.Unavailable, "%w", err)
	}
	err = api.ReadResponse(resp, &result)
	return result, err
}

// Do is Call for an operation that has to succeed.
func Do[Result any](s *Server, token, operation string, caller engine.Caller, req any) Result {
	s.t.Helper()
	result, err := Call[Result](s, token, operation, caller, req)
	s.must(err)
	return result
}

// Get returns the status and the body at a path, asked for as the owner.
func (s *Server) Get(path string) (int, string) {
	s.t.Helper()
	r, err := http.NewRequest(http.MethodGet, *s.base.Load()+path, nil)
	s.must(err)
	r.Header.Set("Authorization", "Bearer "+OwnerToken)
	resp, err := s.client.Do(r)
	s.must(err)
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	s.must(err)
	return resp.StatusCode, string(body)
}

// Metric returns the value of a metric that has no labels.
func (s *Server) Metric(name string) float64 {
	s.t.Helper()
	_, body := s.Get("/metrics")
	match := regexp.MustCompile(`(?m)^` + name + ` (\S+)$`).FindStringSubmatch(body)
	if match == nil {
		s.must(errors.New("there is no metric " + name))
	}
	value, err := strconv.ParseFloat(match[1], 64)
	s.must(err)
	return value
}

func (s *Server) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// In returns a person working in the project with this name.
func In(project string) engine.Caller {
	return engine.Caller{Place: memory.Place{Name: project, Marks: []memory.Mark{memory.NewMark(memory.MarkName, project)}}}
}
