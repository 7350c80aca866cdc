package store

import (
	"database/sql"

	"bowhead/internal/memory"
)

// Projects returns the projects with these ids, or all with none, by name.
func (tx *Tx) Projects(ids ...memory.Scope) ([]memory.Project, error) {
	var c conditions
	addIn(&c, "id", ids)
	return tx.projects(c)
}

// ProjectsMarked returns the projects that have any of these marks, each with all of its marks.
func (tx *Tx) ProjectsMarked(marks []memory.Mark) ([]memory.Project, error) {
	if len(marks) == 0 {
		return nil, nil
	}
	var marked, c conditions
	addIn(&marked, "mark", marks)
	c.add("id IN (SELECT project FROM marks"+marked.where()+")", marked.args...)
	return tx.projects(c)
}

func (tx *Tx) projects(c conditions) ([]memory.Project, error) {
	projects := []memory.Project{}
	statement := `SELECT id, name, created_at, mark FROM projects LEFT JOIN marks ON project = id` + c.where() + ` ORDER BY name, id, mark`
	err := tx.each(statement, c.args, func(rows *sql.Rows) error {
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

// SaveProject stores p with exactly its marks, taking any of them from other projects.
func (tx *Tx) SaveProject(p memory.Project, act Act) error {
	err := tx.exec(`INSERT INTO projects VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET name = excluded.name`,
		p.ID, p.Name, millis(p.CreatedAt))
	if err != nil {
		return err
	}
	if err := tx.exec(`DELETE FROM marks WHERE project = ?`, p.ID); err != nil {
		return err
	}
	for _, mark := range p.Marks {
		if err := tx.exec(`INSERT INTO marks VALUES (?, ?) ON CONFLICT (mark) DO UPDATE SET project = excluded.project`, mark, p.ID); err != nil {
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
		`UPDATE departures SET scope = ? WHERE scope = ? AND action <> '` + string(ActionMove) + `'`,
	} {
		if err := tx.exec(statement, into, from); err != nil {
			return err
		}
	}
	if err := tx.exec(`DELETE FROM projects WHERE id = ?`, from); err != nil {
		return err
	}
	return tx.Log(act, string(from), Shelf{Scope: into}, nil)
}
