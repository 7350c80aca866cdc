// Package chat calls an OpenAI-compatible chat endpoint.
package chat

import (
	"bytes"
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
)

const (
	// Timeout bounds one call.
	Timeout     = 3 * time.Minute
	maxResponse = 4 << 20
)

// Client is one model at one endpoint.
type Client struct {
	// URL is the API's base, such as http://localhost:11434/v1, or that of chat/completions itself.
	URL   string
	Model string
	Key   string
}

// Reply is a model's answer.
type Reply struct {
	Text string
	// Tokens counts the prompt and the answer, and is 0 if the server does not say.
	Tokens    int
	Truncated bool
}

// StatusError is a refusal by the server.
type StatusError struct {
	Status  int
	Message string
	// RetryAfter is 0 unless the server asked for a wait.
	RetryAfter time.Duration
}

func (e *StatusError) Error() string {
	return strings.TrimSuffix(fmt.Sprintf("the chat endpoint answered %d %s: %s", e.Status, http.StatusText(e.Status), e.Message), ": ")
}

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// Complete asks for one answer. Retrying is the caller's business.
func (c Client) Complete(ctx context.Context, system, prompt string, maxTokens int) (Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	messages := []message{{"system", system}, {"user", prompt}}
	reply, err := c.post(ctx, map[string]any{"model": c.Model, "messages": messages, "max_tokens": maxTokens, "temperature": 0})
	// OpenAI's reasoning models refuse both parameters, and older servers ignore the limit's new name.
	refusal, refused := errors.AsType[*StatusError](err)
	if refused && refusal.Status == http.StatusBadRequest &&
		(strings.Contains(refusal.Message, "max_completion_tokens") || strings.Contains(refusal.Message, "temperature")) {
		return c.post(ctx, map[string]any{"model": c.Model, "messages": messages, "max_completion_tokens": maxTokens})
	}
	return reply, err
}

func (c Client) post(ctx context.Context, body map[string]any) (Reply, error) {
	request, err := c.newRequest(ctx, body)
	if err != nil {
		return Reply{}, err
	}
	// A redirect would send the conversation to a place that the user did not configure.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		// Unwrapped, the error leaves out the URL, whose query may hold a key.
		return Reply{}, fmt.Errorf("reach the chat endpoint: %w", errors.Unwrap(err))
	}
	defer response.Body.Close()
	var decoded struct {
		Choices []struct {
			Message      message `json:"message"`
			FinishReason string  `json:"finish_reason"`
		} `json:"choices"`
		Usage struct {
			Prompt     int `json:"prompt_tokens"`
			Completion int `json:"completion_tokens"`
		} `json:"usage"`
		Error json.RawMessage `json:"error"`
	}
	err = json.NewDecoder(io.LimitReader(response.Body, maxResponse)).Decode(&decoded)
	switch {
	case response.StatusCode != http.StatusOK:
		return Reply{}, &StatusError{response.StatusCode, c.messageOf(decoded.Error), retryAfter(response.Header.Get("Retry-After"))}
	case err != nil:
		return Reply{}, fmt.Errorf("read the chat endpoint's answer; check that chat.url is an OpenAI-compatible API: %w", err)
	case len(decoded.Choices) == 0:
		return Reply{}, fmt.Errorf("the chat endpoint gave no answer: %s", c.messageOf(decoded.Error))
	}
	choice := decoded.Choices[0]
	return Reply{choice.Message.Content, decoded.Usage.Prompt + decoded.Usage.Completion, choice.FinishReason == "length"}, nil
}

func (c Client) newRequest(ctx context.Context, body map[string]any) (*http.Request, error) {
	address, err := url.Parse(c.URL)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" {
		return nil, errors.New("chat.url is not an http or https address; correct it in the settings")
	}
	if !strings.HasSuffix(strings.TrimRight(address.Path, "/"), "/chat/completions") {
		address = address.JoinPath("chat", "completions")
	}
	encoded, err := json.Marshal(body)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address.String(), bytes.NewReader(encoded))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if c.Key != "" {
		request.Header.Set("Authorization", "Bearer "+c.Key)
	}
	return request, nil
}

// messageOf reads an error that is a string or an object with a message. Some servers echo the key in it.
func (c Client) messageOf(raw json.RawMessage) string {
	var object struct{ Message string }
	if json.Unmarshal(raw, &object) != nil && json.Unmarshal(raw, &object.Message) != nil {
		return ""
	}
	if c.Key == "" {
		return object.Message
	}
	return strings.ReplaceAll(object.Message, c.Key, "[key]")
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
