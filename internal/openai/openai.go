// Package openai posts requests to an OpenAI-compatible API, for chat and for embeddings alike.
package openai

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"bowhead/internal/memory"
)

const (
	// timeout bounds one request.
	timeout = 3 * time.Minute
	// MaxResponse bounds an answer, in bytes.
	MaxResponse = 32 << 20
	maxRefusal  = 64 << 10
)

// Endpoint is one operation of one server.
type Endpoint struct{ name, address, key string }

// NewEndpoint returns the operation at path. The base, such as http://localhost:11434/v1, may end
// in that path already. name is the endpoint's table in the settings, which errors point to.
func NewEndpoint(name, base, path, key string) (Endpoint, error) {
	address, err := url.Parse(base)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" {
		return Endpoint{}, memory.Errorf(memory.Invalid, "%s.url is not an http or https address; correct it in the settings", name)
	}
	if !strings.HasSuffix(strings.TrimRight(address.Path, "/"), "/"+path) {
		address = address.JoinPath(path)
	}
	return Endpoint{name, address.String(), key}, nil
}

// Refusal is an answer with another status than 200.
type Refusal struct {
	endpoint string
	Status   int
	// Message is the server's reason, without the key. It may quote the request, so Error leaves it out.
	Message string
	// RetryAfter is 0 unless the server asked for a wait.
	RetryAfter time.Duration
}

func (r *Refusal) Error() string {
	return fmt.Sprintf("the %s endpoint answered %d %s", r.endpoint, r.Status, http.StatusText(r.Status))
}

// Post sends body as JSON and decodes the answer.
func (e Endpoint) Post(ctx context.Context, body, answer any) error {
	encoded, err := json.Marshal(body)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.address, bytes.NewReader(encoded))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	if e.key != "" {
		request.Header.Set("Authorization", "Bearer "+e.key)
	}
	// A redirect would send memories to a place that the user did not configure.
	client := http.Client{Timeout: timeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		// Unwrapped, the error leaves out the URL, whose query may hold a key.
		return fmt.Errorf("reach the %s endpoint: %w", e.name, errors.Unwrap(err))
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		var failure Failure
		// A body that is no JSON, such as a proxy's page, gives no message.
		_ = json.NewDecoder(io.LimitReader(response.Body, maxRefusal)).Decode(&failure)
		return &Refusal{e.name, response.StatusCode, e.MessageOf(failure), retryAfter(response.Header.Get("Retry-After"))}
	}
	if err := json.NewDecoder(io.LimitReader(response.Body, MaxResponse)).Decode(answer); err != nil {
		return fmt.Errorf("read the %s endpoint's answer; check that %[1]s.url is an OpenAI-compatible API: %w", e.name, err)
	}
	return nil
}

// Failure is where an answer says what went wrong. Some gateways send one with the status 200.
type Failure struct {
	// Error is a text, or an object with a message.
	Error   any `json:"error"`
	Message any `json:"message"`
}

// MessageOf returns a failure's text without the key, which some servers echo.
func (e Endpoint) MessageOf(f Failure) string {
	if object, ok := f.Error.(map[string]any); ok {
		f.Error = object["message"]
	}
	inner, _ := f.Error.(string)
	outer, _ := f.Message.(string)
	if e.key == "" {
		return cmp.Or(inner, outer)
	}
	return strings.ReplaceAll(cmp.Or(inner, outer), e.key, "[key]")
}

func retryAfter(header string) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if at, err := http.ParseTime(header); err == nil {
		return max(time.Until(at), 0)
	}
	return 0
}
