package store

import (
	"database/sql"
	"unsafe"
)

// A memory has at most one vector from each model, so that processes with different models
// neither mix their vectors nor undo each other's work.

const (
	lacksVector = ` AND NOT EXISTS (SELECT 1 FROM vectors WHERE vectors.num = memories.num AND model = ?)`
	// embeddedState, with a model, names the change up to which every memory has that model's vector.
	embeddedState = "embedded:"
)

// Unembedded returns the memories on a shelf that were written after a change and have no vector from a model.
func (tx *Tx) Unembedded(shelf Shelf, model string, after int64) ([]int64, error) {
	return collect(tx, scanOne[int64], `SELECT num FROM memories`+onShelfSince+lacksVector, append(shelf.since(after), model)...)
}

// StillUnembedded returns those of some memories that exist and have no vector from a model:
// notes first, and the newest first.
func (tx *Tx) StillUnembedded(nums []int64, model string) ([]int64, error) {
	if len(nums) == 0 {
		return nil, nil
	}
	var c conditions
	addIn(&c, "num", nums)
	return collect(tx, scanOne[int64], `SELECT num FROM memories`+c.where()+lacksVector+` ORDER BY is_turn, num DESC`, append(c.args, model)...)
}

// SaveVector stores a memory's vector. It is derived, so the log does not hold it.
func (tx *Tx) SaveVector(num int64, shelf Shelf, model string, vector []int8) error {
	return tx.exec(`INSERT INTO vectors VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (num, model) DO NOTHING`,
		num, shelf.Scope, shelf.Reader, truth(shelf.Turns), model, tx.change(), recast[byte](vector))
}

// ChangedVectors calls put for each of a model's vectors that came to a shelf after a change.
// The vector is valid only during the call.
func (tx *Tx) ChangedVectors(shelf Shelf, model string, after int64, put func(num int64, vector []int8)) error {
	return tx.each(`SELECT num, vector FROM vectors`+onShelfSince+` AND model = ?`, append(shelf.since(after), model), func(rows *sql.Rows) error {
		var num int64
		var vector sql.RawBytes
		err := rows.Scan(&num, &vector)
		if err == nil {
			put(num, recast[int8]([]byte(vector)))
		}
		return err
	})
}

// EmbeddedUpTo returns a change up to which every memory has a vector from a model.
func (tx *Tx) EmbeddedUpTo(model string) (change int64, err error) {
	err = tx.State(embeddedState+model, &change)
	return change, err
}

// SetEmbeddedUpTo spares the next search for memories without a vector those up to a change.
func (tx *Tx) SetEmbeddedUpTo(model string, change int64) error {
	return tx.SetState(embeddedState+model, change)
}

// DropOtherVectors deletes the vectors of every model but one.
func (tx *Tx) DropOtherVectors(model string) error {
	if err := tx.exec(`DELETE FROM vectors WHERE model <> ?`, model); err != nil {
		return err
	}
	return tx.exec(`DELETE FROM state WHERE name LIKE ? AND name <> ?`, embeddedState+"%", embeddedState+model)
}

func recast[To, From byte | int8](values []From) []To {
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(values))), len(values))
}
