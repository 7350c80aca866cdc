package gate

import (
	"time"

	"bowhead/internal/settings"
	"bowhead/internal/spool"
	"bowhead/internal/store/postgres"
)

// Config says where an engine keeps its state.
type Config struct {
	settings.Environment
	// Settings defaults to the file in Home.
	Settings *settings.File
	// Clock defaults to the system's. Environment.Now overrides it.
	Clock func() time.Time
	// Resident is true in a process that stays to serve requests, and may start long background work.
	Resident bool
	// Delegate, unless nil, gets another process to Tidy. It is called in place of a slow backup.
	Delegate func() error
	// Hurried is true in a process whose host waits for its exit. It leaves all work that grows with
	// the store to Delegate, and searches without an index that it would have to build.
	Hurried bool
	// IndexBytes bounds the indexes in memory, by dropping idle ones. It defaults to DefaultIndexBytes.
	IndexBytes int
}

// WithDefaults fills in the settings and the clock.
func (config Config) WithDefaults() Config {
	if config.Settings == nil {
		config.Settings = settings.NewFile(config.Home)
	}
	if config.Clock == nil {
		config.Clock = time.Now
	}
	return config
}

// Spool returns where turns wait for this store, and for no other.
func (config Config) Spool() (folder spool.Folder, err error) {
	folder.Home = config.Home
	if config.DatabaseURL != "" {
		folder.Store, err = postgres.Identity(config.DatabaseURL)
	}
	return folder, err
}

// Time is the clock's reading, or the one that a replay pretends, to the millisecond.
func (config Config) Time() time.Time {
	now := config.Now
	if now.IsZero() {
		now = config.Clock()
	}
	return now.UTC().Truncate(time.Millisecond)
}
