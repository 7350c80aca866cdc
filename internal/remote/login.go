package remote

import (
	"encoding/json"
	"errors"
	"io/fs"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"bowhead/internal/memory"
	"bowhead/internal/queue"
)

// Login says which server a home uses, and as whom. The zero Login means the home's own store.
type Login struct {
	URL   string `json:"url"`
	User  string `json:"user"`
	Token string `json:"token"`
	// WaitMs is how long an agent waits for a silent server; 0 is DefaultWait.
	WaitMs int64 `json:"wait_ms,omitempty"`
}

func loginPath(home string) string { return filepath.Join(home, "login.json") }

// ReadLogin returns a home's login. One that cannot be read is an error, since falling back
// to the local store would put a team's notes where nobody looks for them.
func ReadLogin(home string) (login Login, err error) {
	data, err := os.ReadFile(loginPath(home))
	if errors.Is(err, fs.ErrNotExist) || err != nil && !isFolder(home) {
		return login, nil
	}
	if err != nil || json.Unmarshal(data, &login) != nil || login.URL == "" || login.Token == "" {
		return Login{}, memory.Errorf(memory.Unavailable, "%s cannot be read; run `bowhead login` again, or `bowhead logout`", loginPath(home))
	}
	return login, nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Save makes l the login of a home.
func (l Login) Save(home string) error { return queue.WritePrivate(loginPath(home), l) }

// Logout forgets a home's login. Its queue stays for the next login of that user to that server.
func Logout(home string) error {
	if err := os.Remove(loginPath(home)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// ParseURL returns a server's address in the one spelling under which its queue is kept.
func ParseURL(typed string, allowHTTP bool) (string, error) {
	if typed = strings.TrimSpace(typed); !strings.Contains(typed, "://") {
		typed = "https://" + typed
	}
	u, err := url.Parse(typed)
	if err != nil || u.Hostname() == "" || u.Scheme != "https" && u.Scheme != "http" || u.User != nil || u.RawQuery != "" {
		// What was typed may hold a token or a password.
		return "", memory.Errorf(memory.Invalid, "that is not a server's address; write it like https://memory.example.com, with no token in it")
	}
	u.Host, u.Fragment = strings.ToLower(u.Host), ""
	if onThisMachine := u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback(); u.Scheme == "http" && !onThisMachine && !allowHTTP {
		return "", memory.Errorf(memory.Invalid,
			"over http your token and your notes would cross the network in the clear; use https, or --allow-http on a network that you trust")
	}
	return strings.TrimRight(u.String(), "/"), nil
}
