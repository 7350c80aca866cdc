// Package chat asks a model behind an OpenAI-compatible endpoint for one answer.
package chat

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"bowhead/internal/dream"
	"bowhead/internal/openai"
)

// Timeout bounds one call.
const Timeout = 3 * time.Minute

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
	// Tokens counts the prompt and the answer, and PromptTokens the prompt alone. Both are 0 if the server does not say.
	Tokens, PromptTokens int
	Truncated            bool
	// Thought is true if the model spent tokens on thinking.
	Thought bool
}

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// thinkingSwitch is a parameter that stops a model's thinking, which would use up the answer's tokens.
type thinkingSwitch struct {
	name  string
	value any
}

// thinkingSwitches are all sent, since each kind of server has its own and most ignore the others.
// A server that refuses without naming one loses them in this order.
func thinkingSwitches() []thinkingSwitch {
	return []thinkingSwitch{
		{"chat_template_kwargs", map[string]bool{"enable_thinking": false}}, // llama.cpp, vLLM
		{"reasoning_effort", "none"},                                        // Ollama, OpenAI
		{"thinking", map[string]string{"type": "disabled"}},                 // DeepSeek
	}
}

// Complete asks for one answer. A refusal costs nothing, so it asks again without the parameters
// that the server does not take. Any other retry is the caller's business.
func (c Client) Complete(ctx context.Context, system, prompt string, maxTokens int) (Reply, error) {
	endpoint, err := openai.NewEndpoint("chat", c.URL, "chat/completions", c.Key)
	if err != nil {
		return Reply{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	body := map[string]any{
		"model": c.Model, "messages": []message{{"system", system}, {"user", prompt}}, "max_tokens": maxTokens, "temperature": 0,
	}
	for _, s := range thinkingSwitches() {
		body[s.name] = s.value
	}
	for {
		reply, err := ask(ctx, endpoint, body)
		refusal, refused := errors.AsType[*openai.Refusal](err)
		if !refused {
			return reply, err
		}
		if !giveWay(body, refusal) {
			return reply, c.explain(refusal)
		}
	}
}

// giveWay changes what a server may have objected to, and reports whether there was anything.
func giveWay(body map[string]any, refusal *openai.Refusal) bool {
	if refusal.Status != http.StatusBadRequest && refusal.Status != http.StatusUnprocessableEntity || dream.NamesContext(refusal.Message) {
		return false
	}
	// Older servers ignore the limit's new name, so that is sent only on request.
	if limit, old := body["max_tokens"]; old && strings.Contains(refusal.Message, "max_completion_tokens") {
		delete(body, "max_tokens")
		body["max_completion_tokens"] = limit
		return true
	}
	var switches []string
	for _, s := range thinkingSwitches() {
		switches = append(switches, s.name)
	}
	named := slices.DeleteFunc(append([]string{"temperature"}, switches...), func(name string) bool { return !strings.Contains(refusal.Message, name) })
	for _, name := range append(named, switches...) {
		if _, sent := body[name]; sent {
			delete(body, name)
			return true
		}
	}
	return false
}

func (c Client) explain(refusal *openai.Refusal) error {
	retired := c.Model == "deepseek-chat" || c.Model == "deepseek-reasoner"
	switch {
	case retired && (refusal.Status == http.StatusBadRequest || refusal.Status == http.StatusNotFound) && !dream.NamesContext(refusal.Message):
		return fmt.Errorf("DeepSeek has retired %s; run `bowhead settings set chat.model deepseek-flash` (%w: %s)", c.Model, refusal, refusal.Message)
	case refusal.Message == "":
		return refusal
	}
	return fmt.Errorf("%w: %s", refusal, refusal.Message)
}

func ask(ctx context.Context, endpoint openai.Endpoint, body map[string]any) (Reply, error) {
	var answer struct {
		openai.Failure
		Choices []struct {
			Message struct {
				Content string `json:"content"`
				// Servers give the thinking one of two names.
				Reasoning        any `json:"reasoning"`
				ReasoningContent any `json:"reasoning_content"`
			} `json:"message"`
			FinishReason string `json:"finish_reason"`
		} `json:"choices"`
		Usage struct {
			Prompt     int `json:"prompt_tokens"`
			Completion int `json:"completion_tokens"`
			Details    struct {
				Reasoning int `json:"reasoning_tokens"`
			} `json:"completion_tokens_details"`
		} `json:"usage"`
	}
	if err := endpoint.Post(ctx, body, &answer); err != nil {
		return Reply{}, err
	}
	if len(answer.Choices) == 0 {
		return Reply{}, fmt.Errorf("the chat endpoint gave no answer: %s", endpoint.MessageOf(answer.Failure))
	}
	choice, usage := answer.Choices[0], answer.Usage
	given := func(value any) bool { return value != nil && value != "" }
	return Reply{
		Text: choice.Message.Content, Tokens: usage.Prompt + usage.Completion, PromptTokens: usage.Prompt,
		Truncated: choice.FinishReason == "length",
		Thought:   usage.Details.Reasoning > 0 || given(choice.Message.Reasoning) || given(choice.Message.ReasoningContent),
	}, nil
}
