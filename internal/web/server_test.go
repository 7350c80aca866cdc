package web

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"bowhead/internal/api"
	"bowhead/internal/engine"
)

const listing = "GET " + api.Prefix + "/memories"

func cookieOf(t *testing.T, a answer) *http.Cookie {
	t.Helper()
	cookie, err := http.ParseSetCookie(a.header.Get("Set-Cookie"))
	must(t, err)
	return cookie
}

func TestThePrintedURLSignsABrowserIn(t *testing.T) {
	k := newKit(t)
	signedIn := k.send("GET /?lang=zh&token="+ownerToken, "").is(303)
	cookie := cookieOf(t, signedIn)
	if to := signedIn.header.Get("Location"); to != "./?lang=zh" {
		t.Errorf("it leads to %q", to)
	}
	if !cookie.HttpOnly || cookie.SameSite != http.SameSiteStrictMode || cookie.Value == ownerToken {
		t.Errorf("the cookie is %v", cookie)
	}
	k.send(listing, "", "Cookie", cookie.Name+"="+cookie.Value).is(200)
	if cookieOf(t, k.send("POST "+api.Prefix+"/sign-out", "").is(200)).MaxAge >= 0 {
		t.Error("signing out leaves the cookie")
	}
	ticket := k.server.Ticket()
	k.as(ticket, "GET /memories", "").is(401)
	cookieOf(t, k.send("GET /?token="+ticket, ""))
	for _, spent := range []string{ticket, "wrong", ""} {
		if got := k.send("GET /?token="+spent, "").header.Get("Set-Cookie"); got != "" {
			t.Errorf("%q was given %s", spent, got)
		}
	}
	if policy := k.send("GET /", "").is(200, "<html").header.Get("Content-Security-Policy"); !strings.Contains(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
		t.Errorf("the page's policy is %q", policy)
	}
}

func TestOtherSitesAndHostsAreRefused(t *testing.T) {
	k := newKit(t, func(s *Server) { s.URL = &url.URL{Scheme: "https", Host: "memory.example"} })
	for _, headers := range [][]string{
		{"Host", "rebound.example"}, {"Host", "localhost.example"}, {"Origin", "https://other.example"}, {"Origin", "null"},
		{"Origin", "http://127.0.0.1:1"}, {"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"},
	} {
		k.api("POST /memories", `{"content": "Planted."}`, headers...).is(403)
		k.api("GET /memories", "", headers...).is(403)
		k.send("POST /mcp", "{}", append(headers, "Authorization", "Bearer "+ownerToken)...).is(403)
		k.send("POST "+api.Prefix+"/sign-in", `{"token": "`+ownerToken+`"}`, headers...).is(403)
	}
	for _, headers := range [][]string{
		{"Host", "LOCALHOST:80"}, {"Host", "[::1]:80"}, {"Host", "memory.example"}, {"Origin", "https://memory.example"},
		{"Origin", k.base, "Sec-Fetch-Site", "same-origin"},
	} {
		k.api("GET /memories", "", headers...).is(200, `"total":0`)
	}
}

func TestAnAccountIsItsTokenAndNoMore(t *testing.T) {
	k := newKit(t, func(s *Server) { s.Extra = map[string]http.Handler{"/extra": http.NotFoundHandler()} })
	k.api("POST /memories", `{"content": "The owner's own."}`).is(200)
	k.api("PATCH /settings", `{"exclude": ["/clients/secret"]}`).is(200)
	ann := k.addUser("ann", true)
	k.as(ann.Secret, "GET /me", "", api.CallerHeader, `{"Account":"","account":"bob"}`).is(200, `"name":"ann"`)
	k.as(ann.Secret, "GET /memories?all_projects=true", "").is(200, `"total":0`)
	k.as(ann.Secret, "POST /memories", `{"content": "Not in the server's folder."}`).is(400, "no project")
	k.as(ann.Secret, "GET /status?dir="+url.QueryEscape(t.TempDir()), "").is(403)
	k.as(ann.Secret, "PATCH /settings", `{"recallLimit": 1}`).is(403)
	k.as(ann.Secret, "GET /settings", "").is(200, `"editable":false`).lacks("secret", "settings.toml")
	k.as(k.addUser("bob", false).Secret, "GET /status", "").is(200).lacks(filepath.Base(filepath.Dir(filepath.Dir(k.server.Settings.Path))))
	k.send("GET /extra", "", "Authorization", "Bearer "+ann.Secret).is(403)

	if k.send("GET /?token="+ann.Secret, "", "Sec-Fetch-Site", "cross-site").header.Get("Set-Cookie") != "" {
		t.Error("another site signed the browser in")
	}
	cookie := cookieOf(t, k.send("POST "+api.Prefix+"/sign-in", `{"token": " `+ann.Secret+`\n"}`).is(200, "ann"))
	k.send(listing, "", "Cookie", cookie.Name+"="+cookie.Value).is(200)
	k.api("DELETE /tokens/"+ann.ID, "").is(200)
	k.send(listing, "", "Cookie", cookie.Name+"="+cookie.Value).is(401, "revoked")
}

