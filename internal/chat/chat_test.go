package chat

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"bowhead/internal/openai"
)

const answer = `{"choices":[{"message":{"content":"hi"},"finish_reason":"length"}],"usage":{"prompt_tokens":7,"completion_tokens":2}}`

func serve(t *testing.T, handler func(w http.ResponseWriter, r *http.Request, body string)) Client {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		handler(w, r, string(body))
	}))
	t.Cleanup(server.Close)
	return Client{URL: server.URL, Model: "m", Key: "sk-private"}
}

func TestARequestAndItsAnswer(t *testing.T) {
	for _, path := range []string{"/v1", "/v1/", "/v1/chat/completions"} {
		client := serve(t, func(w http.ResponseWriter, r *http.Request, body string) {
			want := `/v1/chat/completions Bearer sk-private {"chat_template_kwargs":{"enable_thinking":false},"max_tokens":9,` +
				`"messages":[{"role":"system","content":"s"},{"role":"user","content":"p"}],"model":"m","reasoning_effort":"none","temperature":0,"thinking":{"type":"disabled"}}`
			if got := fmt.Sprint(r.URL, " ", r.Header.Get("Authorization"), " ", body); got != want {
				t.Errorf("got %s", got)
			}
			fmt.Fprint(w, answer)
		})
		client.URL += path
		if got, err := client.Complete(t.Context(), "s", "p", 9); err != nil || got != (Reply{Text: "hi", Tokens: 9, PromptTokens: 7, Truncated: true}) {
			t.Errorf("got %v, %v", got, err)
		}
	}
}

func TestAModelThatRefusesMaxTokensGetsItsNewName(t *testing.T) {
	client := serve(t, func(w http.ResponseWriter, _ *http.Request, body string) {
		if !strings.Contains(body, `"max_completion_tokens":9`) {
			http.Error(w, `{"error":{"message":"Use 'max_completion_tokens' instead."}}`, http.StatusBadRequest)
			return
		}
		fmt.Fprint(w, answer)
	})
	if got, err := client.Complete(t.Context(), "s", "p", 9); err != nil || got.Text != "hi" {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestThinkingStaysOffAsFarAsAServerAllows(t *testing.T) {
	for _, c := range []struct {
		name    string
		refuses []string
		says    string
		keeps   []string
	}{
		{"names what it refuses", []string{"thinking", "chat_template_kwargs", "temperature"}, "Unknown parameter: %s", []string{"reasoning_effort"}},
		{"refuses without a name", []string{"reasoning_effort"}, "Invalid value%.0s", []string{"thinking", "temperature"}},
		{"takes no switch", []string{"thinking", "chat_template_kwargs", "reasoning_effort"}, "Extra inputs%.0s", []string{"temperature"}},
	} {
		client := serve(t, func(w http.ResponseWriter, _ *http.Request, body string) {
			for _, name := range c.refuses {
				if strings.Contains(body, `"`+name+`":`) {
					http.Error(w, fmt.Sprintf(`{"message":"`+c.says+`"}`, name), http.StatusBadRequest)
					return
				}
			}
			for _, name := range c.keeps {
				if !strings.Contains(body, `"`+name+`":`) {
					t.Errorf("a server that %s got no %s", c.name, name)
				}
			}
			fmt.Fprint(w, answer)
		})
		if got, err := client.Complete(t.Context(), "s", "p", 9); err != nil || got.Text != "hi" {
			t.Errorf("a server that %s gives %v, %v", c.name, got, err)
		}
	}
}

func TestThinkingIsNoticedHoweverAServerReportsIt(t *testing.T) {
	for body, want := range map[string]bool{
		`{"choices":[{"message":{"content":null,"reasoning_content":"hm"}}]}`:                                    true,
		`{"choices":[{"message":{"content":"{","reasoning":"hm"}}]}`:                                             true,
		`{"choices":[{"message":{"content":"{"}}],"usage":{"completion_tokens_details":{"reasoning_tokens":8}}}`: true,
		`{"choices":[{"message":{"content":"{","reasoning_content":"","reasoning":null}}]}`:                      false,
	} {
		client := serve(t, func(w http.ResponseWriter, _ *http.Request, _ string) { fmt.Fprint(w, body) })
		if got, err := client.Complete(t.Context(), "s", "p", 9); err != nil || got.Thought != want {
			t.Errorf("%s gives %v, %v", body, got, err)
		}
	}
}

func TestARetiredModelIsNamedWithItsSuccessor(t *testing.T) {
	client := serve(t, func(w http.ResponseWriter, _ *http.Request, _ string) {
		http.Error(w, `{"error":{"message":"Model Not Exist"}}`, http.StatusBadRequest)
	})
	client.Model = "deepseek-chat"
	if _, err := client.Complete(t.Context(), "s", "p", 9); err == nil || !strings.Contains(err.Error(), "chat.model deepseek-flash") {
		t.Errorf("got %v", err)
	}
}

func TestAFailureNamesItsCauseAndNotTheKey(t *testing.T) {
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{429, `{"error":"slow down"}`, "429 Too Many Requests: slow down"},
		{401, `{"error":{"message":"bad key sk-private"}}`, "bad key [key]"},
		{307, ``, "307 Temporary Redirect"},
		{502, `<html>`, "502 Bad Gateway"},
		{200, `<html>`, "check that chat.url"},
		{200, `{"choices":[{"message":{"content":"` + strings.Repeat("x", openai.MaxResponse), "check that chat.url"},
		{200, `{"error":"no such model"}`, "no answer: no such model"},
	} {
		client := serve(t, func(w http.ResponseWriter, r *http.Request, _ string) {
			if r.URL.Path == "/elsewhere" {
				t.Error("a redirect was followed")
			}
			w.Header().Set("Location", "/elsewhere")
			w.Header().Set("Retry-After", "90")
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		})
		_, err := client.Complete(t.Context(), "s", "p", 9)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
		if refusal, ok := errors.AsType[*openai.Refusal](err); ok != (c.status != 200) || ok && refusal.RetryAfter != 90*time.Second {
			t.Errorf("%d: got %#v", c.status, err)
		}
	}
	if _, err := (Client{URL: "not an address"}).Complete(t.Context(), "s", "p", 9); err == nil || !strings.Contains(err.Error(), "chat.url") {
		t.Errorf("got %v", err)
	}
}

func TestASilentServerIsLeftWhenTheContextEnds(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	client := serve(t, func(_ http.ResponseWriter, r *http.Request, _ string) {
		cancel()
		<-r.Context().Done()
	})
	client.URL += "?key=sk-private"
	if _, err := client.Complete(ctx, "s", "p", 9); !errors.Is(err, context.Canceled) || strings.Contains(err.Error(), "sk-private") {
		t.Errorf("got %v", err)
	}
}
