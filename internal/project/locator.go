package project

import (
	"context"
	"maps"
	"sync"
	"time"

	"bowhead/internal/memory"
	"bowhead/internal/settings"
)

// placeLifetime is how stale a place may be. Asking Git takes longer than a whole recall.
const placeLifetime = 3 * time.Second

// Locator is Locate for a process that is asked again and again. It is safe for concurrent use.
type Locator struct {
	Settings *settings.File
	// Name overrides every folder's project, as BOWHEAD_PROJECT does.
	Name string

	mu     sync.Mutex
	places map[string]located
}

type located struct {
	place memory.Place
	at    time.Time
}

// Locate returns the place of dir.
func (l *Locator) Locate(ctx context.Context, dir string) (memory.Place, error) {
	l.mu.Lock()
	maps.DeleteFunc(l.places, func(_ string, known located) bool { return time.Since(known.at) > placeLifetime })
	known, ok := l.places[dir]
	l.mu.Unlock()
	if ok {
		// Work is filed under its branch from the moment of a checkout.
		if repo, inRepository := findRepository(known.place.Root); inRepository {
			known.place.Branch = repo.branch(ctx)
		}
		return known.place, nil
	}
	current, err := l.Settings.Load()
	if err != nil {
		return memory.Place{}, err
	}
	place, err := Locate(ctx, dir, l.Name, current)
	if err != nil {
		return memory.Place{}, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.places == nil {
		l.places = map[string]located{}
	}
	l.places[dir] = located{place, time.Now()}
	return place, nil
}
