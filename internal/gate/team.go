package gate

import (
	"bowhead/internal/memory"
	"bowhead/internal/store"
)

// SaveAccount stores and logs a new or changed user. It takes an operator.
func (tx *Tx) SaveAccount(account memory.Account) error {
	if err := tx.RequireOperator("change a user"); err != nil {
		return err
	}
	return tx.store.SaveAccount(account, tx.act(store.ActionSetAccount))
}

// AddToken redacts, stores and logs a token, of the caller's own or by an operator.
func (tx *Tx) AddToken(token *memory.Token, hash []byte) error {
	if err := tx.MayManageTokens(token.Account); err != nil {
		return err
	}
	token.Label = tx.Redact(token.Label)
	return tx.store.AddToken(*token, hash, tx.act(store.ActionIssueToken))
}

// RevokeToken stores and logs the end of a token, of the caller's own or by an operator.
func (tx *Tx) RevokeToken(token memory.Token) error {
	if err := tx.MayManageTokens(token.Account); err != nil {
		return err
	}
	return tx.store.RevokeToken(token, tx.act(store.ActionRevokeToken))
}

// MayManageTokens refuses a model, and anyone but an operator who names another's account.
func (tx *Tx) MayManageTokens(account string) error {
	if account == tx.caller.Account {
		return tx.RequirePerson("manage tokens")
	}
	return tx.RequireOperator("manage another user's tokens")
}

// SetMember stores and logs a user's role in a project. It takes an admin, except that anyone may leave.
func (tx *Tx) SetMember(project memory.Scope, member memory.Member) error {
	if leaving := member.Role == "" && member.Account == tx.caller.Account; !leaving {
		if err := tx.RequireRole(project, memory.RoleAdmin, "change its members"); err != nil {
			return err
		}
	}
	return tx.store.SetMember(project, member, tx.act(store.ActionSetMember))
}

// SaveProject redacts, stores and logs a project's name and the caller's marks for it. It takes a member.
func (tx *Tx) SaveProject(p memory.Project) error {
	if err := tx.RequireRole(p.ID, memory.RoleReader, "use it"); err != nil {
		return err
	}
	return tx.store.SaveProject(tx.RedactProject(p), tx.act(store.ActionUpdateProject))
}

// SaveRedactedProject stores a project as one account knows it, less secrets. It takes an unchecked Tx.
func (tx *Tx) SaveRedactedProject(account string, p memory.Project) error {
	if err := tx.requireUnchecked(); err != nil {
		return err
	}
	// Marks are saved for the act's author.
	return tx.store.SaveProject(tx.RedactProject(p), store.Act{At: tx.now, Action: store.ActionUpdateProject, Writer: memory.WriterUpkeep, Author: account})
}

// DeleteProject removes an emptied project, and logs that. It takes the project's admin.
func (tx *Tx) DeleteProject(project memory.Scope) error {
	if err := tx.RequireRole(project, memory.RoleAdmin, "erase it"); err != nil {
		return err
	}
	return tx.store.DeleteProject(project, tx.act(store.ActionEraseProject))
}
