package web

import (
	"context"

	"bowhead/internal/memory"
)

// A visit is what a Server learns about one request while it is served.
type visit struct {
	id string
	// owner is true for the token of whoever started the server, who has the store itself.
	owner bool
	// token is that of an account, and otherwise zero.
	token     memory.Token
	operation string
	failure   error
}

type visitKey struct{}

// visitOf returns nil where the handler is mounted without a Server.
func visitOf(ctx context.Context) *visit {
	v, _ := ctx.Value(visitKey{}).(*visit)
	return v
}
