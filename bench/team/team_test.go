// Package team measures two servers on one PostgreSQL that holds a million memories in 1,000 projects:
//
//	go test ./bench/team -bench . -benchtime 1x -timeout 1h
package team

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"bowhead/internal/engine"
	"bowhead/internal/memory"
	"bowhead/internal/pgtest"
	"bowhead/internal/servetest"
)

var (
	projects = flag.Int("projects", 1000, "projects, of 1,000 memories each")
	clients  = flag.Int("clients", 32, "clients, each of which calls again as soon as it is answered")
	phase    = flag.Duration("phase", 20*time.Second, "the length of each timed phase")
)

func TestMain(m *testing.M) { servetest.Main(m) }

type team struct {
	b       *testing.B
	servers []*servetest.Server
	// tokens are by user. Project p belongs to user p modulo their number.
	tokens []string
	calls  atomic.Int64
}

// A client makes one call, and returns the operation's name, or "" when there are no more to make.
type client func(random *rand.Rand) (string, error)

func (t *team) call(random *rand.Rand, s *servetest.Server, project int, operation string) (string, error) {
	caller, n := servetest.In(projectName(project)), t.calls.Add(1)
	// A session lasts some five calls.
	caller.Session = fmt.Sprintf("live-%d-%d", project, n/int64(5**projects))
	var req any
	switch operation {
	case "Recall":
		req = engine.RecallRequest{Query: sentence(random, 5)}
	case "Context":
		caller.Writer, req = memory.WriterAgent, engine.ContextRequest{Prompt: sentence(random, 12)}
	case "Capture":
		caller.Writer, caller.Receipt = memory.WriterAgent, fmt.Sprint(n)
		req = engine.CaptureRequest{Turns: []engine.CapturedTurn{
			{Speaker: memory.SpeakerUser, Text: sentence(random, 12)}, {Speaker: memory.SpeakerAssistant, Text: sentence(random, 60)},
		}}
	case "Remember":
		caller.Receipt, req = fmt.Sprint(n), engine.RememberRequest{Content: sentence(random, 20)}
	}
	result, err := servetest.Call[engine.Entries](s, t.tokens[project%len(t.tokens)], operation, caller, req)
	if err == nil && operation == "Recall" && result.Count == 0 {
		return "Recall (no hit)", nil
	}
	return operation, err
}

// mix calls a random server about a random project, with one of some operations, until the phase is over.
func (t *team) mix(operations ...string) client {
	end := time.Now().Add(*phase)
	return func(random *rand.Rand) (string, error) {
		if time.Now().After(end) {
			return "", nil
		}
		return t.call(random, t.servers[random.IntN(len(t.servers))], random.IntN(*projects), operations[random.IntN(len(operations))])
	}
}

// everyProject searches each project once on each server.
func (t *team) everyProject() client {
	var next atomic.Int64
	return func(random *rand.Rand) (string, error) {
		n := int(next.Add(1) - 1)
		if n >= *projects*len(t.servers) {
			return "", nil
		}
		return t.call(random, t.servers[n%len(t.servers)], n/len(t.servers), "Recall")
	}
}

func (t *team) total(metric string) (sum float64) {
	for _, s := range t.servers {
		sum += s.Metric(metric)
	}
	return sum
}

func (t *team) measure(name string, clients int, call client) {
	var mu sync.Mutex
	var running sync.WaitGroup
	took := map[string][]time.Duration{}
	cpu, start, calls := t.total("process_cpu_seconds_total"), time.Now(), t.calls.Load()
	for i := range clients {
		running.Go(func() {
			random := rand.New(rand.NewPCG(uint64(calls), uint64(i)))
			for {
				began := time.Now()
				operation, err := call(random)
				if err != nil {
					t.b.Errorf("%s: %v", operation, err)
				}
				if operation == "" || err != nil {
					return
				}
				mu.Lock()
				took[operation] = append(took[operation], time.Since(began))
				mu.Unlock()
			}
		})
	}
	running.Wait()
	made, perServer := float64(t.calls.Load()-calls), float64(len(t.servers)<<20)
	fmt.Printf("%s, %d at a time: %.0f requests/s, %.1f ms of the servers' CPU each; per server %.0f MiB of indexes, %.0f MiB resident; %.0f evictions\n",
		name, clients, made/time.Since(start).Seconds(), 1000*(t.total("process_cpu_seconds_total")-cpu)/made,
		t.total("bowhead_index_bytes")/perServer, t.total("process_resident_memory_bytes")/perServer, t.total("bowhead_index_evictions_total"))
	for _, operation := range slices.Sorted(maps.Keys(took)) {
		times := slices.Sorted(slices.Values(took[operation]))
		fmt.Printf("  %-15s %6d calls   p50 %7.1f ms   p95 %7.1f ms\n",
			operation, len(times), times[len(times)/2].Seconds()*1000, times[len(times)*95/100].Seconds()*1000)
	}
}

func (t *team) start(database string, flags ...string) {
	for _, s := range t.servers {
		s.Kill()
	}
	flags = append(flags, "--rate=0")
	t.servers = []*servetest.Server{servetest.New(t.b, database, flags...), servetest.New(t.b, database, flags...)}
	servetest.Start(t.servers...)
}

func BenchmarkTeam(b *testing.B) {
	t, database := &team{b: b}, pgtest.Start(b).NewDatabase(b)
	t.start(database)
	t.load(database)
	// An agent's turn is a Context and a Capture. Some turns search or keep a note too.
	agents := []string{"Context", "Context", "Context", "Context", "Capture", "Capture", "Capture", "Capture", "Recall", "Remember"}
	t.measure("First search of each project", *clients, t.everyProject())
	t.measure("Agents' mix", 1, t.mix(agents...))
	t.measure("Agents' mix", *clients, t.mix(agents...))
	t.measure("Searches", *clients, t.mix("Recall"))
	t.measure("Writes", *clients, t.mix("Capture"))

	t.start(database, fmt.Sprintf("--index-memory=%.0f", max(t.total("bowhead_index_bytes")/8, 1<<20)))
	t.measure("First search with room for a quarter of the indexes", *clients, t.everyProject())
	t.measure("Agents' mix with room for a quarter", *clients, t.mix(agents...))
}
