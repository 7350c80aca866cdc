package store

import (
	"cmp"
	"database/sql"

	"bowhead/internal/memory"
)

const projectsOfMember = `SELECT project FROM members WHERE members.account = ?`

// Roles returns an account's role in each of its projects.
func (tx *Tx) Roles(account string) (map[memory.Scope]memory.Role, error) {
	roles := map[memory.Scope]memory.Role{}
	err := tx.each(`SELECT project, role FROM members WHERE account = ?`, []any{account}, func(rows *sql.Rows) error {
		var project, role string
		err := rows.Scan(&project, &role)
		roles[memory.Scope(project)] = memory.Role(role)
		return err
	})
	return roles, err
}

// Members returns a project's members by name.
func (tx *Tx) Members(project memory.Scope) ([]memory.Member, error) {
	scan := func(rows *sql.Rows) (m memory.Member, err error) {
		err = rows.Scan(&m.Account, &m.Role)
		return m, err
	}
	return collect(tx, scan, `SELECT account, role FROM members WHERE project = ? ORDER BY account`, project)
}

// SetMember gives an account a role in a project. With no role it leaves the project, and its marks
// for it go. The log's subject is the account's name, then the role or "none".
func (tx *Tx) SetMember(project memory.Scope, m memory.Member, act Act) (err error) {
	if m.Role == "" {
		err = tx.exec(`DELETE FROM members WHERE account = ? AND project = ?`, m.Account, project)
		if err == nil {
			err = tx.exec(`DELETE FROM marks WHERE account = ? AND project = ?`, m.Account, project)
		}
	} else {
		err = tx.exec(`INSERT INTO members VALUES (?, ?, ?) ON CONFLICT (account, project) DO UPDATE SET role = excluded.role`,
			m.Account, project, m.Role)
	}
	if err != nil {
		return err
	}
	return tx.Log(act, m.Account+" "+string(cmp.Or(m.Role, "none")), Shelf{Scope: project}, nil)
}

// SharedWith returns the projects of an account that another member knows by a mark.
func (tx *Tx) SharedWith(account string, mark memory.Mark) ([]memory.Project, error) {
	var c conditions
	c.add(`EXISTS (SELECT 1 FROM marks AS theirs WHERE theirs.project = id AND theirs.mark = ? AND theirs.account <> ?)`, mark, account)
	return tx.projects(account, c)
}
