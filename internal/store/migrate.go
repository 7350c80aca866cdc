package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"

	"bowhead/internal/memory"
)

// Format is the version of the schema that this build writes. A released migration never changes.
const Format = 1

//go:embed migrations/*.sql
var migrations embed.FS

func (s *Store) migrate(ctx context.Context) error {
	// Most opens find nothing to do, and must not queue behind a writer to learn that.
	if current, err := s.migrateOnce(ctx, false); current || err != nil {
		return err
	}
	_, err := s.migrateOnce(ctx, true)
	return err
}

// migrateOnce reports whether the store is in the current format. When writing it brings it there,
// in one transaction, so a kill leaves the old format whole.
func (s *Store) migrateOnce(ctx context.Context, writing bool) (current bool, err error) {
	tx, err := s.db.BeginTx(ctx, &sql.TxOptions{ReadOnly: !writing})
	if err != nil {
		return false, fmt.Errorf("open the store: %w", err)
	}
	defer tx.Rollback() //nolint:errcheck // It fails only after a commit, or with the connection.
	var found int
	exists, err := s.dialect.HasSchema(ctx, tx, writing)
	if err == nil && exists {
		err = tx.QueryRowContext(ctx, `SELECT format FROM head`).Scan(&found)
	}
	if err != nil {
		return false, fmt.Errorf("read the store's format: %w", err)
	}
	if found > Format {
		return false, errNewer(found)
	}
	if found == Format || !writing {
		return found == Format, nil
	}
	for version := found + 1; version <= Format; version++ {
		script, err := migrations.ReadFile(fmt.Sprintf("migrations/%03d.sql", version))
		if err != nil {
			return false, err
		}
		if _, err := tx.ExecContext(ctx, s.dialect.Schema(string(script))); err != nil {
			return false, fmt.Errorf("migrate to format %d: %w", version, err)
		}
	}
	if _, err := tx.ExecContext(ctx, s.dialect.Rebind(`UPDATE head SET format = ?`), Format); err != nil {
		return false, fmt.Errorf("record the store's format: %w", err)
	}
	return true, tx.Commit()
}

func errNewer(found int) error {
	return memory.Errorf(memory.Unavailable,
		"the store has format %d, from a newer Bowhead, and this one reads up to %d; upgrade Bowhead", found, Format)
}
