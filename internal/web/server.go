package web

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/tls"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"bowhead/internal/api"

	"github.com/VictoriaMetrics/metrics"
)

const (
	headerTimeout = 10 * time.Second
	// requestTimeout bounds reading a request, serving it and sending the answer.
	requestTimeout = 5 * time.Minute
	idleTimeout    = 2 * time.Minute
	// shutdownTimeout is how long requests under way may take to finish.
	shutdownTimeout = 20 * time.Second
	maxHeaderBytes  = 64 << 10
)

// Server is the handler on a network. Set its fields before Serve.
type Server struct {
	Config
	// Token is the owner's, who has the store itself. With none, only accounts are served.
	Token string
	// Exposed is true if the server listens beyond loopback.
	Exposed bool
	// URL, unless nil, is where clients reach the server, as through a proxy.
	URL *url.URL
	// Extra are further handlers by pattern, behind the same checks as the API, for the owner alone.
	Extra map[string]http.Handler
	// TLS is nil for plain HTTP.
	TLS *tls.Config
	// Rate is how many requests a second each account's token may make. 0 is no limit.
	Rate float64
	// Log defaults to none.
	Log *slog.Logger

	browserSecret string
	ticket        atomic.Pointer[ticket]
	limits        limits
	metrics       *metrics.Set
	inFlight      atomic.Int64
}

func (s *Server) handler() http.Handler {
	if s.Token != "" {
		s.browserSecret = rand.Text()
	}
	s.Log, s.metrics, s.limits.perSecond = cmp.Or(s.Log, slog.New(slog.DiscardHandler)), metrics.NewSet(), s.Rate
	open := NewHandler(s.Config)
	closed := func(next http.Handler) http.Handler { return s.ownOrigin(s.authenticated(next)) }

	mux := http.NewServeMux()
	// The page's files and the API's description hold nothing of the store.
	mux.Handle("/", named("Page", open))
	mux.Handle("GET /{$}", named("Page", s.signInByURL(open)))
	mux.Handle("GET "+api.Prefix+"/openapi.json", named("OpenAPI", open))
	mux.Handle("POST "+api.Prefix+"/sign-in", named("SignIn", s.ownOrigin(failing(s.signIn))))
	mux.Handle("POST "+api.Prefix+"/sign-out", named("SignOut", s.ownOrigin(failing(s.signOut))))
	mux.Handle("/api/", closed(open))
	mux.Handle("/mcp", closed(open))
	for pattern, handler := range s.Extra {
		mux.Handle(pattern, closed(forOwner(handler)))
	}

	// Probes and scrapers call each server by its own address, whatever the clients' URL is.
	outer := http.NewServeMux()
	outer.Handle("/", s.ownHost(mux))
	outer.Handle("GET /healthz", named(probeOperation, failing(healthy)))
	outer.Handle("GET /readyz", named(probeOperation, failing(s.ready)))
	outer.Handle("GET /metrics", named(probeOperation, closed(failing(s.serveMetrics))))
	return s.observed(secured(outer))
}

// Serve answers requests until ctx ends, and then lets those under way finish.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{
		Handler: s.handler(), TLSConfig: s.TLS,
		ReadHeaderTimeout: headerTimeout, ReadTimeout: requestTimeout, WriteTimeout: requestTimeout, IdleTimeout: idleTimeout,
		MaxHeaderBytes: maxHeaderBytes,
	}
	server.ErrorLog = slog.NewLogLogger(s.Log.Handler(), slog.LevelWarn)
	failed := make(chan error, 1)
	go func() {
		if s.TLS != nil {
			failed <- server.ServeTLS(listener, "", "")
		} else {
			failed <- server.Serve(listener)
		}
	}()
	s.Log.Info("listening", "address", listener.Addr().String())
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	s.Log.Info("stopping", "in_flight", s.inFlight.Load())
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTimeout)
	defer cancel()
	if server.Shutdown(grace) != nil {
		return server.Close()
	}
	return nil
}
