package store

import "encoding/json"

// State reads a small piece of bookkeeping into value, and leaves value alone if there is none.
func (tx *Tx) State(name string, value any) error {
	found, err := collect(tx, scanOne[[]byte], `SELECT value FROM state WHERE name = ?`, name)
	if err != nil || len(found) == 0 {
		return err
	}
	return json.Unmarshal(found[0], value)
}

// SetState stores a small piece of bookkeeping. It must hold no memory's text.
func (tx *Tx) SetState(name string, value any) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return tx.exec(`INSERT INTO state VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = excluded.value`, name, string(encoded))
}
