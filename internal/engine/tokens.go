package engine

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"slices"
	"strings"
	"time"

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
func (e *Engine) Authenticate(ctx context.Context, secret string) (token memory.Token, err error) {
	refuse := func(why string) error {
		return memory.Errorf(memory.Unauthorized, "%s; get a new token from an operator, then run `bowhead login`", why)
	}
	err = e.store.Read(ctx, func(tx *store.Tx) error {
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
		case !found.LiveAt(e.now()):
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
func (e *Engine) IssueToken(ctx context.Context, caller Caller, req IssueTokenRequest) (IssuedToken, error) {
	return write(ctx, e, caller, func(g *gate) (IssuedToken, error) {
		if req.Account == "" && g.caller.Account == "" {
			return IssuedToken{}, memory.Errorf(memory.Invalid, "you are not logged in; name the token's user with --user")
		}
		owner, err := g.tokenOwner(req.Account)
		if err != nil {
			return IssuedToken{}, err
		}
		return g.issueToken(owner, req.Label, req.Days)
	})
}

// tokenOwner returns whose tokens the caller asks about, if it may.
func (g *gate) tokenOwner(named string) (string, error) {
	if named == "" || strings.EqualFold(strings.TrimSpace(named), g.caller.Account) {
		return g.caller.Account, g.requirePerson("manage tokens")
	}
	account, err := g.account(named)
	return account.Name, cmp.Or(g.requireOperator("manage another user's tokens"), err)
}

func (g *gate) issueToken(account, label string, days int) (IssuedToken, error) {
	if days < 0 || days > maxTokenDays {
		return IssuedToken{}, memory.Errorf(memory.Invalid, "a token cannot last %d days; give 1 to %d", days, maxTokenDays)
	}
	held, err := g.tx.Tokens(store.TokenFilter{Account: account})
	if err = cmp.Or(checkID("the label", label), err); err != nil {
		return IssuedToken{}, err
	}
	if len(slices.DeleteFunc(held, func(t memory.Token) bool { return !t.LiveAt(g.now) })) >= maxTokens {
		return IssuedToken{}, memory.Errorf(memory.TooLarge, "%s has %d tokens; revoke one with `bowhead token revoke` first", account, maxTokens)
	}
	issued := IssuedToken{
		Token: memory.Token{
			ID: memory.NewID(g.now), Account: account, Label: g.redact(strings.TrimSpace(label), nil),
			CreatedAt: g.now, ExpiresAt: g.now.AddDate(0, 0, cmp.Or(days, defaultTokenDays)),
		},
		Secret: memory.TokenPrefix + rand.Text() + rand.Text(),
	}
	return issued, g.tx.AddToken(issued.Token, tokenHash(issued.Secret), g.act(store.ActionIssueToken))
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
func (e *Engine) Tokens(ctx context.Context, caller Caller, req TokensRequest) (Tokens, error) {
	return read(ctx, e, caller, func(g *gate) (result Tokens, err error) {
		owner, err := g.tokenOwner(req.Account)
		if err == nil {
			result.Tokens, err = g.tx.Tokens(store.TokenFilter{Account: owner})
		}
		return result, err
	})
}

// RevokeToken ends one of the caller's tokens, or anyone's for an operator. It takes the whole id.
func (e *Engine) RevokeToken(ctx context.Context, caller Caller, req IDRequest) (memory.Token, error) {
	return write(ctx, e, caller, func(g *gate) (memory.Token, error) {
		operator, err := g.isOperator()
		if err = cmp.Or(g.requirePerson("manage tokens"), checkID("the id", req.ID), err); err != nil {
			return memory.Token{}, err
		}
		if strings.HasPrefix(req.ID, memory.TokenPrefix) {
			return memory.Token{}, memory.Errorf(memory.Invalid, "that is a token's secret; give its id from `bowhead token list`")
		}
		filter := store.TokenFilter{ID: req.ID}
		if !operator {
			filter.Account = g.caller.Account
		}
		found, err := g.tx.Tokens(filter)
		if req.ID == "" || len(found) == 0 {
			return memory.Token{}, cmp.Or(err, memory.Errorf(memory.NotFound, "no token has the id %q; see `bowhead token list`", req.ID))
		}
		token := found[0]
		if !token.RevokedAt.IsZero() {
			return token, nil
		}
		token.RevokedAt = g.now
		return token, g.tx.RevokeToken(token, g.act(store.ActionRevokeToken))
	})
}
