package web

import (
	"context"
	"crypto/rand"
	"net"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"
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
	// Extra are further handlers by pattern, behind the same checks as the API.
	Extra map[string]http.Handler

	browserSecret string
	ticket        atomic.Pointer[ticket]
}

func (s *Server) handler() http.Handler {
	if s.Token != "" {
		s.browserSecret = rand.Text()
	}
	open := NewHandler(s.Config)
	// The page's files and the API's description hold nothing of the store.
	mux := http.NewServeMux()
	mux.Handle("/", open)
	mux.Handle("GET /{$}", s.signInByURL(open))
	mux.Handle("GET "+Prefix+"/openapi.json", open)
	mux.Handle("POST "+Prefix+"/sign-in", s.ownOrigin(failing(s.signIn)))
	mux.Handle("POST "+Prefix+"/sign-out", s.ownOrigin(failing(s.signOut)))
	mux.Handle("/api/", s.ownOrigin(s.authenticated(open)))
	for pattern, handler := range s.Extra {
		mux.Handle(pattern, s.ownOrigin(s.authenticated(handler)))
	}
	guarded := secured(s.ownHost(mux))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		guarded.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), visitKey{}, &visit{id: rand.Text()[:12]})))
	})
}

// Serve answers requests until ctx ends, and then lets those under way finish.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{
		Handler:           s.handler(),
		ReadHeaderTimeout: headerTimeout, ReadTimeout: requestTimeout, WriteTimeout: requestTimeout, IdleTimeout: idleTimeout,
		MaxHeaderBytes: maxHeaderBytes,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTimeout)
	defer cancel()
	if server.Shutdown(grace) != nil {
		return server.Close()
	}
	return nil
}
