// Package cluster tests real servers that share a real PostgreSQL, while both fail.
package cluster

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"bowhead/internal/engine"
	"bowhead/internal/memory"
	"bowhead/internal/pgtest"
	"bowhead/internal/servetest"
	"bowhead/internal/transfer"
)

func TestMain(m *testing.M) { servetest.Main(m) }

const (
	clients = 32
	// writesPerStage are acknowledged between one fault and the next.
	writesPerStage = 100
	// patience only ends a run that is stuck.
	patience = 3 * time.Minute
)

// roles are the users, with their roles in the shared project.
var roles = map[string]memory.Role{"ann": memory.RoleAdmin, "bob": memory.RoleWriter, "cy": memory.RoleReader, "dee": ""}

// A mark is the text of one write. It says who made it and where, so that any reader can judge whether it may see it.
type mark struct {
	user, kind string
	client, n  int
}

func (m mark) word() string   { return fmt.Sprintf("c%dn%dx", m.client, m.n) }
func (m mark) String() string { return fmt.Sprintf("marker %s %s %s", m.user, m.kind, m.word()) }

func mayRead(user, text string) bool {
	words := strings.Fields(text)
	return words[1] == user || words[2] == "shared" && roles[user] != ""
}

type cluster struct {
	t        *testing.T
	servers  [2]*servetest.Server
	tokens   map[string]string
	deadline time.Time

	stopping        atomic.Bool
	acked, refusals atomic.Int64
	// unsure counts writes that were done by a try whose answer never came.
	unsure  atomic.Int64
	written sync.Map
}

// insist calls the servers in turn until one answers, and returns which did.
func insist[Result any](c *cluster, first int, user, operation string, caller engine.Caller, req any) (Result, int, error) {
	for i := first; ; i++ {
		result, err := servetest.Call[Result](c.servers[i%2], c.tokens[user], operation, caller, req)
		if !errors.Is(err, memory.Unavailable) || time.Now().After(c.deadline) || c.t.Failed() {
			return result, i % 2, err
		}
		c.refusals.Add(1)
		time.Sleep(20 * time.Millisecond)
	}
}

func (c *cluster) await(count *atomic.Int64, more int64) {
	for goal := count.Load() + more; count.Load() < goal; time.Sleep(time.Millisecond) {
		if c.t.Failed() || time.Now().After(c.deadline) {
			c.t.Fatal("the clients got no further")
		}
	}
}

// step makes one write, sends it again, and looks for it through the other server.
func (c *cluster) step(m mark) error {
	caller := servetest.In("shop")
	operation, req := "Remember", any(engine.RememberRequest{Content: m.String(), Global: new(m.kind == "global")})
	switch m.kind {
	case "own":
		caller = servetest.In("diary")
	case "turn":
		// With no position, only its receipt keeps a turn from being stored twice.
		caller.Session = fmt.Sprint("session-", m.client)
		operation, req = "Capture", engine.CaptureRequest{Turns: []engine.CapturedTurn{{Speaker: memory.SpeakerUser, Text: m.String()}}}
	}
	writer := caller
	writer.Receipt = m.word()
	_, server, err := insist[engine.None](c, m.client+m.n, m.user, operation, writer, req)
	switch {
	case m.kind == "shared" && roles[m.user] == memory.RoleReader:
		if !errors.Is(err, memory.Forbidden) {
			return fmt.Errorf("a reader's write got %w", err)
		}
		return nil
	case errors.Is(err, engine.ErrDelivered):
		c.unsure.Add(1)
	case err != nil:
		return err
	}
	c.written.Store(m.String(), true)
	c.acked.Add(1)

	found, _, err := insist[engine.Entries](c, server+1, m.user, "Recall", caller, engine.RecallRequest{Query: m.word() + " marker", AllProjects: true, Limit: 20})
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(found.Entries, func(e engine.Entry) bool { return e.Content == m.String() }) {
		return errors.New("it was acknowledged, and the next search did not find it")
	}
	for _, entry := range found.Entries {
		if !mayRead(m.user, entry.Content) {
			return fmt.Errorf("its search showed %q", entry.Content)
		}
	}
	if _, _, err := insist[engine.None](c, server+1, m.user, operation, writer, req); !errors.Is(err, engine.ErrDelivered) {
		return fmt.Errorf("sent again, it got %w", err)
	}
	return nil
}

