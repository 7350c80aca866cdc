package remote

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"bowhead/internal/engine"
	"bowhead/internal/memory"
)

const (
	// maxQueued is weeks of one person's turns.
	maxQueued = 20_000

	waitingSuffix = ".json"
	refusedSuffix = ".refused"
)

// Queued is a write that the server has yet to do.
type Queued struct {
	// ID is its receipt.
	ID        string          `json:"id"`
	Operation string          `json:"operation"`
	Caller    engine.Caller   `json:"caller"`
	Request   json.RawMessage `json:"request"`
	// Refused is the server's reason for not doing it. Such a write is kept, and holds up no other.
	Refused string `json:"refused,omitempty"`
}

// queue is a folder with a file for each write, named NUMBER-RECEIPT in the order of sending.
// It needs no lock: a file appears whole, and two processes that send the same one do no harm.
type queue string

// queueOf keeps one user's writes from ever being sent as another's, or to another server.
func queueOf(home string, login Login) queue {
	return queue(filepath.Join(home, "queue", fmt.Sprintf("%.8x", sha256.Sum256([]byte(login.URL+" "+login.User)))))
}

func (q queue) path(name, suffix string) string { return filepath.Join(string(q), name+suffix) }

// names returns the writes with a suffix, oldest first.
func (q queue) names(suffix string) (names []string, err error) {
	files, err := os.ReadDir(string(q))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, file := range files {
		if name, ok := strings.CutSuffix(file.Name(), suffix); ok {
			names = append(names, name)
		}
	}
	return names, err
}

func (q queue) add(r request) error {
	waiting, err := q.names(waitingSuffix)
	if err != nil {
		return err
	}
	if len(waiting) >= maxQueued {
		return memory.Errorf(memory.Unavailable, "the server is away and %d writes wait for it already; see `bowhead queue`", len(waiting))
	}
	// The last number bounds the next from below, since a clock can go back.
	number := r.caller.QueuedAt.UnixMilli()
	if len(waiting) > 0 {
		digits, _, _ := strings.Cut(waiting[len(waiting)-1], "-")
		last, _ := strconv.ParseInt(digits, 10, 64)
		number = max(number, last+1)
	}
	body, err := json.Marshal(r.body)
	if err != nil {
		return err
	}
	name := fmt.Sprintf("%015d-%s", number, r.caller.Receipt)
	return writePrivate(q.path(name, waitingSuffix), Queued{ID: r.caller.Receipt, Operation: r.operation, Caller: r.caller, Request: body})
}

// read fails with fs.ErrNotExist if another process has sent the write meanwhile.
func (q queue) read(name, suffix string) (write Queued, err error) {
	data, err := os.ReadFile(q.path(name, suffix))
	if err == nil && json.Unmarshal(data, &write) != nil {
		_, id, _ := strings.Cut(name, "-")
		write = Queued{ID: id, Refused: "the file " + q.path(name, refusedSuffix) + " is damaged"}
	}
	write.Caller.Receipt = write.ID
	return write, err
}

func (q queue) remove(name, suffix string) error { return ignoreGone(os.Remove(q.path(name, suffix))) }

func (q queue) rename(name, from, to string) error {
	return ignoreGone(os.Rename(q.path(name, from), q.path(name, to)))
}

func ignoreGone(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// Queue returns the writes that were refused and then those that wait, each oldest first.
func (c *Client) Queue() ([]Queued, error) {
	writes := []Queued{}
	for _, suffix := range []string{refusedSuffix, waitingSuffix} {
		names, err := c.queue.names(suffix)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			write, err := c.queue.read(name, suffix)
			if ignoreGone(err) != nil {
				return nil, err
			}
			if err == nil {
				writes = append(writes, write)
			}
		}
	}
	return writes, nil
}

// Drop gives up the write with this id.
func (c *Client) Drop(id string) error {
	for _, suffix := range []string{refusedSuffix, waitingSuffix} {
		names, err := c.queue.names(suffix)
		if err != nil {
			return err
		}
		for _, name := range names {
			if strings.HasSuffix(name, "-"+id) {
				return c.queue.remove(name, suffix)
			}
		}
	}
	return memory.Errorf(memory.NotFound, "no queued write has the id %.40q; see `bowhead queue`", id)
}
