// Package problem keeps the latest failure that nobody was there to see, for status and doctor to show.
package problem

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"github.com/natefinch/atomic"
)

// problemLifetime is how long status goes on showing a failure.
const problemLifetime = 24 * time.Hour

// Problem is a failure in the background, or one that a host was shielded from.
type Problem struct {
	At      time.Time `json:"at"`
	Message string    `json:"message"`
}

// The problem is kept in a file of its own, since the store may be what is failing.
func problemPath(home string) string { return filepath.Join(home, "problem.json") }

// Report keeps a failure in a home whose engine may not have opened.
func Report(home string, at time.Time, doing string, err error) {
	if data, err := json.Marshal(Problem{At: at, Message: doing + ": " + err.Error()}); err == nil {
		// There is nowhere left to report a failure of this.
		_ = atomic.WriteFile(problemPath(home), bytes.NewReader(data))
	}
}

// Last returns the failure that a home keeps, if it is recent.
func Last(home string, now time.Time) *Problem {
	var problem Problem
	data, err := os.ReadFile(problemPath(home))
	if err != nil || json.Unmarshal(data, &problem) != nil || now.Sub(problem.At) > problemLifetime {
		return nil
	}
	return &problem
}
