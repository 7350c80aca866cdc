// Package postgres opens a store in a PostgreSQL database, which many servers may share.
package postgres

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"database/sql/driver"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"

	"bowhead/internal/memory"
	"bowhead/internal/store"
)

const (
	// maxConnections lets five servers share PostgreSQL's default of 100, with some to spare.
	maxConnections = 16
	connectTimeout = 5 * time.Second
	// migrationLock is the key of the advisory lock that migrators queue on: "bowhead" in ASCII.
	migrationLock = 0x626f7768656164
)

// sessionSettings hold whatever the database's defaults are. A writer must see what the one before
// it committed, an acknowledged write must be on disk, and a server that hangs must not keep the
// head row locked. Compiling a statement costs more than any of Bowhead's takes to run.
const sessionSettings = `
	SET default_transaction_isolation = 'read committed';
	SET lock_timeout = '30s';
	SET idle_in_transaction_session_timeout = '20s';
	SET jit = off;
	SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`

// Open opens the store in the database at url, creating its tables if they are missing.
func Open(ctx context.Context, url string) (*store.Store, error) {
	config, err := parse(url)
	if err != nil {
		return nil, err
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = connectTimeout
	}
	db := stdlib.OpenDB(*config, stdlib.OptionAfterConnect(prepareSession))
	db.SetMaxOpenConns(maxConnections)
	db.SetMaxIdleConns(maxConnections)
	db.SetConnMaxIdleTime(5 * time.Minute)
	return store.New(ctx, db, dialect{}, store.Upgrade{})
}

// Identity names the store at url without connecting to it. A new password or TLS setting does not change it.
func Identity(url string) (string, error) {
	config, err := parse(url)
	if err != nil {
		return "", err
	}
	// The user and the options choose the schema.
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %d %q %q %q %q",
		config.Host, config.Port, config.Database, config.User, config.RuntimeParams["search_path"], config.RuntimeParams["options"]))
	return hex.EncodeToString(sum[:8]), nil
}

func parse(url string) (*pgx.ConnConfig, error) {
	config, err := pgx.ParseConfig(url)
	if err != nil {
		// The driver's message can quote the password.
		return nil, memory.Errorf(memory.Invalid,
			"BOWHEAD_DATABASE_URL is not a usable PostgreSQL URL; write it like postgres://user:password@host/database, and check the files that it names")
	}
	return config, nil
}

func prepareSession(ctx context.Context, conn *pgx.Conn) (err error) {
	if encoding := conn.PgConn().ParameterStatus("server_encoding"); encoding != "UTF8" {
		err = memory.Errorf(memory.Invalid, "the database's encoding is %s; create it with ENCODING 'UTF8'", encoding)
	} else {
		_, err = conn.Exec(ctx, sessionSettings)
	}
	if err != nil {
		conn.Close(ctx)
	}
	return err
}

type dialect struct{}

// Rebind numbers the placeholders. No statement holds any other question mark.
func (dialect) Rebind(statement string) string {
	var numbered strings.Builder
	for i, part := range strings.Split(statement, "?") {
		if i > 0 {
			numbered.WriteString("$" + strconv.Itoa(i))
		}
		numbered.WriteString(part)
	}
	return numbered.String()
}

// Schema makes text sort by its bytes, as in SQLite.
func (dialect) Schema(migration string) string {
	return strings.NewReplacer(" BLOB", " BYTEA", " INTEGER", " BIGINT", " TEXT", ` TEXT COLLATE "C"`, " WITHOUT ROWID", "").Replace(migration)
}

func (dialect) ForUpdate() string     { return "FOR UPDATE" }
func (dialect) KeepsStatements() bool { return true }

func (dialect) RefuseWrites() error         { return nil }
func (dialect) Reconnect() (*sql.DB, error) { return nil, nil }

func (dialect) HasSchema(ctx context.Context, tx *sql.Tx, writing bool) (exists bool, err error) {
	if writing {
		// Another server's migration may take any time.
		if _, err := tx.ExecContext(ctx, fmt.Sprintf(`SET LOCAL lock_timeout = 0; SELECT pg_advisory_xact_lock(%d)`, migrationLock)); err != nil {
			return false, err
		}
	}
	err = tx.QueryRowContext(ctx, `SELECT COUNT(*) > 0 FROM pg_tables WHERE schemaname = current_schema() AND tablename = 'head'`).Scan(&exists)
	return exists, err
}

// Compact frees dead rows for reuse. Rewriting the tables would stop every server meanwhile, and
// PostgreSQL's own WAL and backups would hold the rows still, so that is left to its operator.
func (dialect) Compact(ctx context.Context, db *sql.DB) error {
	_, err := db.ExecContext(ctx, `VACUUM (SKIP_LOCKED) memories, tags, vectors, records`)
	return err
}

func (dialect) Explain(err error) error {
	if err == nil || memory.CodeOf(err) != memory.Internal || errors.Is(err, context.Canceled) {
		return err
	}
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		return explainRefusal(failure.Code, err)
	}
	_, connecting := errors.AsType[*pgconn.ConnectError](err)
	_, network := errors.AsType[net.Error](err)
	lost := slices.ContainsFunc([]error{driver.ErrBadConn, sql.ErrConnDone, pgconn.ErrConnClosed, io.EOF, io.ErrUnexpectedEOF},
		func(cause error) bool { return errors.Is(err, cause) })
	if connecting || network || lost {
		return memory.Errorf(memory.Unavailable, "PostgreSQL cannot be reached; see that it runs, and check BOWHEAD_DATABASE_URL: %w", err)
	}
	return err
}

// explainRefusal goes by the SQLSTATE, whose first two characters are its class.
func explainRefusal(state string, err error) error {
	is := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(state, prefix) })
	}
	switch {
	case is("08", "25P03", "40", "53", "55P03", "57", "58"):
		return memory.Errorf(memory.Unavailable, "PostgreSQL is busy, restarting or out of room; try again, or see its log: %w", err)
	case is("25006", "28", "3D", "3F", "42501"):
		return memory.Errorf(memory.Unavailable, "PostgreSQL refuses; BOWHEAD_DATABASE_URL must name a writable database and a user that owns it: %w", err)
	case is("22021"):
		return memory.Errorf(memory.Invalid, "the request holds a NUL or text that is not UTF-8; remove it")
	case is("54"):
		return memory.Errorf(memory.TooLarge, "a name or a key is too long for PostgreSQL to index; shorten it")
	case is("XX001", "XX002"):
		return memory.Errorf(memory.Damaged, "the database is damaged; restore it from a backup: %w", err)
	}
	return err
}
