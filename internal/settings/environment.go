package settings

import (
	"cmp"
	"fmt"
	"path/filepath"
	"time"

	"github.com/adrg/xdg"

	"bowhead/internal/memory"
)

// Environment is what the BOWHEAD_ variables say, with defaults filled in.
type Environment struct {
	// Home holds all state: database, index snapshots, backups and settings.
	Home string
	// Models holds downloaded models.
	Models string
	// Hub is HF_ENDPOINT, a mirror to download models from.
	Hub string
	// EmbeddingModel overrides the settings file's embedding.model.
	EmbeddingModel string
	// DatabaseURL names a PostgreSQL database to use in place of SQLite.
	DatabaseURL string
	// Project names the project in place of the working directory.
	Project string
	// Now, unless zero, stands in for the clock.
	Now time.Time
}

// ReadEnvironment reads the variables through getenv.
func ReadEnvironment(getenv func(string) string) (Environment, error) {
	env := Environment{
		Models:         cmp.Or(getenv("BOWHEAD_MODELS"), filepath.Join(xdg.CacheHome, "bowhead", "models")),
		Hub:            getenv("HF_ENDPOINT"),
		EmbeddingModel: getenv("BOWHEAD_EMBEDDING_MODEL"),
		DatabaseURL:    getenv("BOWHEAD_DATABASE_URL"),
		Project:        getenv("BOWHEAD_PROJECT"),
	}
	var err error
	env.Home, err = filepath.Abs(cmp.Or(getenv("BOWHEAD_HOME"), filepath.Join(xdg.DataHome, "bowhead")))
	if err != nil {
		return env, fmt.Errorf("find BOWHEAD_HOME: %w", err)
	}
	if now := getenv("BOWHEAD_NOW"); now != "" {
		env.Now, err = time.Parse(time.RFC3339, now)
		if err != nil {
			return env, memory.Errorf(memory.Invalid, "BOWHEAD_NOW is %q; write it like 2026-03-01T09:00:00Z", now)
		}
	}
	return env, nil
}
