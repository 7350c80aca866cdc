// Package worker drains the engine's queue through an OpenAI-compatible endpoint or a coding
// agent's headless command, as the plugin does through the host's model.
package worker

import (
	"context"
	"errors"
	"net"
	"os"
	"os/exec"

	"bowhead/internal/chat"
	"bowhead/internal/engine"
	"bowhead/internal/memory"
	"bowhead/internal/openai"
	"bowhead/internal/settings"
)

// Worked says how a drain went.
type Worked struct {
	Calls   int `json:"calls"`
	Changes int `json:"changes"`
	// Failure is why the last useless call was so. Its job is tried again later.
	Failure string `json:"failure,omitempty"`
	// OverBudget is true if due work waits for another day.
	OverBudget bool `json:"over_budget,omitempty"`
}

// Model answers one prompt.
type Model interface {
	Complete(ctx context.Context, system, prompt string, maxTokens int) (chat.Reply, error)
}

// HasModel reports whether the settings name a model for background work.
func HasModel(s settings.Settings) bool { return s.Chat.URL != "" || s.BackgroundAgent != "" }

// ModelOf returns the model that the settings name: the chat endpoint's, or else an agent's.
func ModelOf(s settings.Settings) (Model, error) {
	if s.Chat.URL != "" || s.BackgroundAgent == "" {
		return endpointClient(s.Chat)
	}
	program, err := exec.LookPath(s.BackgroundAgent)
	if err != nil {
		return nil, memory.Errorf(memory.Invalid, "backgroundAgent is %s, which is not on the PATH; install it, or clear the setting", s.BackgroundAgent)
	}
	agent := headless{program: program, model: s.Chat.Model, ask: askClaude}
	if s.BackgroundAgent == "codex" {
		agent.ask = askCodex
	}
	return agent, nil
}

func endpointClient(endpoint settings.Endpoint) (chat.Client, error) {
	client := chat.Client{URL: endpoint.URL, Model: endpoint.Model, Key: os.Getenv(endpoint.KeyVariable)}
	switch {
	case endpoint.URL == "":
		return client, memory.Errorf(memory.Invalid, "no chat endpoint is set; set chat.url and chat.model, or backgroundAgent, or leave the work to DSH")
	case endpoint.KeyVariable != "" && client.Key == "":
		return client, memory.Errorf(memory.Invalid, "the variable that chat.keyVariable names is empty; put the API key in it")
	}
	return client, nil
}

// Drain runs the caller's due jobs, one at a time, until none is left or a call fails.
func Drain(ctx context.Context, service engine.Service, caller engine.Caller, model Model) (worked Worked, err error) {
	for {
		claimed, err := service.Claim(ctx, caller, engine.None{})
		work := claimed.Work
		worked.OverBudget = claimed.OverBudget
		if work == nil || err != nil {
			return worked, err
		}
		reply, errCall := model.Complete(ctx, work.System, work.Prompt.Prompt, work.MaxTokens)
		// A reply that was paid for is kept, and a lease given back, even on the way out.
		settling := context.WithoutCancel(ctx)
		if errCall != nil && ctx.Err() != nil {
			_, err := service.Release(settling, caller, engine.IDRequest{ID: work.ID})
			return worked, errors.Join(ctx.Err(), err)
		}
		finished, err := service.Finish(settling, caller, outcome(work.ID, reply, errCall))
		worked.Calls, worked.Changes = worked.Calls+1, worked.Changes+finished.Changes
		if finished.Failure != "" {
			worked.Failure = finished.Failure
		}
		// The next job would meet the same endpoint.
		if err != nil || errCall != nil && !finished.Refitted {
			return worked, err
		}
	}
}

func outcome(id string, reply chat.Reply, err error) engine.FinishRequest {
	req := engine.FinishRequest{ID: id, Reply: reply.Text, Tokens: reply.Tokens, PromptTokens: reply.PromptTokens, Truncated: reply.Truncated, Thought: reply.Thought}
	if err != nil {
		req.Error = err.Error()
	}
	if refusal, ok := errors.AsType[*openai.Refusal](err); ok {
		req.Refused, req.RetryAfterSeconds = true, int(refusal.RetryAfter.Seconds())
	} else if failed, ok := errors.AsType[*net.OpError](err); ok {
		req.Refused = failed.Op == "dial"
	}
	return req
}
