package gate

import (
	"cmp"
	"maps"
	"slices"

	"bowhead/internal/memory"
	"bowhead/internal/store"
)

// checkClient checks the Caller of an account, since every field but the account's name comes from the client.
func checkClient(caller Caller) error {
	if caller.Account == "" {
		return nil
	}
	if caller.Writer == memory.WriterUpkeep {
		return memory.Errorf(memory.Forbidden, "only Bowhead itself writes as %s; call as user or agent", caller.Writer)
	}
	if err := memory.CheckID("the receipt", caller.Receipt); err != nil {
		return err
	}
	if err := memory.CheckPlace(caller.Place); err != nil || caller.Preferences == nil {
		return err
	}
	return caller.Preferences.Validate()
}

// enter ties tx to a transaction of the store. Roles are read in it, so a change of them holds at once on every server.
func (tx *Tx) enter(inner *store.Tx) (err error) {
	tx.rows, tx.store = inner, inner
	if err := tx.requireUndelivered(); err != nil || tx.caller.Account == "" {
		return err
	}
	tx.roles, err = inner.Roles(tx.caller.Account)
	return err
}

// Who may do what: a caller with no account has the database itself, and so needs no role. An account
// reads its own turns and global notes, and the notes of the projects that it is a member of.

// Scopes returns the scopes that the caller works in: global, then its project.
func (tx *Tx) Scopes() []memory.Scope {
	if tx.project.ID == "" {
		return []memory.Scope{memory.Global}
	}
	return []memory.Scope{memory.Global, tx.project.ID}
}

// Here selects what the caller may read in the scopes that it works in.
func (tx *Tx) Here() store.Filter {
	return store.Filter{Account: tx.caller.Account, Scopes: tx.Scopes()}
}

// Reach selects all that the caller may read. A person may look into any of their projects; a model may not.
func (tx *Tx) Reach() (store.Filter, error) {
	if tx.caller.Writer.IsModel() {
		return tx.Here(), nil
	}
	filter := store.Filter{Account: tx.caller.Account}
	if tx.caller.Account == "" {
		return filter, nil
	}
	// The account alone selects the same rows. Listing its scopes saves the database a scan of everyone else's.
	counts, err := tx.store.Counts(filter)
	filter.Scopes = slices.AppendSeq([]memory.Scope{memory.Global}, maps.Keys(tx.roles))
	for _, count := range counts {
		filter.Scopes = append(filter.Scopes, count.Scope)
	}
	slices.Sort(filter.Scopes)
	filter.Scopes = slices.Compact(filter.Scopes)
	return filter, err
}

// exempt reports whether tx works for the store as a whole, and not for its caller.
func (tx *Tx) exempt() bool { return tx.unchecked || tx.caller.Writer == memory.WriterUpkeep }

// MayRead reports whether the caller may see m.
func (tx *Tx) MayRead(m *memory.Memory) bool {
	switch {
	case tx.exempt():
		return true
	case tx.caller.Writer.IsModel() && m.Scope != memory.Global && m.Scope != tx.project.ID:
		return false
	case memory.Private(m):
		return m.Author == tx.caller.Account
	}
	return tx.HasRole(m.Scope, memory.RoleReader)
}

// MayWrite refuses a change to m that the caller may not make.
func (tx *Tx) MayWrite(m *memory.Memory) error {
	if !tx.MayRead(m) {
		return memory.Errorf(memory.Forbidden, "%s is outside this project; change it from there", m.ID)
	}
	if memory.Private(m) {
		return nil
	}
	return tx.RequireRole(m.Scope, memory.RoleWriter, "change its notes")
}

// MayTake is MayWrite for an act that removes m from its project for good. A teammate's note then takes an admin.
func (tx *Tx) MayTake(m *memory.Memory, what string) error {
	if err := tx.MayWrite(m); err != nil || memory.Private(m) || m.Author == tx.caller.Account {
		return err
	}
	return tx.RequireRole(m.Scope, memory.RoleAdmin, what)
}

// MayMove is MayTake for a move to another scope.
func (tx *Tx) MayMove(m *memory.Memory, to memory.Scope) error {
	err := tx.MayTake(m, "move a teammate's note")
	if err == nil && to == memory.Global && m.Author != tx.caller.Account {
		return memory.Errorf(memory.Forbidden, "%s is a teammate's, and global notes are private; remember it in your own words instead", m.ID)
	}
	return err
}

// Role returns the caller's role in a project. It is empty on a local store.
func (tx *Tx) Role(project memory.Scope) memory.Role { return tx.roles[project] }

// HasRole reports whether the caller has at least this role in a project.
func (tx *Tx) HasRole(project memory.Scope, role memory.Role) bool {
	return tx.caller.Account == "" || tx.exempt() || tx.roles[project].Covers(role)
}

// RequireRole is HasRole as an error. what ends the sentence "it takes that role to".
func (tx *Tx) RequireRole(project memory.Scope, role memory.Role, what string) error {
	if tx.HasRole(project, role) {
		return nil
	}
	// A stranger is not told the name.
	name, _ := tx.ProjectName(project)
	return memory.Errorf(memory.Forbidden, "you are a %s of project %s, and it takes its %s role to %s; ask an admin from `bowhead member list`",
		cmp.Or(tx.roles[project], "stranger"), cmp.Or(name, string(project)), role, what)
}

// RequirePerson keeps a model from what only a person may do.
func (tx *Tx) RequirePerson(what string) error {
	if tx.caller.Writer.IsModel() {
		return memory.Errorf(memory.Forbidden, "only a person can %s; ask the user to do it with the bowhead command", what)
	}
	return nil
}

// IsOperator reports whether the caller runs the server, or has the store itself.
func (tx *Tx) IsOperator() (bool, error) {
	if tx.caller.Account == "" {
		return true, nil
	}
	found, err := tx.store.Accounts(tx.caller.Account)
	return len(found) == 1 && found[0].Operator, err
}

// RequireOperator guards what concerns the whole store, or the machine that serves it.
func (tx *Tx) RequireOperator(what string) error {
	if err := tx.RequirePerson(what); err != nil {
		return err
	}
	operator, err := tx.IsOperator()
	if err == nil && !operator {
		return memory.Errorf(memory.Forbidden, "only an operator of this server can %s; ask one", what)
	}
	return err
}

// ActiveNotes is Here, narrowed to active notes.
func (tx *Tx) ActiveNotes() store.Filter {
	filter := tx.Here()
	filter.Levels, filter.Statuses = memory.NoteLevels(), []memory.Status{memory.StatusActive}
	return filter
}

func (tx *Tx) requireUnchecked() error {
	if !tx.unchecked {
		return memory.Errorf(memory.Forbidden, "this changes what every account has stored; ask an operator")
	}
	return nil
}
