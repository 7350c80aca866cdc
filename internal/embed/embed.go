// Package embed turns text into vectors: with a model that runs in this process, or through an
// OpenAI-compatible endpoint. Only Pull and an endpoint use the network.
package embed

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"bowhead/internal/memory"
)

// None is the model's name that switches embedding off.
const None = "none"

// Purpose says what a text is for. Some models embed a question and its answer differently.
type Purpose int

// The purposes.
const (
	Query Purpose = iota
	Passage
)

// Model is safe for concurrent use.
type Model interface {
	// ID is equal for two models only if their vectors can be compared. It starts with the model's name.
	ID() string
	// Embed returns a vector of length 1 for each text, using at most so many cores.
	Embed(ctx context.Context, purpose Purpose, texts []string, cores int) ([][]float32, error)
	// Close waits for the calls of Embed that are under way. Later ones fail.
	Close() error
}

// Choice is the model that the user has configured.
type Choice struct {
	// Name is one from the catalogue, a folder, or the endpoint's name for a model. Empty is the default.
	Name string
	// URL and Key are those of an endpoint.
	URL, Key string
	// QueryPrefix and DocumentPrefix go before each text that an endpoint gets. A folder's model names its own.
	QueryPrefix, DocumentPrefix string
	// Models is the folder for downloads.
	Models string
}

// Off reports whether the user wants no model.
func (c Choice) Off() bool { return strings.EqualFold(c.Name, None) }

// Listed returns the catalogue's entry for the choice, if it is one from there.
func (c Choice) Listed() (Listed, bool) {
	for _, listed := range Catalogue() {
		name := cmp.Or(c.Name, Default)
		if c.URL == "" && (strings.EqualFold(name, listed.Name) || strings.EqualFold(name, listed.Repository())) {
			return listed, true
		}
	}
	return Listed{}, false
}

// folder returns where a local model's files are. A relative name is looked for among the downloads
// first, so that it means the same in every working directory.
func (c Choice) folder() string {
	if listed, found := c.Listed(); found {
		return listed.folder(c.Models)
	}
	if inModels := filepath.Join(c.Models, c.Name); filepath.IsLocal(c.Name) && isFolder(inModels) {
		return inModels
	}
	if absolute, err := filepath.Abs(c.Name); err == nil {
		return absolute
	}
	return c.Name
}

// Stamp changes when Open might give another result. It costs a few calls of stat.
func (c Choice) Stamp() string {
	if c.URL != "" || c.Off() {
		return ""
	}
	return stampOf(c.folder())
}

// Open returns the chosen model. An error has the code memory.NotFound if the model is not there,
// memory.Damaged if its files are not the pinned ones, and memory.Invalid if it cannot be run.
func (c Choice) Open() (Model, error) {
	if c.URL != "" {
		return openEndpoint(c)
	}
	listed, isListed := c.Listed()
	switch folder := c.folder(); {
	case isListed && !listed.Downloaded(c.Models):
		return nil, memory.Errorf(memory.NotFound, "the model %s is not downloaded; get it with `bowhead model pull` (%s)", listed.Name, listed.Size())
	case !isFolder(folder):
		return nil, memory.Errorf(memory.NotFound, "the model %q is neither a folder nor in `bowhead model list`; correct embedding.model or BOWHEAD_EMBEDDING_MODEL", c.Name)
	default:
		model, err := openLocal(folder, c.Models, listed)
		switch {
		case err == nil:
			return model, nil
		case isListed:
			return nil, memory.Errorf(memory.Damaged, "the model %s is damaged: %w; repair it with `bowhead model pull`", listed.Name, err)
		}
		return nil, memory.Errorf(memory.Invalid, "the model in %s cannot be used: %w; choose another, or serve it through embedding.url", folder, err)
	}
}
