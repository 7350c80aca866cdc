package background

import (
	"cmp"
	"errors"

	"bowhead/internal/block"
	"bowhead/internal/dream"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
)

// Calls are fitted to the model. No API tells its context or whether it thinks, so both are
// learned from the first call that fails, and hold until the day ends: the user may change models.

const (
	// fullContext holds the largest prompt and its reply.
	fullContext = 12_000
	// taskTokens is what the longest task's instructions cost.
	taskTokens = 600
	// thinkingTokens are added to a reply's for a model whose thinking cannot be switched off.
	thinkingTokens = 6000
)

// smallContexts are the usual sizes of local servers, which are tried in this order.
func smallContexts() []int { return []int{8000, 4000, 2000} }

var (
	errThinking = errors.New("the model spent its tokens on thinking; choose one that can answer without")
	errContext  = errors.New("the prompt did not fit the model's context; give the model a larger one")
)

// fit is what is known of an account's model.
type fit struct {
	Day string `json:"day"`
	// Context is its size in tokens, or 0 if it holds every call.
	Context int  `json:"context,omitempty"`
	Thinks  bool `json:"thinks,omitempty"`
}

func fitState(tx *gate.Tx) string { return "model_fit:" + tx.Caller().Account }

func fitOf(tx *gate.Tx) (f fit, err error) {
	if err := tx.State(fitState(tx), &f); err != nil {
		return f, err
	}
	if f.Day != tx.Today() {
		f = fit{Day: tx.Today()}
	}
	if set := tx.Settings().ModelContext; set > 0 && (f.Context == 0 || set < f.Context) {
		f.Context = set
	}
	return f, nil
}

// textTokens is the room for a prompt's turns and notes. It leaves a quarter of the context to the
// reply, and a fifth of the rest to the difference between tokenisers.
func (f fit) textTokens() int {
	if f.Context == 0 || f.Context >= fullContext {
		return conversationTokens + roundTokens
	}
	return f.Context*3/4*4/5 - taskTokens
}

// noteTokens is the room for the notes of a dream's round.
func (f fit) noteTokens() int {
	return f.textTokens() * roundTokens / (conversationTokens + roundTokens)
}

// turnTokens is the room for turns beside some notes.
func (f fit) turnTokens(notes []*memory.Memory) int {
	room := f.textTokens()
	for _, note := range notes {
		room -= 2*framingTokens + block.Tokens(note.Content)
	}
	return min(room, conversationTokens)
}

// replyTokens is the limit of a reply that needs so many, after a prompt that takes up so many.
func (f fit) replyTokens(needed, prompt int) int {
	if f.Thinks {
		needed += thinkingTokens
	}
	if f.Context == 0 {
		return needed
	}
	return min(needed, max(f.Context-prompt, f.Context/4))
}

// limitMet returns errContext or errThinking if a call ran into that limit of the model, and else nil.
func limitMet(lease *memory.Lease, req FinishRequest) error {
	switch {
	case dream.NamesContext(req.Error), req.Error == "" && wasCut(lease.PromptTokens, req.PromptTokens):
		return errContext
	case req.Error == "" && req.Truncated && (req.Thought || dream.OnlyThought(req.Reply)):
		return errThinking
	}
	return nil
}

// wasCut reports whether a server silently dropped a part of a prompt, as Ollama does. The count
// that it then reports falls short of what was sent, and is the size of its context or half of that.
func wasCut(sent, read int) bool {
	const slack = 8
	for _, size := range []int{2048, 4000, 4096} {
		if read < sent && size-slack <= read && read <= size+slack {
			return true
		}
	}
	return false
}

// learn notes the limit that a job's call ran into. It reports whether the next call will differ:
// the same call would only fail again, at the same cost.
func learn(tx *gate.Tx, lease *memory.Lease, req FinishRequest, limit error) (bool, error) {
	f, err := fitOf(tx)
	if err != nil {
		return false, err
	}
	if errors.Is(limit, errThinking) {
		f.Thinks = true
		return !lease.Thinking, tx.SetState(fitState(tx), f)
	}
	below := min(lease.Reserved, cmp.Or(lease.Context, fullContext))
	if req.Error == "" {
		below = min(below, req.PromptTokens+req.PromptTokens/10)
	}
	for _, size := range smallContexts() {
		if size < below {
			f.Context = min(size, cmp.Or(f.Context, size))
			return true, tx.SetState(fitState(tx), f)
		}
	}
	return false, nil
}
