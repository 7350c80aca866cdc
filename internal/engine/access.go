package engine

import (
	"bowhead/internal/memory"
	"bowhead/internal/store"
)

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

// reach selects all that the caller may read. A person may look into any project; a model may not.
func (g *gate) reach() (store.Filter, error) {
	if g.caller.Writer.IsModel() {
		return g.here(), nil
	}
	return store.Filter{Account: g.caller.Account}, nil
}

func (g *gate) mayRead(m *memory.Memory) bool {
	if g.caller.Writer == memory.WriterUpkeep {
		return true
	}
	if reader := store.ShelfOf(m).Reader; reader != "" && reader != g.caller.Account {
		return false
	}
	return !g.caller.Writer.IsModel() || m.Scope == memory.Global || m.Scope == g.project.ID
}

func (g *gate) mayWrite(m *memory.Memory) error {
	if !g.mayRead(m) {
		return memory.Errorf(memory.Forbidden, "%s is outside this project; change it from there", m.ID)
	}
	return nil
}

// requirePerson keeps a model from what only a person may do.
func (g *gate) requirePerson(what string) error {
	if g.caller.Writer.IsModel() {
		return memory.Errorf(memory.Forbidden, "only a person can %s; ask the user to do it with the bowhead command", what)
	}
	return nil
}
