package engine

import (
	"cmp"
	"context"
	"strings"

	"bowhead/internal/memory"
	"bowhead/internal/store"
)

const maxAccountName = 64

// accountName returns a user's name as it is stored. Names stand in prompts, so they are kept to one plain word.
func accountName(typed string) (string, error) {
	name := strings.ToLower(strings.TrimSpace(typed))
	const letters = "abcdefghijklmnopqrstuvwxyz0123456789"
	if name == "" || len(name) > maxAccountName || !strings.Contains(letters, name[:1]) || strings.Trim(name, letters+".-_@") != "" {
		return "", memory.Errorf(memory.Invalid,
			"%.80q is not a user's name; use up to %d of a-z, 0-9 and .-_@, starting with a letter or a digit", typed, maxAccountName)
	}
	return name, nil
}

func (g *gate) account(typed string) (memory.Account, error) {
	name, err := accountName(typed)
	if err != nil {
		return memory.Account{}, err
	}
	found, err := g.tx.Accounts(name)
	if len(found) == 0 {
		return memory.Account{}, cmp.Or(err, memory.Errorf(memory.NotFound, "there is no user %s; an operator can add one with `bowhead user add`", name))
	}
	return found[0], err
}

// Whoami returns the caller's account. Whoever has the store itself is an operator with no name.
func (e *Engine) Whoami(ctx context.Context, caller Caller, _ None) (memory.Account, error) {
	return read(ctx, e, caller, func(g *gate) (memory.Account, error) {
		if g.caller.Account == "" {
			return memory.Account{Operator: true}, nil
		}
		return g.account(g.caller.Account)
	})
}

// Accounts lists users.
type Accounts struct {
	Accounts []memory.Account `json:"users"`
}

// Accounts lists the server's users by name, for an operator.
func (e *Engine) Accounts(ctx context.Context, caller Caller, _ None) (Accounts, error) {
	return read(ctx, e, caller, func(g *gate) (result Accounts, err error) {
		if err = g.requireOperator("list users"); err == nil {
			result.Accounts, err = g.tx.Accounts()
		}
		return result, err
	})
}

// AddAccountRequest describes a new user.
type AddAccountRequest struct {
	Name     string `json:"name"`
	Operator bool   `json:"operator,omitempty"`
	// Days is how long the first token lasts; 0 is the default.
	Days int `json:"days,omitempty"`
}

// AddAccount creates a user and their first token.
func (e *Engine) AddAccount(ctx context.Context, caller Caller, req AddAccountRequest) (IssuedToken, error) {
	return write(ctx, e, caller, func(g *gate) (IssuedToken, error) {
		name, err := accountName(req.Name)
		if err = cmp.Or(g.requireOperator("add a user"), err); err != nil {
			return IssuedToken{}, err
		}
		if taken, err := g.tx.Accounts(name); len(taken) > 0 || err != nil {
			return IssuedToken{}, cmp.Or(err, memory.Errorf(memory.Invalid,
				"the user %s exists; choose another name, or give them a token with `bowhead token create --user %[1]s`", name))
		}
		account := memory.Account{Name: name, Operator: req.Operator, CreatedAt: g.now}
		if err := g.tx.SaveAccount(account, g.act(store.ActionSetAccount)); err != nil {
			return IssuedToken{}, err
		}
		return g.issueToken(name, "", req.Days)
	})
}

// SetAccountRequest changes a user. A nil field stays as it is.
type SetAccountRequest struct {
	Name     string `json:"name"`
	Operator *bool  `json:"operator,omitempty"`
	Disabled *bool  `json:"disabled,omitempty"`
}

// SetAccount changes a user. None is ever removed, so a name in a note or in the log always means one person.
func (e *Engine) SetAccount(ctx context.Context, caller Caller, req SetAccountRequest) (memory.Account, error) {
	return write(ctx, e, caller, func(g *gate) (memory.Account, error) {
		account, err := g.account(req.Name)
		if err = cmp.Or(g.requireOperator("change a user"), err); err != nil {
			return account, err
		}
		account.Operator, account.Disabled = *cmp.Or(req.Operator, &account.Operator), *cmp.Or(req.Disabled, &account.Disabled)
		if account.Name == g.caller.Account && (!account.Operator || account.Disabled) {
			return account, memory.Errorf(memory.Invalid, "that would lock you out; ask another operator to do it")
		}
		return account, g.tx.SaveAccount(account, g.act(store.ActionSetAccount))
	})
}
