package meaning

import (
	"context"
	"slices"
	"strings"
	"time"

	"bowhead/internal/embed"
	"bowhead/internal/memory"
	"bowhead/internal/search"
	"bowhead/internal/settings"
)

const (
	// embedPatience is how long a request waits for its vector before it goes by words alone.
	embedPatience = 1500 * time.Millisecond
	// restAfterFailure keeps an endpoint that is down from costing every prompt that long.
	restAfterFailure = 30 * time.Second
	// A long prompt is mostly a paste, with the question before or after it. So many bytes of each end are embedded.
	promptHead, promptTail = 300, 500
)

// Embedding is a text's vector with the model that gave it. Both are empty where there is none.
type Embedding struct {
	Model  string
	Vector []float32
}

// Cosine is 0 for vectors of different models.
func (e Embedding) Cosine(other Embedding) (sum float32) {
	if e.Model != other.Model || len(e.Vector) != len(other.Vector) {
		return 0
	}
	for d, x := range e.Vector {
		sum += x * other.Vector[d]
	}
	return sum
}

// EmbedQuery embeds a redacted query.
func (ms *Models) EmbedQuery(ctx context.Context, s settings.Settings, query string) Embedding {
	if len(query) > promptHead+promptTail {
		query = strings.ToValidUTF8(query[:promptHead]+"\n"+query[len(query)-promptTail:], "")
	}
	return ms.embedOne(ctx, s, embed.Query, query)
}

// EmbedMemory embeds a redacted memory, which need not be stored.
func (ms *Models) EmbedMemory(ctx context.Context, s settings.Settings, m *memory.Memory) Embedding {
	return ms.embedOne(ctx, s, embed.Passage, passage(m))
}

// embedOne never fails: without a vector a search goes by words, and status tells why.
func (ms *Models) embedOne(ctx context.Context, s settings.Settings, purpose embed.Purpose, text string) Embedding {
	m := ms.ready(ctx, s)
	if m == nil {
		return Embedding{}
	}
	if failure := m.failure.Load(); failure != nil && time.Since(failure.at) < restAfterFailure {
		return Embedding{}
	}
	if m.choice.URL != "" {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, embedPatience)
		defer cancel()
	}
	vectors, err := m.embed(ctx, purpose, []string{text}, 1)
	if err != nil {
		ms.config.Report("search by meaning", err)
		return Embedding{}
	}
	return Embedding{m.ID(), vectors[0]}
}

// passage is the text that a memory's vector stands for. Any change to it must make the store drop the vector.
func passage(m *memory.Memory) string {
	if strings.Contains(m.Content, m.Title) {
		return m.Content
	}
	return m.Title + "\n" + m.Content
}

// pieceBytes is what surely fits in a model's 512 tokens, in English and in Chinese.
const pieceBytes = 1500

// pieces divides a long answer at its paragraphs, since a model reads only the start of a text. Of a
// very long one the middle is left out. Any other memory is one piece.
func pieces(m *memory.Memory) []string {
	text := passage(m)
	if m.Speaker != memory.SpeakerAssistant {
		return []string{text}
	}
	var all []string
	for len(text) > pieceBytes {
		end := pieceBytes
		for _, gap := range []string{" ", "。", "\n", "\n\n"} {
			if at := strings.LastIndex(text[:pieceBytes], gap); at > pieceBytes/2 {
				end = at + len(gap)
			}
		}
		all, text = append(all, strings.ToValidUTF8(text[:end], "")), text[end:]
	}
	all = append(all, strings.ToValidUTF8(text, ""))
	if extra := len(all) - search.MaxPieces; extra > 0 {
		all = slices.Delete(all, search.MaxPieces-2, search.MaxPieces-2+extra)
	}
	return all
}
