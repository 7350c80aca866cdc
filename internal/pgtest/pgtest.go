// Package pgtest gives a test a real, disposable PostgreSQL on a loopback port.
package pgtest

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
)

// Server is one PostgreSQL cluster.
type Server struct {
	t testing.TB
	// programs holds initdb and pg_ctl; dir holds the data and the log.
	programs, dir string
	port          int
	password      string
	databases     atomic.Int64
}

// Start starts a server that is removed when the test ends. The test fails if PostgreSQL is not installed.
func Start(t testing.TB) *Server {
	t.Helper()
	s := &Server{t: t, password: rand.Text()}
	var err error
	s.programs, err = findPrograms()
	s.must(err)
	// Not t.TempDir, whose parent is closed to the user that PostgreSQL runs as when the test is root's.
	s.dir, err = os.MkdirTemp("", "bowhead-postgres-")
	s.must(err)
	t.Cleanup(func() {
		// It fails if the test has stopped the server already.
		_ = s.run("pg_ctl", "stop", "--mode=immediate")
		s.must(os.RemoveAll(s.dir))
	})
	passwordFile := filepath.Join(s.dir, "password")
	s.must(os.WriteFile(passwordFile, []byte(s.password), 0o600))
	s.must(handOver(s.dir, passwordFile))
	s.must(s.run("initdb", "--username=bowhead", "--pwfile="+passwordFile, "--auth=password", "--encoding=UTF8", "--no-locale", "--no-sync"))

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	s.must(err)
	s.port = listener.Addr().(*net.TCPAddr).Port
	s.must(listener.Close())
	s.Resume()
	return s
}

// findPrograms looks on the PATH, and then where Debian keeps them.
func findPrograms() (string, error) {
	if path, err := exec.LookPath("pg_ctl"); err == nil {
		return filepath.Dir(path), nil
	}
	if found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/pg_ctl"); len(found) > 0 {
		return filepath.Dir(found[len(found)-1]), nil
	}
	return "", fmt.Errorf("this test needs PostgreSQL; put pg_ctl on the PATH, or run scripts/test, which installs it")
}

// NewDatabase creates an empty database and returns its URL.
func (s *Server) NewDatabase(t testing.TB) string {
	t.Helper()
	name := "test" + strconv.FormatInt(s.databases.Add(1), 10)
	Exec(t, s.url("postgres"), "CREATE DATABASE "+name)
	return s.url(name)
}

// Exec runs SQL in the database at url, behind Bowhead's back.
func Exec(t testing.TB, url, statement string) {
	t.Helper()
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(ctx)
	if _, err := conn.Exec(ctx, statement); err != nil {
		t.Fatal(err)
	}
}

// Stop ends the server as a crash would: connections break, and Resume has to recover.
func (s *Server) Stop() {
	s.t.Helper()
	s.must(s.run("pg_ctl", "stop", "--mode=immediate"))
}

// Resume starts a stopped server on the same port, and returns when it takes connections.
func (s *Server) Resume() {
	s.t.Helper()
	log := filepath.Join(s.dir, "log")
	options := fmt.Sprintf("-c listen_addresses=127.0.0.1 -c port=%d -c unix_socket_directories=", s.port)
	if err := s.run("pg_ctl", "start", "--log="+log, "--options="+options); err != nil {
		logged, _ := os.ReadFile(log)
		s.t.Fatalf("%v\n%s", err, logged)
	}
}

func (s *Server) url(database string) string {
	return fmt.Sprintf("postgres://bowhead:%s@127.0.0.1:%d/%s?sslmode=disable", s.password, s.port, database)
}

func (s *Server) run(program string, args ...string) error {
	cmd := exec.Command(filepath.Join(s.programs, program), args...)
	cmd.Dir = s.dir
	cmd.Env = append(os.Environ(), "PGDATA="+filepath.Join(s.dir, "data"), "LC_ALL=C")
	dropRoot(cmd)
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s %s: %w\n%s", program, strings.Join(args, " "), err, output)
	}
	return nil
}

func (s *Server) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}