func (c *cluster) work(client int, user string) {
	kinds := []string{"shared", "turn", "own", "global", "turn"}
	for n := 0; !c.stopping.Load(); n++ {
		m := mark{user: user, kind: kinds[(client+n)%len(kinds)], client: client, n: n}
		if m.kind == "shared" && roles[user] == "" {
			// A stranger with the same remote gets a project of their own.
			m.kind = "namesake"
		}
		if err := c.step(m); err != nil {
			c.t.Errorf("%s: %v", m, err)
			return
		}
	}
}

func (c *cluster) addUsers() (users []string) {
	s := c.servers[0]
	for user := range roles {
		users = append(users, user)
		c.tokens[user] = servetest.Do[engine.IssuedToken](s, servetest.OwnerToken, "AddAccount", engine.Caller{}, engine.AddAccountRequest{Name: user}).Secret
	}
	for _, user := range []string{"bob", "cy"} {
		servetest.Do[engine.None](s, c.tokens["ann"], "SetMember", servetest.In("shop"), engine.SetMemberRequest{Account: user, Role: string(roles[user])})
		servetest.Do[engine.None](s, c.tokens[user], "Join", servetest.In("shop"), engine.MembersRequest{})
	}
	return users
}

// audit checks that a user's export is exactly the acknowledged writes that they may read, each once.
func (c *cluster) audit(user string) {
	copies := map[string]int{}
	page := func(req engine.ExportRequest) (engine.Exported, error) {
		result, _, err := insist[engine.Exported](c, 0, user, "Export", engine.Caller{}, req)
		return result, err
	}
	if err := transfer.EachExported(engine.ExportRequest{}, page, func(p memory.Portable) error { copies[p.Content]++; return nil }); err != nil {
		c.t.Fatal(err)
	}
	for key := range c.written.Range {
		if text := key.(string); mayRead(user, text) {
			if copies[text] != 1 {
				c.t.Errorf("%s has %d copies of %q", user, copies[text], text)
			}
			delete(copies, text)
		}
	}
	for text := range copies {
		c.t.Errorf("%s has %q, which is not theirs or was refused", user, text)
	}
}

func TestNoWriteIsLostDoubledOrLeakedWhenAServerAndPostgreSQLFail(t *testing.T) {
	postgres := pgtest.Start(t)
	database := postgres.NewDatabase(t)
	c := &cluster{t: t, tokens: map[string]string{}, deadline: time.Now().Add(patience)}
	c.servers = [2]*servetest.Server{servetest.New(t, database, "--rate=0"), servetest.New(t, database, "--rate=0")}
	// Both find the database empty.
	servetest.Start(c.servers[:]...)
	users := c.addUsers()

	var working sync.WaitGroup
	finish := func() { c.stopping.Store(true); working.Wait() }
	defer finish()
	for client := range clients {
		working.Go(func() { c.work(client, users[client%len(users)]) })
	}
	c.await(&c.acked, writesPerStage)
	c.servers[0].Kill()
	c.await(&c.acked, writesPerStage)
	servetest.Start(c.servers[0])
	c.await(&c.acked, writesPerStage)
	postgres.Stop()
	c.await(&c.refusals, 2*clients)
	ready, _ := c.servers[1].Get("/readyz")
	if alive, _ := c.servers[1].Get("/healthz"); ready != 503 || alive != 200 {
		t.Errorf("without its database a server is ready: %d, healthy: %d", ready, alive)
	}
	postgres.Resume()
	c.await(&c.acked, writesPerStage)
	finish()

	for _, user := range users {
		c.audit(user)
	}
	for _, s := range c.servers {
		if verified := servetest.Do[engine.Verified](s, servetest.OwnerToken, "Verify", engine.Caller{}, engine.VerifyRequest{}); !verified.Intact {
			t.Errorf("the log does not verify: %+v", verified)
		}
		if log := s.Log(); strings.Contains(log, "marker") || !strings.Contains(log, `"operation":"Capture"`) {
			t.Errorf("a server's log holds a memory's text, or no requests: %.500s", log)
		}
	}
	t.Logf("%d writes, %d tries that were not answered, %d writes whose answer was lost", c.acked.Load(), c.refusals.Load(), c.unsure.Load())
}
