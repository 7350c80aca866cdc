package engine

import (
	"context"
	"strings"
	"time"

	"bowhead/internal/embed"
	"bowhead/internal/memory"
	"bowhead/internal/search"
	"bowhead/internal/store"
)

const (
	// embedPatience is how long a request waits for its vector before it goes by words alone.
	embedPatience = 1500 * time.Millisecond
	// restAfterFailure keeps an endpoint that is down from costing every prompt that long.
	restAfterFailure = 30 * time.Second
	// A long prompt is mostly a paste, with the question before or after it. So many bytes of each end are embedded.
	promptHead, promptTail = 300, 500
)

// embedding is a text's vector with the model that gave it. Both are empty where there is none.
type embedding struct {
	text   string
	model  string
	vector []float32
}

// embed never fails: without a vector a search goes by words, and status tells why.
func (g *gate) embed(purpose embed.Purpose, text string) embedding {
	m := g.readyModel()
	if m == nil {
		return embedding{text: text}
	}
	if failure := m.failure.Load(); failure != nil && time.Since(failure.at) < restAfterFailure {
		return embedding{text: text}
	}
	ctx := g.ctx
	if m.choice.URL != "" {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, embedPatience)
		defer cancel()
	}
	vectors, err := m.embed(ctx, purpose, []string{text}, 1)
	if err != nil {
		g.engine.ReportProblem("search by meaning", err)
		return embedding{text: text}
	}
	return embedding{text, m.ID(), vectors[0]}
}

// queryEmbedding embeds a redacted query, once however often the gate searches for it.
func (g *gate) queryEmbedding(query string) embedding {
	if len(query) > promptHead+promptTail {
		query = strings.ToValidUTF8(query[:promptHead]+"\n"+query[len(query)-promptTail:], "")
	}
	if g.query.text != query {
		g.query = g.embed(embed.Query, query)
	}
	return g.query
}

// passage is the text that a memory's vector stands for. Any change to it must make the store drop the vector.
func passage(m *memory.Memory) string {
	if strings.Contains(m.Content, m.Title) {
		return m.Content
	}
	return m.Title + "\n" + m.Content
}

// embeddingOf embeds a redacted memory, which need not be stored.
func (g *gate) embeddingOf(m *memory.Memory) embedding { return g.embed(embed.Passage, passage(m)) }

// alike is similar, and goes by m's embedding too unless that is empty.
func (g *gate) alike(shelves []store.Shelf, m *memory.Memory, e embedding, limit int, keep func(search.Meta) bool) ([]search.Hit, error) {
	terms := search.Analyse(m)
	return g.withSources(shelves, e.model, func(sources []search.Source) []search.Hit {
		return search.Similar(sources, terms, e.vector, limit, func(meta search.Meta) bool { return meta.Num != m.Num && keep(meta) })
	})
}
