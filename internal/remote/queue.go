package remote

import (
	"errors"
	"io/fs"

	"bowhead/internal/memory"
	"bowhead/internal/queue"
)

// Queued is a write that the server has yet to do.
type Queued = queue.Write

// Queue returns the writes that were refused and then those that wait, each oldest first.
func (c *Client) Queue() ([]Queued, error) {
	writes := []Queued{}
	err := c.queue.Each(func(_ string, _ queue.State, w Queued) error {
		writes = append(writes, w)
		return nil
	})
	return writes, err
}

// Drop gives up the write with this id.
func (c *Client) Drop(id string) error {
	var found bool
	err := c.queue.Each(func(name string, state queue.State, w Queued) error {
		if w.ID != id {
			return nil
		}
		found = true
		return c.queue.Remove(name, state)
	})
	if err == nil && !found {
		return memory.Errorf(memory.NotFound, "no queued write has the id %.40q; see `bowhead queue`", id)
	}
	return err
}

func ignoreGone(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
