package rpc

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"
)

// visitor makes HTTP requests as the plugin does.
type visitor struct {
	t *testing.T
	site
}

func (c *client) visit() visitor {
	v := visitor{t: c.t}
	if err := json.Unmarshal(c.expect("listen", `{}`, `"token"`).Result, &v.site); err != nil {
		c.t.Fatal(err)
	}
	return v
}

// expect returns the submatches of a pattern that the body of the answer must match.
func (v visitor) expect(method, path, body string, status int, pattern string) []string {
	v.t.Helper()
	req, err := http.NewRequestWithContext(v.t.Context(), method, fmt.Sprintf("http://127.0.0.1:%d%s", v.Port, path), strings.NewReader(body))
	if err != nil {
		v.t.Fatal(err)
	}
	req.Header.Set("Authorization", "Bearer "+v.Token)
	res, err := http.DefaultClient.Do(req)
	if err != nil {
		v.t.Fatal(err)
	}
	defer res.Body.Close()
	answer, _ := io.ReadAll(res.Body)
	found := regexp.MustCompile(pattern).FindStringSubmatch(strings.TrimSpace(string(answer)))
	if res.StatusCode != status || found == nil {
		v.t.Fatalf("%s %s %.80s: want %d %s, got %d %.400s", method, path, body, status, pattern, res.StatusCode, answer)
	}
	return found
}

func TestVaultsRouteKeepsItsShapes(t *testing.T) {
	c := connect(t, `{"protocol": 1}`)
	v := c.visit()
	v.expect("GET", vaultPath, "", 200, `^\{"entries":\[\]\}$`)
	c.expect("tool", `{"name": "memory_remember", "arguments": {"content": "Builds use ninja."}}`, `"merged":false`)
	id := v.expect("POST", vaultPath, `{"action": "add", "content": " 用 pnpm ", "tags": ["工具"]}`, 200, `^\{"added":true,"count":2,"id":"([^"]+)"\}$`)[1]

	const times = `"createdAt":"[\d-]{10}T[\d:]{8}\.\d{3}Z","updatedAt":"[^"]{24}"`
	v.expect("GET", vaultPath, "", 200, `^\{"entries":\[\{"id":"`+id+`","content":"用 pnpm","tags":\["工具"\],`+times+`,"source":"ui"\},`+
		`\{"id":"[^"]+","content":"Builds use ninja.","tags":\[\],`+times+`,"source":"tool"\}\]\}$`)
	c.session.Cwd = t.TempDir()
	c.expect("status", `{}`, "1 active, 1 of them global")

	for _, step := range []struct {
		id      string
		deleted bool
	}{{"", false}, {"m-unknown", false}, {id[:len(id)-1], false}, {id, true}, {id, false}} {
		v.expect("POST", vaultPath, fmt.Sprintf(`{"action": "delete", "id": %q}`, step.id), 200, fmt.Sprintf(`^\{"deleted":%t\}$`, step.deleted))
	}
	c.expect("status", `{}`, "0 active")
}

func TestVaultsRouteRefusesBadRequests(t *testing.T) {
	v := connect(t, `{"protocol": 1}`).visit()
	v.expect("POST", vaultPath, `{"action": "add", "content": "  "}`, 400, `^\{"added":false,"error":".+"\}$`)
	v.expect("POST", vaultPath, `{"action": `, 400, `^\{"error":".*JSON.*"\}$`)
	v.expect("POST", vaultPath, `{"action": "clear"}`, 400, `^\{"error":".*clear.*"\}$`)
	v.expect("POST", vaultPath, `{"action": "add", "content": "`+strings.Repeat("a", maxVaultBody)+`"}`, 413, `1 MiB`)
	v.expect("PUT", vaultPath, "", 405, `^\{"error":".+"\}$`)
	v.expect("GET", vaultPath, "", 200, `^\{"entries":\[\]\}$`)
}

func TestTheCoresPortNeedsItsToken(t *testing.T) {
	c := connect(t, `{"protocol": 1}`)
	v := c.visit()
	if again := c.visit(); again.site != v.site {
		t.Errorf("the second call gave another site, port %d after %d", again.Port, v.Port)
	}
	for _, v.Token = range []string{"", v.Token[1:]} {
		v.expect("GET", vaultPath, "", 401, "token")
		v.expect("GET", "/api/v1/memories", "", 401, "token")
	}
}
