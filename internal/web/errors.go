package web

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"bowhead/internal/api"
	"bowhead/internal/engine"
	"bowhead/internal/memory"
)

const codeWrongMethod memory.Code = "wrong_method"

func statuses() map[memory.Code]int {
	return map[memory.Code]int{
		memory.Invalid:      http.StatusBadRequest,
		memory.Unauthorized: http.StatusUnauthorized,
		memory.Forbidden:    http.StatusForbidden,
		memory.Off:          http.StatusForbidden,
		memory.NotFound:     http.StatusNotFound,
		codeWrongMethod:     http.StatusMethodNotAllowed,
		memory.Ambiguous:    http.StatusConflict,
		memory.Changed:      http.StatusConflict,
		api.CodeDelivered:   http.StatusConflict,
		memory.TooLarge:     http.StatusRequestEntityTooLarge,
		api.CodeRateLimited: http.StatusTooManyRequests,
		memory.Damaged:      http.StatusInternalServerError,
		memory.Internal:     http.StatusInternalServerError,
		memory.Unavailable:  http.StatusServiceUnavailable,
	}
}

func codeOf(err error) memory.Code {
	code := memory.CodeOf(err)
	switch {
	case errors.Is(err, engine.ErrDelivered):
		return api.CodeDelivered
	case code == memory.Internal && (errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled)):
		return memory.Unavailable
	}
	return code
}

// writeError answers with err. Only the store's owner is told the cause of a fault of the server,
// which may name its files and hosts.
func writeError(w http.ResponseWriter, r *http.Request, err error) {
	var body api.Failure
	body.Error.Code, body.Error.Message = codeOf(err), err.Error()
	status := statuses()[body.Error.Code]
	if v := visitOf(r.Context()); v != nil {
		v.failure = err
		if !v.owner && status >= http.StatusInternalServerError {
			body.Error.Message = fmt.Sprintf("the server could not do this; try again later, or ask its operator to look up request %s", v.id)
		}
	}
	if status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", `Bearer realm="bowhead"`)
	}
	_ = writeJSON(w, status, body)
}

// writeJSON fails only if nothing was sent. A client that has left is nobody's fault.
func writeJSON(w http.ResponseWriter, status int, value any) error {
	body, err := json.Marshal(value)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(append(body, '\n'))
	return nil
}

// failing makes a handler of a function that leaves its failure unanswered.
func failing(serve func(http.ResponseWriter, *http.Request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if err := serve(w, r); err != nil {
			writeError(w, r, err)
		}
	}
}
