package rpc

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"net/http"

	"bowhead/internal/engine"
	"bowhead/internal/memory"
	"bowhead/internal/web"
)

// A site is where the plugin sends the HTTP requests that DSH's routes receive. They do not go
// through the pipes, where an import or an export would have to fit one message and would hold up
// the turns behind it. Only the plugin learns the token.
type site struct {
	Port  int    `json:"port"`
	Token string `json:"token"`
}

// listen opens the site at its first call, so that a host whose page is never shown opens no port.
// The site closes with the connection, whose context this is.
func (s *Server) listen(ctx context.Context, _ engine.None) (any, error) {
	if s.site != nil {
		return s.site, nil
	}
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("listen on loopback for the Memory page: %w", err)
	}
	server := &web.Server{Token: rand.Text(), Extra: map[string]http.Handler{vaultPath: http.HandlerFunc(s.serveVault)}}
	server.Engine, server.Settings, server.Find = s.Engine, s.Settings, s.Find
	server.Caller = func(ctx context.Context, dir string) (engine.Caller, error) {
		return s.caller(ctx, session{Cwd: dir}, memory.WriterUser)
	}
	go func() { _ = server.Serve(ctx, listener) }() // If it fails, the plugin reports the refused connection.
	s.site = &site{Port: listener.Addr().(*net.TCPAddr).Port, Token: server.Token}
	return s.site, nil
}
