package team

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"slices"
	"strings"
	"time"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/store"
)

const (
	defaultTokenDays = 90
	maxTokenDays     = 3650
	// maxTokens bounds the live tokens of one user, since each has a rate limit of its own.
	maxTokens = 50
)

// tokenHash needs no salt and no stretching: a secret is 256 random bits.
func tokenHash(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}

// Authenticate returns the token with this secret, whose Account is then the Caller's.
// It asks the store every time, so a revocation holds at once on every server.
func (room *Room) Authenticate(ctx context.Context, secret string) (token memory.Token, err error) {
	refuse := func(why string) error {
		return memory.Errorf(memory.Unauthorized, "%s; get a new token from an operator, then run `bowhead login`", why)
	}
	err = room.gate.Inspect(ctx, func(tx gate.Reader) error {
		tokens, err := tx.Tokens(store.TokenFilter{Hash: tokenHash(secret)})
		if len(tokens) == 0 {
			return cmp.Or(err, refuse("this server does not know the token"))
		}
		found := tokens[0]
		accounts, err := tx.Accounts(found.Account)
		switch {
		case err != nil:
			return err
		case len(accounts) == 0 || accounts[0].Disabled:
			return memory.Errorf(memory.Unauthorized, "the user %s is disabled; ask an operator", found.Account)
		case !found.RevokedAt.IsZero():
			return refuse("the token was revoked")
		case !found.LiveAt(room.gate.Now()):
			return refuse("the token expired on " + found.ExpiresAt.Format(time.DateOnly))
		}
		token = found
		return nil
	})
	return token, err
}

// IssueTokenRequest asks for a new token.
type IssueTokenRequest struct {
	// Account defaults to the caller's. Only an operator may name another.
	Account string `json:"user,omitempty"`
	Label   string `json:"label,omitempty"`
	// Days is how long it lasts; 0 is the default.
	Days int `json:"days,omitempty"`
}

// IssuedToken is a new token with its secret, which cannot be shown again.
type IssuedToken struct {
	memory.Token
	Secret string `json:"secret"`
}

// IssueToken creates a token.
func (room *Room) IssueToken(ctx context.Context, caller gate.Caller, req IssueTokenRequest) (IssuedToken, error) {
	return gate.Write(ctx, room.gate, caller, func(tx *gate.Tx) (IssuedToken, error) {
		if req.Account == "" && tx.Caller().Account == "" {
			return IssuedToken{}, memory.Errorf(memory.Invalid, "you are not logged in; name the token's user with --user")
		}
		owner, err := tokenOwner(tx, req.Account)
		if err != nil {
			return IssuedToken{}, err
		}
		return issueToken(tx, owner, req.Label, req.Days)
	})
}

// tokenOwner returns whose tokens the caller asks about, if it may.
func tokenOwner(tx *gate.Tx, named string) (string, error) {
	if named == "" || strings.EqualFold(strings.TrimSpace(named), tx.Caller().Account) {
		return tx.Caller().Account, tx.RequirePerson("manage tokens")
	}
	if err := tx.RequireOperator("manage another user's tokens"); err != nil {
		return "", err
	}
	account, err := accountNamed(tx, named)
	return account.Name, err
}

func issueToken(tx *gate.Tx, account, label string, days int) (IssuedToken, error) {
	if days < 0 || days > maxTokenDays {
		return IssuedToken{}, memory.Errorf(memory.Invalid, "a token cannot last %d days; give 1 to %d", days, maxTokenDays)
	}
	if err := memory.CheckID("the label", label); err != nil {
		return IssuedToken{}, err
	}
	held, err := tx.Tokens(store.TokenFilter{Account: account})
	if err != nil {
		return IssuedToken{}, err
	}
	if len(slices.DeleteFunc(held, func(t memory.Token) bool { return !t.LiveAt(tx.Now()) })) >= maxTokens {
		return IssuedToken{}, memory.Errorf(memory.TooLarge, "%s has %d tokens; revoke one with `bowhead token revoke` first", account, maxTokens)
	}
	issued := IssuedToken{
		Token: memory.Token{
			ID: memory.NewID(tx.Now()), Account: account, Label: strings.TrimSpace(label),
			CreatedAt: tx.Now(), ExpiresAt: tx.Now().AddDate(0, 0, cmp.Or(days, defaultTokenDays)),
		},
		Secret: memory.TokenPrefix + rand.Text() + rand.Text(),
	}
	err = tx.AddToken(&issued.Token, tokenHash(issued.Secret))
	return issued, err
}

// TokensRequest says whose tokens to list.
type TokensRequest struct {
	// Account defaults to the caller's, or to everyone for whoever has the store itself.
	Account string `json:"user,omitempty"`
}

// Tokens lists tokens, without their secrets.
type Tokens struct {
	Tokens []memory.Token `json:"tokens"`
}

// Tokens lists a user's tokens, oldest first.
func (room *Room) Tokens(ctx context.Context, caller gate.Caller, req TokensRequest) (Tokens, error) {
	return gate.Read(ctx, room.gate, caller, func(tx *gate.Tx) (result Tokens, err error) {
		owner, err := tokenOwner(tx, req.Account)
		if err == nil {
			result.Tokens, err = tx.Tokens(store.TokenFilter{Account: owner})
		}
		return result, err
	})
}

// RevokeToken ends one of the caller's tokens, or anyone's for an operator. It takes the whole id.
func (room *Room) RevokeToken(ctx context.Context, caller gate.Caller, req gate.IDRequest) (memory.Token, error) {
	return gate.Write(ctx, room.gate, caller, func(tx *gate.Tx) (memory.Token, error) {
		if err := tx.RequirePerson("manage tokens"); err != nil {
			return memory.Token{}, err
		}
		if err := memory.CheckID("the id", req.ID); err != nil {
			return memory.Token{}, err
		}
		operator, err := tx.IsOperator()
		if err != nil {
			return memory.Token{}, err
		}
		if strings.HasPrefix(req.ID, memory.TokenPrefix) {
			return memory.Token{}, memory.Errorf(memory.Invalid, "that is a token's secret; give its id from `bowhead token list`")
		}
		filter := store.TokenFilter{ID: req.ID}
		if !operator {
			filter.Account = tx.Caller().Account
		}
		found, err := tx.Tokens(filter)
		if req.ID == "" || len(found) == 0 {
			return memory.Token{}, cmp.Or(err, memory.Errorf(memory.NotFound, "no token has the id %q; see `bowhead token list`", req.ID))
		}
		token := found[0]
		if !token.RevokedAt.IsZero() {
			return token, nil
		}
		token.RevokedAt = tx.Now()
		return token, tx.RevokeToken(token)
	})
}
