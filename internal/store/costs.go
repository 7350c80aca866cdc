package store

import (
	"database/sql"

	"bowhead/internal/memory"
)

// Purpose says what tokens went on.
type Purpose string

// The purposes.
const (
	// ForLearning is selection, reflection and dreams.
	ForLearning Purpose = "learning"
	// ForTools is the answers of the model's tools.
	ForTools Purpose = "tools"
)

// Cost is the tokens that went on one purpose on one day.
type Cost struct {
	Day     string
	Purpose Purpose
	Tokens  int
}

// AddCost adds to what an account's work in a project has cost. The tokens may be negative.
func (tx *Tx) AddCost(author string, scope memory.Scope, c Cost) error {
	return tx.exec(`INSERT INTO costs VALUES (?, ?, ?, ?, ?) ON CONFLICT (author, day, scope, purpose) DO UPDATE SET
		tokens = costs.tokens + excluded.tokens`, author, c.Day, scope, c.Purpose, c.Tokens)
}

// Costs returns an account's costs in these scopes, or in all, from a day on.
func (tx *Tx) Costs(author string, scopes []memory.Scope, first string) ([]Cost, error) {
	var c conditions
	c.add("author = ? AND day >= ?", author, first)
	addIn(&c, "scope", scopes)
	scan := func(rows *sql.Rows) (cost Cost, err error) {
		err = rows.Scan(&cost.Day, &cost.Purpose, &cost.Tokens)
		return cost, err
	}
	return collect(tx, scan, `SELECT day, purpose, CAST(SUM(tokens) AS BIGINT) FROM costs`+c.where()+` GROUP BY 1, 2`, c.args...)
}

// moveCosts counts one project's costs as another's.
func (tx *Tx) moveCosts(from, into memory.Scope) error {
	err := tx.exec(`INSERT INTO costs SELECT author, day, ?, purpose, tokens FROM costs WHERE scope = ?
		ON CONFLICT (author, day, scope, purpose) DO UPDATE SET tokens = costs.tokens + excluded.tokens`, into, from)
	if err != nil {
		return err
	}
	return tx.exec(`DELETE FROM costs WHERE scope = ?`, from)
}