func TestWithNoOwnerTokenNobodyIsTheOwner(t *testing.T) {
	k := newKit(t, func(s *Server) { s.Token = "" })
	k.as("", "GET /memories", "").is(401)
	k.send("POST "+api.Prefix+"/sign-in", `{"token": "`+k.server.Ticket()+`"}`).is(401)
}

func TestEachTokenHasItsOwnRate(t *testing.T) {
	// The bucket holds one request, and takes a quarter of an hour to refill.
	k := newKit(t, func(s *Server) { s.Rate = 0.001 })
	ann, bob := k.addUser("ann", false).Secret, k.addUser("bob", false).Secret
	k.as(ann, "GET /me", "").is(200)
	if k.as(ann, "GET /me", "").is(429, "rate_limited").header.Get("Retry-After") == "" {
		t.Error("the refusal does not say when to come back")
	}
	k.as(bob, "GET /me", "").is(200)

	l, now := &limits{perSecond: 2}, time.Now()
	taken := func(at time.Time) (n int) {
		for l.take(httptest.NewRecorder(), "a", at) == nil {
			n++
		}
		return n
	}
	l.track("a", now)
	if burst, later := taken(now), taken(now.Add(3*time.Second)); burst != 9 || later != 6 {
		t.Errorf("%d more at once and %d after 3 s, want 9 and 6", burst, later)
	}
	if l.track("b", now.Add(time.Hour)); len(l.buckets) != 1 {
		t.Errorf("%d buckets are kept for one token in use", len(l.buckets))
	}
}

func TestLogsAndMetricsHoldNoTextAndNoSecret(t *testing.T) {
	k := newKit(t)
	ann, root := k.addUser("ann", false).Secret, k.addUser("root", true).Secret
	k.send("GET /?token="+ann, "")
	k.as(ann, "POST /memories?project=global", `{"content": "A heron."}`).is(200)
	k.as(ann, "POST /recall", `{"query": "heron"}`).is(200)
	k.as(ann, "GET /memories/heron?project=heron", "").is(404, "heron")
	k.send("HERON /heron", "")
	k.send("GET /metrics", "", "Authorization", "Bearer "+ann).is(403)
	k.send("GET /metrics", "", "Authorization", "Bearer "+root).is(200,
		`bowhead_requests_total{operation="Remember",status="200"} 1`, `bowhead_request_seconds_count{operation="Recall"} 1`,
		"bowhead_indexes 2\n", "go_goroutines").lacks("heron", `"ann"`)
	must(t, k.stop())
	answer{t: t, request: "the log", body: strings.ToLower(k.log.String())}.
		is(0, `"operation":"remember","status":200`, `"user":"ann"`, `"code":"not_found"`).lacks("heron", strings.ToLower(ann))
}

func TestAFaultIsExplainedToTheOwnerAndTheLogAlone(t *testing.T) {
	k := newKit(t, func(s *Server) {
		s.Engine = func(context.Context) (engine.Service, error) { return nil, errors.New("open /srv/private") }
	})
	k.send("GET /healthz", "", "Host", "pod.internal").is(200)
	k.send("GET /readyz", "").is(503).lacks("private")
	k.as("bwh_any", "GET /me", "").is(500, "operator").lacks("private")
	k.api("GET /me", "").is(500, "/srv/private")
	must(t, k.stop())
	if !strings.Contains(k.log.String(), "/srv/private") {
		t.Errorf("the log lacks the cause: %s", k.log)
	}
	newKit(t).send("GET /readyz", "").is(200)
}

func TestShutdownLetsARequestFinish(t *testing.T) {
	arrived, release := make(chan struct{}), make(chan struct{})
	k := newKit(t, func(s *Server) {
		s.Caller = func(context.Context, string) (engine.Caller, error) {
			close(arrived)
			<-release
			return engine.Caller{Place: place("home")}, nil
		}
	})
	go func() {
		defer close(release)
		<-arrived
		go k.stop() //nolint:errcheck // The kit's cleanup checks it.
		for {
			conn, err := net.Dial("tcp", strings.TrimPrefix(k.base, "http://"))
			if err != nil {
				return
			}
			conn.Close()
			time.Sleep(time.Millisecond)
		}
	}()
	k.api("POST /memories", `{"content": "Written while the server stops."}`).is(200)
}

func TestHTTPS(t *testing.T) {
	// httptest has a certificate for 127.0.0.1, and a client that trusts it.
	donor := httptest.NewTLSServer(nil)
	donor.Close()
	key, err := x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey)
	must(t, err)
	certFile, keyFile := filepath.Join(t.TempDir(), "cert"), filepath.Join(t.TempDir(), "key")
	must(t, os.WriteFile(certFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: donor.Certificate().Raw}), 0o600))
	if _, err := TLSConfig(certFile, keyFile); err == nil {
		t.Error("a missing key was accepted")
	}
	must(t, os.WriteFile(keyFile, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600))
	var config *tls.Config
	config, err = TLSConfig(certFile, keyFile)
	must(t, err)
	k := newKit(t, func(s *Server) { s.TLS = config })
	k.base, k.client.Transport = strings.Replace(k.base, "http:", "https:", 1), donor.Client().Transport
	if !cookieOf(t, k.send("GET /?token="+ownerToken, "").is(303)).Secure {
		t.Error("the cookie may travel in the clear")
	}
}
