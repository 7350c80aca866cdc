package team

import (
	"cmp"
	"context"
	"strings"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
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

func accountNamed(tx *gate.Tx, typed string) (memory.Account, error) {
	name, err := accountName(typed)
	if err != nil {
		return memory.Account{}, err
	}
	found, err := tx.Accounts(name)
	if len(found) == 0 {
		return memory.Account{}, cmp.Or(err, memory.Errorf(memory.NotFound, "there is no user %s; an operator can add one with `bowhead user add`", name))
	}
	return found[0], err
}

// Whoami returns the caller's account. Whoever has the store itself is an operator with no name.
func (room *Room) Whoami(ctx context.Context, caller gate.Caller, _ gate.None) (memory.Account, error) {
	return gate.Read(ctx, room.gate, caller, func(tx *gate.Tx) (memory.Account, error) {
		if tx.Caller().Account == "" {
			return memory.Account{Operator: true}, nil
		}
		return accountNamed(tx, tx.Caller().Account)
	})
}

// Accounts lists users.
type Accounts struct {
	Accounts []memory.Account `json:"users"`
}

// Accounts lists the server's users by name, for an operator.
func (room *Room) Accounts(ctx context.Context, caller gate.Caller, _ gate.None) (Accounts, error) {
	return gate.Read(ctx, room.gate, caller, func(tx *gate.Tx) (result Accounts, err error) {
		if err = tx.RequireOperator("list users"); err == nil {
			result.Accounts, err = tx.Accounts()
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
func (room *Room) AddAccount(ctx context.Context, caller gate.Caller, req AddAccountRequest) (IssuedToken, error) {
	return gate.Write(ctx, room.gate, caller, func(tx *gate.Tx) (IssuedToken, error) {
		if err := tx.RequireOperator("add a user"); err != nil {
			return IssuedToken{}, err
		}
		name, err := accountName(req.Name)
		if err != nil {
			return IssuedToken{}, err
		}
		if taken, err := tx.Accounts(name); len(taken) > 0 || err != nil {
			return IssuedToken{}, cmp.Or(err, memory.Errorf(memory.Invalid,
				"the user %s exists; choose another name, or give them a token with `bowhead token create --user %[1]s`", name))
		}
		account := memory.Account{Name: name, Operator: req.Operator, CreatedAt: tx.Now()}
		if err := tx.SaveAccount(account); err != nil {
			return IssuedToken{}, err
		}
		return issueToken(tx, name, "", req.Days)
	})
}

// SetAccountRequest changes a user. A nil field stays as it is.
type SetAccountRequest struct {
	Name     string `json:"name"`
	Operator *bool  `json:"operator,omitempty"`
	Disabled *bool  `json:"disabled,omitempty"`
}

// SetAccount changes a user. None is ever removed, so a name in a note or in the log always means one person.
func (room *Room) SetAccount(ctx context.Context, caller gate.Caller, req SetAccountRequest) (memory.Account, error) {
	return gate.Write(ctx, room.gate, caller, func(tx *gate.Tx) (memory.Account, error) {
		if err := tx.RequireOperator("change a user"); err != nil {
			return memory.Account{}, err
		}
		account, err := accountNamed(tx, req.Name)
		if err != nil {
			return account, err
		}
		account.Operator, account.Disabled = *cmp.Or(req.Operator, &account.Operator), *cmp.Or(req.Disabled, &account.Disabled)
		if account.Name == tx.Caller().Account && (!account.Operator || account.Disabled) {
			return account, memory.Errorf(memory.Invalid, "that would lock you out; ask another operator to do it")
		}
		return account, tx.SaveAccount(account)
	})
}
