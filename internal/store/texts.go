package store

import "database/sql"

// TextsSince calls fn for each memory on a shelf that was written after a change. content is good only during the call.
func (tx *Tx) TextsSince(shelf Shelf, change int64, fn func(num, createdAt int64, content []byte)) error {
	return tx.each(`SELECT num, created_at, content FROM memories WHERE scope = ? AND reader = ? AND is_turn = ? AND change > ?`,
		[]any{shelf.Scope, shelf.Reader, truth(shelf.Turns), change}, func(rows *sql.Rows) error {
			var num, createdAt int64
			var content sql.RawBytes
			if err := rows.Scan(&num, &createdAt, &content); err != nil {
				return err
			}
			fn(num, createdAt, content)
			return nil
		})
}

// AppendLowered appends text as Filter.Containing compares it: with A to Z in lower case.
func AppendLowered(to, text []byte) []byte {
	for _, b := range text {
		to = append(to, byte(lowerASCII(rune(b))))
	}
	return to
}
