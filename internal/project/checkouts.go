package project

import (
	"context"
	"os"
	"path/filepath"
	"sort"
	"strconv"
	"strings"
	"time"
)

// Checkouts are the branches that a work tree has been on, in order, as far back as Git's log of HEAD goes.
type Checkouts []checkout

type checkout struct {
	at     int64
	branch string
}

// CheckoutsOf reads the log of the work tree around dir. There is none outside a repository.
func CheckoutsOf(ctx context.Context, dir string) Checkouts {
	repo, inRepository := findRepository(dir)
	if !inRepository {
		return nil
	}
	log, _ := os.ReadFile(filepath.Join(filepath.Dir(repo.head), "logs", "HEAD"))
	var all Checkouts
	for line := range strings.Lines(string(log)) {
		header, message, _ := strings.Cut(strings.TrimSpace(line), "\t")
		fields := strings.Fields(header)
		if len(fields) < 2 {
			continue
		}
		at, _ := strconv.ParseInt(fields[len(fields)-2], 10, 64)
		if all == nil {
			all = Checkouts{{at, repo.branch(ctx)}}
		}
		move, isCheckout := strings.CutPrefix(message, "checkout: moving from ")
		if from, to, found := strings.Cut(move, " to "); isCheckout && found {
			if len(all) == 1 {
				all[0].branch = branchOrNone(from)
			}
			all = append(all, checkout{at, branchOrNone(to)})
		}
	}
	return all
}

// branchOrNone takes a commit's id, or a way to one, for no branch.
func branchOrNone(name string) string {
	if len(name) >= 7 && strings.Trim(name, "0123456789abcdef") == "" || strings.ContainsAny(name, "~^") {
		return ""
	}
	return name
}

// BranchAt returns the branch at a time, or "" if the log does not tell.
func (c Checkouts) BranchAt(at time.Time) string {
	if later := sort.Search(len(c), func(i int) bool { return c[i].at > at.Unix() }); later > 0 {
		return c[later-1].branch
	}
	return ""
}
