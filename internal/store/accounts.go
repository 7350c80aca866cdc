package store

import (
	"database/sql"

	"bowhead/internal/memory"
)

// Accounts returns the accounts with these names, or all with none, by name.
func (tx *Tx) Accounts(names ...string) ([]memory.Account, error) {
	var c conditions
	addIn(&c, "name", names)
	scan := func(rows *sql.Rows) (a memory.Account, err error) {
		var created int64
		err = rows.Scan(&a.Name, &a.Operator, &a.Disabled, &created)
		a.CreatedAt = fromMillis(created)
		return a, err
	}
	return collect(tx, scan, `SELECT name, operator, disabled, created_at FROM accounts`+c.where()+` ORDER BY name`, c.args...)
}

// SaveAccount inserts or replaces a. The log's subject is its name, then "operator" and "disabled" where they hold.
func (tx *Tx) SaveAccount(a memory.Account, act Act) error {
	err := tx.exec(`INSERT INTO accounts VALUES (?, ?, ?, ?)
		ON CONFLICT (name) DO UPDATE SET operator = excluded.operator, disabled = excluded.disabled`,
		a.Name, truth(a.Operator), truth(a.Disabled), millis(a.CreatedAt))
	if err != nil {
		return err
	}
	subject := a.Name
	if a.Operator {
		subject += " operator"
	}
	if a.Disabled {
		subject += " disabled"
	}
	return tx.Log(act, subject, NewShelf(memory.Global, a.Name, false), nil)
}

// TokenFilter selects tokens. A zero field selects all.
type TokenFilter struct {
	Account string
	ID      string
	Hash    []byte
}

// Tokens returns the tokens that f selects, oldest first, revoked and expired ones too.
func (tx *Tx) Tokens(f TokenFilter) ([]memory.Token, error) {
	var c conditions
	if f.Account != "" {
		c.add("account = ?", f.Account)
	}
	if f.ID != "" {
		c.add("id = ?", f.ID)
	}
	if f.Hash != nil {
		c.add("hash = ?", f.Hash)
	}
	scan := func(rows *sql.Rows) (t memory.Token, err error) {
		var created, expires, revoked int64
		err = rows.Scan(&t.ID, &t.Account, &t.Label, &created, &expires, &revoked)
		t.CreatedAt, t.ExpiresAt, t.RevokedAt = fromMillis(created), fromMillis(expires), fromMillis(revoked)
		return t, err
	}
	return collect(tx, scan, `SELECT id, account, label, created_at, expires_at, revoked_at FROM tokens`+c.where()+` ORDER BY id`, c.args...)
}

// AddToken stores a token with the hash of its secret.
func (tx *Tx) AddToken(t memory.Token, hash []byte, act Act) error {
	err := tx.exec(`INSERT INTO tokens VALUES (?, ?, ?, ?, ?, ?, 0)`, t.ID, hash, t.Account, t.Label, millis(t.CreatedAt), millis(t.ExpiresAt))
	if err != nil {
		return err
	}
	return tx.Log(act, t.ID, NewShelf(memory.Global, t.Account, false), nil)
}

// RevokeToken ends a token at the time of act.
func (tx *Tx) RevokeToken(t memory.Token, act Act) error {
	if err := tx.exec(`UPDATE tokens SET revoked_at = ? WHERE id = ?`, millis(act.At), t.ID); err != nil {
		return err
	}
	return tx.Log(act, t.ID, NewShelf(memory.Global, t.Account, false), nil)
}

// HasReceipt reports whether an account's write with this id has been done.
func (tx *Tx) HasReceipt(account, id string) (bool, error) {
	found, err := collect(tx, scanOne[string], `SELECT id FROM receipts WHERE account = ? AND id = ?`, account, id)
	return len(found) > 0, err
}

// SaveReceipt notes that an account's write is done. It belongs in that write's own transaction.
func (tx *Tx) SaveReceipt(account, id string) error {
	return tx.exec(`INSERT INTO receipts VALUES (?, ?)`, account, id)
}

// TrimReceipts removes those of an account's receipts whose ids sort before this one.
func (tx *Tx) TrimReceipts(account, before string) error {
	return tx.exec(`DELETE FROM receipts WHERE account = ? AND id < ?`, account, before)
}
