package embed

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"bowhead/internal/memory"
)

const (
	endpointTimeout = 2 * time.Minute
	maxResponse     = 32 << 20
	// maxEndpointText is about MaxTokens of English, in bytes. Some servers refuse a text that is too
	// long for their model, so that is halved down to minEndpointText before a refusal counts.
	maxEndpointText, minEndpointText = 2048, 128
)

// endpoint is a model behind an OpenAI-compatible API.
type endpoint struct{ url, model, key string }

func openEndpoint(c Choice) (Model, error) {
	address, err := url.Parse(c.URL)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" {
		return nil, memory.Errorf(memory.Invalid, "embedding.url is not an http or https address; correct it in the settings")
	}
	if c.Name == "" {
		return nil, memory.Errorf(memory.Invalid, "embedding.url is set and embedding.model is not; give the server's name for the model")
	}
	if !strings.HasSuffix(strings.TrimRight(address.Path, "/"), "/embeddings") {
		address = address.JoinPath("embeddings")
	}
	return endpoint{address.String(), c.Name, c.Key}, nil
}

// ID leaves out the address, so that moving the server keeps the vectors.
func (e endpoint) ID() string { return e.model + "@endpoint" }

func (endpoint) Close() error { return nil }

func (e endpoint) Embed(ctx context.Context, _ Purpose, texts []string, _ int) ([][]float32, error) {
	vectors, err := e.embed(ctx, texts, maxEndpointText)
	if err != nil {
		return nil, memory.Errorf(memory.Unavailable, "%w; check the server and the embedding settings", err)
	}
	return vectors, nil
}

func (e endpoint) embed(ctx context.Context, texts []string, limit int) ([][]float32, error) {
	inputs := make([]string, len(texts))
	for i, text := range texts {
		inputs[i] = strings.ToValidUTF8(text[:min(len(text), limit)], "")
	}
	vectors, status, err := e.post(ctx, inputs)
	// llama.cpp answers 500 to a text that is too long.
	if !slices.Contains([]int{http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity, http.StatusInternalServerError}, status) {
		return vectors, err
	}
	if len(inputs) == 1 {
		if len(inputs[0]) <= minEndpointText {
			return nil, err
		}
		return e.embed(ctx, inputs, len(inputs[0])/2)
	}
	for input := range slices.Chunk(inputs, 1) {
		vector, err := e.embed(ctx, input, limit)
		if err != nil {
			return nil, err
		}
		vectors = append(vectors, vector...)
	}
	return vectors, nil
}

func (e endpoint) post(ctx context.Context, inputs []string) (_ [][]float32, status int, _ error) {
	body, err := json.Marshal(map[string]any{"model": e.model, "input": inputs})
	if err != nil {
		return nil, 0, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.url, bytes.NewReader(body))
	if err != nil {
		return nil, 0, err
	}
	request.Header.Set("Content-Type", "application/json")
	if e.key != "" {
		request.Header.Set("Authorization", "Bearer "+e.key)
	}
	// A redirect would send memories to a place that the user did not configure.
	client := http.Client{Timeout: endpointTimeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		// Unwrapped, the error leaves out the URL, whose query may hold a key.
		return nil, 0, fmt.Errorf("reach the embedding endpoint: %w", errors.Unwrap(err))
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		// The body is left out, since servers quote the key and the text in it.
		return nil, response.StatusCode, fmt.Errorf("the embedding endpoint answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	vectors, err := readVectors(io.LimitReader(response.Body, maxResponse), len(inputs))
	if err != nil {
		return nil, 0, fmt.Errorf("read the embedding endpoint's answer: %w", err)
	}
	return vectors, 0, nil
}

func readVectors(body io.Reader, count int) ([][]float32, error) {
	type item struct {
		Index     int
		Embedding []float32
	}
	var answer struct{ Data []item }
	if err := json.NewDecoder(body).Decode(&answer); err != nil {
		return nil, err
	}
	if len(answer.Data) != count {
		return nil, fmt.Errorf("it has %d vectors for %d texts", len(answer.Data), count)
	}
	slices.SortStableFunc(answer.Data, func(a, b item) int { return a.Index - b.Index })
	vectors := make([][]float32, count)
	for i, item := range answer.Data {
		if vectors[i] = item.Embedding; len(vectors[i]) != len(vectors[0]) {
			return nil, errors.New("its vectors differ in size")
		}
		if err := normalise(vectors[i]); err != nil {
			return nil, err
		}
	}
	return vectors, nil
}
