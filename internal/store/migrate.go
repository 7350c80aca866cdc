package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"

	"bowhead/internal/memory"
)

// Format is the version of the schema that this build writes. A released migration never changes.
const Format = 2

//go:embed migrations/*.sql
var migrations embed.FS

// Upgrade says how a store is brought to the current format.
type Upgrade struct {
	// Scripts are the migrations, in order. They default to this build's.
	Scripts []string
	// Before, unless nil, runs before an existing store is migrated. If it fails, the store stays as it is.
	Before func() error
}

// Scripts returns this build's migrations. Each is the files whose names begin with its number.
func Scripts() []string {
	scripts := make([]string, Format)
	for i := range scripts {
		names, _ := fs.Glob(migrations, fmt.Sprintf("migrations/%03d*.sql", i+1))
		for _, name := range names {
			script, err := migrations.ReadFile(name)
			if err != nil {
				panic(err)
			}
			scripts[i] += string(script)
		}
	}
	return scripts
}

func (s *Store) migrate(ctx context.Context, upgrade Upgrade) error {
	if upgrade.Scripts == nil {
		upgrade.Scripts = Scripts()
	}
	s.format = len(upgrade.Scripts)
	// Most opens find nothing to do, and must not queue behind a writer to learn that.
	found, err := s.migrateOnce(ctx, nil)
	if found == s.format || err != nil {
		return err
	}
	if found > 0 && upgrade.Before != nil {
		if err := upgrade.Before(); err != nil {
			return fmt.Errorf("back up the store before its migration: %w", err)
		}
	}
	_, err = s.migrateOnce(ctx, upgrade.Scripts)
	return err
}

// migrateOnce returns the format that it found. Given scripts, it runs those that are due,
// in one transaction, so a kill leaves the old format whole.
func (s *Store) migrateOnce(ctx context.Context, scripts []string) (found int, err error) {
	writing := scripts != nil
	tx, err := s.db.BeginTx(ctx, &sql.TxOptions{ReadOnly: !writing})
	if err != nil {
		return 0, fmt.Errorf("open the store: %w", err)
	}
	defer tx.Rollback() //nolint:errcheck // It fails only after a commit, or with the connection.
	exists, err := s.dialect.HasSchema(ctx, tx, writing)
	if err == nil && exists {
		err = tx.QueryRowContext(ctx, `SELECT format FROM head`).Scan(&found)
	}
	if err != nil {
		return 0, fmt.Errorf("read the store's format: %w", err)
	}
	if found > s.format {
		return found, errNewer(found)
	}
	if found == s.format || !writing {
		return found, nil
	}
	for i := found; i < len(scripts); i++ {
		if _, err := tx.ExecContext(ctx, s.dialect.Schema(scripts[i])); err != nil {
			return found, fmt.Errorf("migrate to format %d: %w", i+1, err)
		}
	}
	if _, err := tx.ExecContext(ctx, s.dialect.Rebind(`UPDATE head SET format = ?`), s.format); err != nil {
		return found, fmt.Errorf("record the store's format: %w", err)
	}
	return found, tx.Commit()
}

func errNewer(found int) error {
	return memory.Errorf(memory.Unavailable,
		"the store has format %d, from a newer Bowhead, and this one reads up to %d; upgrade Bowhead", found, Format)
}
