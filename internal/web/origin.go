package web

import (
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"bowhead/internal/memory"
)

// IsLoopback reports whether a host, with or without a port, can only be this machine.
func IsLoopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	address, err := netip.ParseAddr(name)
	return strings.EqualFold(name, "localhost") || err == nil && address.IsLoopback()
}

func (s *Server) isPublic(host string) bool {
	return s.URL != nil && strings.EqualFold(host, s.URL.Host)
}

// ownHost refuses a name that is not the server's, which a site could have pointed at this machine.
// A server that listens on a network and has no URL cannot know its names.
func (s *Server) ownHost(next http.Handler) http.Handler {
	return failing(func(w http.ResponseWriter, r *http.Request) error {
		if known := !s.Exposed || s.URL != nil; known && !IsLoopback(r.Host) && !s.isPublic(r.Host) {
			return memory.Errorf(memory.Forbidden, "this server does not answer to that host name; start it with --url set to the address that clients use")
		}
		next.ServeHTTP(w, r)
		return nil
	})
}

// fromAnotherSite counts another port of this host too, since cookies do not tell ports apart.
func fromAnotherSite(r *http.Request) bool {
	site := r.Header.Get("Sec-Fetch-Site")
	return site == "cross-site" || site == "same-site"
}

// ownOrigin refuses what another site makes a browser ask.
func (s *Server) ownOrigin(next http.Handler) http.Handler {
	return failing(func(w http.ResponseWriter, r *http.Request) error {
		foreign := fromAnotherSite(r)
		if header := r.Header.Get("Origin"); header != "" {
			origin, err := url.Parse(header)
			foreign = foreign || err != nil || !strings.EqualFold(origin.Host, r.Host) && !s.isPublic(origin.Host)
		}
		if foreign {
			return memory.Errorf(memory.Forbidden, "requests from other sites are refused; use Bowhead's own page, or call from outside a browser")
		}
		next.ServeHTTP(w, r)
		return nil
	})
}
