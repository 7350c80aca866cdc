package web

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"net/http"
	"time"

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

// named says what the logs and the metrics call the requests that reach next.
func named(operation string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if v := visitOf(r.Context()); v != nil {
			v.operation = operation
		}
		next.ServeHTTP(w, r)
	})
}

type statusWriter struct {
	http.ResponseWriter
	status int
}

func (w *statusWriter) WriteHeader(status int) {
	w.status = status
	w.ResponseWriter.WriteHeader(status)
}

// Unwrap is for http.ResponseController.
func (w *statusWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// observed gives each request its visit and its deadline, and then counts and logs it.
func (s *Server) observed(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		v := &visit{id: rand.Text()[:12], operation: "other"}
		ctx, cancel := context.WithTimeout(context.WithValue(r.Context(), visitKey{}, v), requestTimeout)
		defer cancel()
		w.Header().Set("Request-Id", v.id)
		sent, start := &statusWriter{ResponseWriter: w}, time.Now()
		s.inFlight.Add(1)
		defer func() {
			s.inFlight.Add(-1)
			status, took := cmp.Or(sent.status, http.StatusOK), time.Since(start)
			s.metrics.GetOrCreateCounter(fmt.Sprintf(`bowhead_requests_total{operation=%q,status="%d"}`, v.operation, status)).Inc()
			s.metrics.GetOrCreatePrometheusHistogram(fmt.Sprintf(`bowhead_request_seconds{operation=%q}`, v.operation)).Update(took.Seconds())
			s.log(r, v, status, took)
		}()
		next.ServeHTTP(sent, r.WithContext(ctx))
	})
}

// log writes nothing that a client chose: no path, query or body, and no refusal's message, which may quote them.
func (s *Server) log(r *http.Request, v *visit, status int, took time.Duration) {
	level := slog.LevelInfo
	attrs := []slog.Attr{
		slog.String("id", v.id), slog.String("operation", v.operation), slog.Int("status", status),
		slog.Float64("ms", float64(took.Microseconds())/1000), slog.String("peer", r.RemoteAddr),
	}
	if v.token.ID != "" {
		attrs = append(attrs, slog.String("user", v.token.Account), slog.String("token", v.token.ID))
	}
	switch {
	case v.failure != nil:
		code := codeOf(v.failure)
		attrs = append(attrs, slog.String("code", string(code)))
		// A client that has left is no fault of the server.
		if statuses()[code] >= http.StatusInternalServerError && r.Context().Err() == nil {
			level, attrs = slog.LevelError, append(attrs, slog.String("error", v.failure.Error()))
		}
	case v.operation == probeOperation, v.operation == "Pulse":
		level = slog.LevelDebug
	}
	s.Log.LogAttrs(r.Context(), level, "request", attrs...)
}
