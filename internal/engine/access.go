package engine

import (
	"cmp"
	"maps"
	"slices"

	"bowhead/internal/memory"
	"bowhead/internal/store"
)

// Who may do what. A caller with no account has the database itself, and so needs no role.
// An account reads its own turns and global notes, and the notes of the projects that it is a member of.

// maxMarks bounds the marks of a client's place. A real one has three at most.
const maxMarks = 8

// checkClient refuses what no Bowhead would send. All of an account's Caller but its name is the client's word.
func checkClient(caller Caller) error {
	if caller.Account == "" {
		return nil
	}
	if caller.Writer == memory.WriterUpkeep {
		return memory.Errorf(memory.Forbidden, "only Bowhead itself writes as %s; call as user or agent", caller.Writer)
	}
	err := cmp.Or(checkID("the receipt", caller.Receipt), checkPlace(caller.Place))
	if err == nil && caller.Preferences != nil {
		err = caller.Preferences.Validate()
	}
	return err
}

func checkPlace(place memory.Place) error {
	if len(place.Marks) > maxMarks {
		return memory.Errorf(memory.TooLarge, "the place has %d marks; give at most %d", len(place.Marks), maxMarks)
	}
	err := checkSize("the project's name", place.Name, memory.MaxName)
	for _, mark := range place.Marks {
		err = cmp.Or(err, checkSize("the project's path or remote", string(mark), memory.MaxField))
	}
	return err
}

// enter puts the gate in a transaction. Roles are read in it, so a change of them holds at once on every server.
func (g *gate) enter(tx *store.Tx) (err error) {
	g.tx = tx
	if err := g.requireUndelivered(); err != nil || g.caller.Account == "" {
		return err
	}
	g.roles, err = tx.Roles(g.caller.Account)
	return err
}

// scopes returns the scopes that the caller works in: global, then its project.
func (g *gate) scopes() []memory.Scope {
	if g.project.ID == "" {
		return []memory.Scope{memory.Global}
	}
	return []memory.Scope{memory.Global, g.project.ID}
}

// here selects what the caller may read in the scopes that it works in.
func (g *gate) here() store.Filter {
	return store.Filter{Account: g.caller.Account, Scopes: g.scopes()}
}

// reach selects all that the caller may read. A person may look into any of their projects; a model may not.
func (g *gate) reach() (store.Filter, error) {
	if g.caller.Writer.IsModel() {
		return g.here(), nil
	}
	filter := store.Filter{Account: g.caller.Account}
	if g.caller.Account == "" {
		return filter, nil
	}
	// The account alone selects the same. Naming the scopes keeps the database out of everyone else's.
	counts, err := g.tx.Counts(filter)
	filter.Scopes = slices.AppendSeq([]memory.Scope{memory.Global}, maps.Keys(g.roles))
	for _, count := range counts {
		filter.Scopes = append(filter.Scopes, count.Scope)
	}
	slices.Sort(filter.Scopes)
	filter.Scopes = slices.Compact(filter.Scopes)
	return filter, err
}

// private reports whether m is for its author alone.
func private(m *memory.Memory) bool { return m.IsTurn() || m.Scope == memory.Global }

// exempt reports whether the gate works for the store as a whole, and not for its caller.
func (g *gate) exempt() bool { return g.unchecked || g.caller.Writer == memory.WriterUpkeep }

func (g *gate) mayRead(m *memory.Memory) bool {
	switch {
	case g.exempt():
		return true
	case g.caller.Writer.IsModel() && m.Scope != memory.Global && m.Scope != g.project.ID:
		return false
	case private(m):
		return m.Author == g.caller.Account
	}
	return g.hasRole(m.Scope, memory.RoleReader)
}

func (g *gate) mayWrite(m *memory.Memory) error {
	if !g.mayRead(m) {
		return memory.Errorf(memory.Forbidden, "%s is outside this project; change it from there", m.ID)
	}
	if private(m) {
		return nil
	}
	return g.requireRole(m.Scope, memory.RoleWriter, "change its notes")
}

// mayTake is mayWrite for what takes m from its project for good.
func (g *gate) mayTake(m *memory.Memory, what string) error {
	if err := g.mayWrite(m); err != nil || private(m) || m.Author == g.caller.Account {
		return err
	}
	return g.requireRole(m.Scope, memory.RoleAdmin, what)
}

func (g *gate) mayMove(m *memory.Memory, to memory.Scope) error {
	err := g.mayTake(m, "move a teammate's note")
	if err == nil && to == memory.Global && m.Author != g.caller.Account {
		return memory.Errorf(memory.Forbidden, "%s is a teammate's, and global notes are private; remember it in your own words instead", m.ID)
	}
	return err
}

func (g *gate) hasRole(project memory.Scope, role memory.Role) bool {
	return g.caller.Account == "" || g.exempt() || g.roles[project].Covers(role)
}

func (g *gate) requireRole(project memory.Scope, role memory.Role, what string) error {
	if g.hasRole(project, role) {
		return nil
	}
	return memory.Errorf(memory.Forbidden, "you are a %s of project %s, and it takes its %s role to %s; ask an admin from `bowhead member list`",
		cmp.Or(g.roles[project], "stranger"), project, role, what)
}

// requirePerson keeps a model from what only a person may do.
func (g *gate) requirePerson(what string) error {
	if g.caller.Writer.IsModel() {
		return memory.Errorf(memory.Forbidden, "only a person can %s; ask the user to do it with the bowhead command", what)
	}
	return nil
}

func (g *gate) isOperator() (bool, error) {
	if g.caller.Account == "" {
		return true, nil
	}
	found, err := g.tx.Accounts(g.caller.Account)
	return len(found) == 1 && found[0].Operator, err
}

// requireOperator guards what concerns the whole store, or the machine that serves it.
func (g *gate) requireOperator(what string) error {
	operator, err := g.isOperator()
	if err = cmp.Or(g.requirePerson(what), err); err == nil && !operator {
		return memory.Errorf(memory.Forbidden, "only an operator of this server can %s; ask one", what)
	}
	return err
}
