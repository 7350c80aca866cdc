package web

import (
	"crypto/rand"
	"crypto/subtle"
	"net"
	"net/http"
	"strings"
	"time"

	"bowhead/internal/api"
	"bowhead/internal/memory"
)

const (
	// ticketLifetime is how long a browser has to start.
	ticketLifetime = 2 * time.Minute
	cookieLifetime = 30 * 24 * time.Hour
)

// A ticket signs the owner in once. It may be seen in a list of processes, which the token may not.
type ticket struct {
	secret  string
	expires time.Time
}

// Ticket returns a secret that stands for the owner's token in one sign-in URL, once and briefly.
func (s *Server) Ticket() string {
	t := &ticket{secret: rand.Text(), expires: time.Now().Add(ticketLifetime)}
	s.ticket.Store(t)
	return t.secret
}

func sameSecret(given, want string) bool {
	return want != "" && subtle.ConstantTimeCompare([]byte(given), []byte(want)) == 1
}

// cookieName holds the port, since browsers share cookies between the servers of one host.
func cookieName(r *http.Request) string {
	if _, port, err := net.SplitHostPort(r.Host); err == nil {
		return "bowhead-" + port
	}
	return "bowhead"
}

func secretOf(r *http.Request) string {
	if scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(secret)
	}
	if cookie, err := r.Cookie(cookieName(r)); err == nil {
		return cookie.Value
	}
	return ""
}

// identify notes in the request's visit whose secret this is.
func (s *Server) identify(w http.ResponseWriter, r *http.Request, secret string) error {
	v := visitOf(r.Context())
	switch {
	case secret == "":
		return memory.Errorf(memory.Unauthorized, "this needs a token; open the URL that `bowhead serve` printed, or send \"Authorization: Bearer TOKEN\"")
	case sameSecret(secret, s.Token), sameSecret(secret, s.browserSecret):
		v.owner = true
		return nil
	case !strings.HasPrefix(secret, memory.TokenPrefix):
		return memory.Errorf(memory.Unauthorized,
			"the token is not this server's; use the one that `bowhead serve` printed when it last started, or a user's, which begins with %s", memory.TokenPrefix)
	}
	if err := s.limits.take(w, secret, time.Now()); err != nil {
		return err
	}
	e, err := s.store(r.Context())
	if err != nil {
		return err
	}
	v.token, err = e.Authenticate(r.Context(), secret)
	if err == nil {
		s.limits.track(secret, time.Now())
	}
	return err
}

// authenticated lets only the holder of a token through.
func (s *Server) authenticated(next http.Handler) http.Handler {
	return failing(func(w http.ResponseWriter, r *http.Request) error {
		if err := s.identify(w, r, secretOf(r)); err != nil {
			return err
		}
		next.ServeHTTP(w, r)
		return nil
	})
}

// forOwner guards a handler that knows nothing of accounts.
func forOwner(next http.Handler) http.Handler {
	return failing(func(w http.ResponseWriter, r *http.Request) error {
		if !visitOf(r.Context()).owner {
			return memory.Errorf(memory.Forbidden, "this route is for the store's owner; use the routes under %s", api.Prefix)
		}
		next.ServeHTTP(w, r)
		return nil
	})
}

func (s *Server) setCookie(w http.ResponseWriter, r *http.Request, secret string, lifetime time.Duration) {
	http.SetCookie(w, &http.Cookie{ //nolint:gosec // Plain HTTP on loopback cannot have a Secure cookie.
		Name: cookieName(r), Value: secret, Path: "/", MaxAge: int(lifetime.Seconds()),
		HttpOnly: true, SameSite: http.SameSiteStrictMode, Secure: r.TLS != nil || s.URL != nil && s.URL.Scheme == "https",
	})
}

// admit gives a browser its cookie. An account's holds its token, so that every server accepts it
// and revoking the token ends it. The owner's ends with this process.
func (s *Server) admit(w http.ResponseWriter, r *http.Request, secret string) error {
	if t := s.ticket.Load(); t != nil && sameSecret(secret, t.secret) && time.Now().Before(t.expires) && s.ticket.CompareAndSwap(t, nil) {
		secret = s.Token
	}
	if err := s.identify(w, r, secret); err != nil {
		return err
	}
	if visitOf(r.Context()).owner {
		secret = s.browserSecret
	} else if fromAnotherSite(r) {
		// The visitor would go on to write their notes into a stranger's account.
		return memory.Errorf(memory.Forbidden, "another site cannot sign you in; paste the token into the page")
	}
	s.setCookie(w, r, secret, cookieLifetime)
	return nil
}

// signInByURL takes the token out of the address at once. With a wrong one, the page says what to do.
func (s *Server) signInByURL(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		query := r.URL.Query()
		if !query.Has("token") {
			next.ServeHTTP(w, r)
			return
		}
		visitOf(r.Context()).failure = s.admit(w, r, query.Get("token"))
		query.Del("token")
		// Relative, so that it holds behind a proxy's prefix.
		w.Header().Set("Location", strings.TrimSuffix("./?"+query.Encode(), "?"))
		w.WriteHeader(http.StatusSeeOther)
	})
}

func (s *Server) signIn(w http.ResponseWriter, r *http.Request) error {
	var req struct {
		Token string `json:"token"`
	}
	if err := decodeBody(r, memory.MaxField, &req); err != nil {
		return err
	}
	if err := s.admit(w, r, strings.TrimSpace(req.Token)); err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, object{"account": visitOf(r.Context()).token.Account})
}

func (s *Server) signOut(w http.ResponseWriter, r *http.Request) error {
	s.setCookie(w, r, "", -time.Second)
	return writeJSON(w, http.StatusOK, object{})
}
