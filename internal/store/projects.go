package store

import (
	"database/sql"

	"bowhead/internal/memory"
)

// Projects returns an account's projects with these ids, or all with none, by name. They are those
// of which it is a member, with its own marks. The empty account owns the store, and has every project.
func (tx *Tx) Projects(account string, ids ...memory.Scope) ([]memory.Project, error) {
	var c conditions
	addIn(&c, "id", ids)
	return tx.projects(account, c)
}

// ProjectsMarked returns those of an account's projects that have any of these marks.
func (tx *Tx) ProjectsMarked(account string, marks []memory.Mark) ([]memory.Project, error) {
	if len(marks) == 0 {
		return nil, nil
	}
	var marked, c conditions
	marked.add("account = ?", account)
	addIn(&marked, "mark", marks)
	c.add("id IN (SELECT project FROM marks"+marked.where()+")", marked.args...)
	return tx.projects(account, c)
}

func (tx *Tx) projects(account string, c conditions) ([]memory.Project, error) {
	if account != "" {
		c.add("id IN ("+projectsOfMember+")", account)
	}
	projects := []memory.Project{}
	statement := `SELECT id, name, created_at, mark FROM projects LEFT JOIN marks ON project = id AND account = ?` +
		c.where() + ` ORDER BY name, id, mark`
	err := tx.each(statement, append([]any{account}, c.args...), func(rows *sql.Rows) error {
		p := memory.Project{Marks: []memory.Mark{}}
		var created int64
		var mark sql.NullString
		if err := rows.Scan(&p.ID, &p.Name, &created, &mark); err != nil {
			return err
		}
		if len(projects) == 0 || projects[len(projects)-1].ID != p.ID {
			p.CreatedAt = fromMillis(created)
			projects = append(projects, p)
		}
		if last := &projects[len(projects)-1]; mark.Valid {
			last.Marks = append(last.Marks, memory.Mark(mark.String))
		}
		return nil
	})
	return projects, err
}

// SaveProject stores p with exactly its marks for act's author, taking any of them from that account's other projects.
func (tx *Tx) SaveProject(p memory.Project, act Act) error {
	err := tx.exec(`INSERT INTO projects VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET name = excluded.name`,
		p.ID, p.Name, millis(p.CreatedAt))
	if err != nil {
		return err
	}
	if err := tx.exec(`DELETE FROM marks WHERE project = ? AND account = ?`, p.ID, act.Author); err != nil {
		return err
	}
	for _, mark := range p.Marks {
		err := tx.exec(`INSERT INTO marks VALUES (?, ?, ?) ON CONFLICT (account, mark) DO UPDATE SET project = excluded.project`,
			act.Author, mark, p.ID)
		if err != nil {
			return err
		}
	}
	return tx.Log(act, string(p.ID), Shelf{Scope: p.ID}, nil)
}

// FoldProject removes a project whose memories have moved, and hands what else names it to another.
func (tx *Tx) FoldProject(from, into memory.Scope, act Act) error {
	for _, statement := range []string{
		`UPDATE marks SET project = ? WHERE project = ?`,
		`UPDATE sessions SET scope = ? WHERE scope = ?`,
		`UPDATE records SET scope = ? WHERE scope = ?`,
		`UPDATE jobs SET scope = ? WHERE scope = ?`,
		`UPDATE reports SET scope = ? WHERE scope = ?`,
		`UPDATE departures SET scope = ? WHERE scope = ? AND action <> '` + string(ActionMove) + `'`,
	} {
		if err := tx.exec(statement, into, from); err != nil {
			return err
		}
	}
	for _, statement := range []string{
		`DELETE FROM members WHERE project = ?`, `DELETE FROM salts WHERE scope = ?`, `DELETE FROM projects WHERE id = ?`,
	} {
		if err := tx.exec(statement, from); err != nil {
			return err
		}
	}
	if err := tx.moveCosts(from, into); err != nil {
		return err
	}
	return tx.Log(act, string(from), Shelf{Scope: into}, nil)
}
