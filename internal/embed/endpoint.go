package embed

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"bowhead/internal/memory"
	"bowhead/internal/openai"
)

const (
	// maxEndpointText is about MaxTokens of English, in bytes. Some servers refuse a text that is too
	// long for their model, so that is halved down to minEndpointText before a refusal counts.
	maxEndpointText, minEndpointText = 2048, 128
)

// endpoint is a model behind an OpenAI-compatible API.
type endpoint struct {
	api      openai.Endpoint
	model    string
	prefixes map[Purpose]string
}

func openEndpoint(c Choice) (Model, error) {
	api, err := openai.NewEndpoint("embedding", c.URL, "embeddings", c.Key)
	if err != nil {
		return nil, err
	}
	if c.Name == "" {
		return nil, memory.Errorf(memory.Invalid, "embedding.url is set and embedding.model is not; give the server's name for the model")
	}
	return endpoint{api, c.Name, map[Purpose]string{Query: c.QueryPrefix, Passage: c.DocumentPrefix}}, nil
}

// ID leaves out the address, so that moving the server keeps the vectors. Another prefix for the
// stored texts gives other vectors.
func (e endpoint) ID() string {
	if e.prefixes[Passage] == "" {
		return e.model + "@endpoint"
	}
	sum := sha256.Sum256([]byte(e.prefixes[Passage]))
	return fmt.Sprintf("%s@endpoint-%x", e.model, sum[:4])
}

func (endpoint) Close() error { return nil }

func (e endpoint) Embed(ctx context.Context, purpose Purpose, texts []string, _ int) ([][]float32, error) {
	vectors, err := e.embed(ctx, e.prefixes[purpose], texts, maxEndpointText)
	if err != nil {
		return nil, memory.Errorf(memory.Unavailable, "%w; check the server and the embedding settings", err)
	}
	return vectors, nil
}

// embed cuts each text to limit bytes.
func (e endpoint) embed(ctx context.Context, prefix string, texts []string, limit int) ([][]float32, error) {
	inputs := make([]string, len(texts))
	for i, text := range texts {
		inputs[i] = prefix + strings.ToValidUTF8(text[:min(len(text), limit)], "")
	}
	vectors, err := e.post(ctx, inputs)
	if !mayBeTooLong(err) {
		return vectors, err
	}
	if len(texts) == 1 {
		sent := min(len(texts[0]), limit)
		if sent <= minEndpointText {
			return nil, err
		}
		return e.embed(ctx, prefix, texts, sent/2)
	}
	for text := range slices.Chunk(texts, 1) {
		vector, err := e.embed(ctx, prefix, text, limit)
		if err != nil {
			return nil, err
		}
		vectors = append(vectors, vector...)
	}
	return vectors, nil
}

func mayBeTooLong(err error) bool {
	refusal, refused := errors.AsType[*openai.Refusal](err)
	// llama.cpp answers 500 to a text that is too long.
	statuses := []int{http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity, http.StatusInternalServerError}
	return refused && slices.Contains(statuses, refusal.Status)
}

func (e endpoint) post(ctx context.Context, inputs []string) ([][]float32, error) {
	type item struct {
		Index     int
		Embedding []float32
	}
	var answer struct{ Data []item }
	if err := e.api.Post(ctx, map[string]any{"model": e.model, "input": inputs}, &answer); err != nil {
		return nil, err
	}
	if len(answer.Data) != len(inputs) {
		return nil, fmt.Errorf("the embedding endpoint gave %d vectors for %d texts", len(answer.Data), len(inputs))
	}
	slices.SortStableFunc(answer.Data, func(a, b item) int { return a.Index - b.Index })
	vectors := make([][]float32, len(inputs))
	for i, item := range answer.Data {
		vectors[i] = item.Embedding
		if len(vectors[i]) != len(vectors[0]) {
			return nil, errors.New("the embedding endpoint gave vectors that differ in size")
		}
		if err := normalise(vectors[i]); err != nil {
			return nil, fmt.Errorf("read the embedding endpoint's answer: %w", err)
		}
	}
	return vectors, nil
}
