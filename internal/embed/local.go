package embed

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"bowhead/internal/embed/tokenizer"
)

// preparedFormat is part of a prepared file's name, so that two versions of Bowhead do not undo each other's.
const preparedFormat = 1

// local is a model that runs in this process.
type local struct {
	id        string
	config    config
	tokenizer *tokenizer.Tokenizer
	network   *network
	scratch   sync.Pool

	// mu keeps the files open while Embed runs.
	mu       sync.RWMutex
	weights  *os.File
	prepared *prepared
}

// openLocal opens the model in a folder. listed is zero unless the files have pinned checksums.
func openLocal(folder, models string, listed Listed) (_ *local, err error) {
	for _, name := range neededFiles() {
		if _, err := os.Stat(filepath.Join(folder, name)); errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s is missing", name)
		}
	}
	m := &local{scratch: sync.Pool{New: func() any { return new(scratch) }}}
	defer func() {
		if err != nil {
			m.Close()
		}
	}()
	stamp := stampOf(folder)
	path := filepath.Join(models, "prepared", fmt.Sprintf("%.8x-%d", sha256.Sum256([]byte(folder)), preparedFormat))
	m.prepared, err = loadPrepared(path, stamp)
	if err != nil {
		if err := m.prepare(folder, listed, stamp, path); err != nil {
			return nil, err
		}
	}
	if listed.Name != "" && m.prepared.Digest != listed.digest() {
		return nil, errors.New("its files are not the pinned ones")
	}
	if err := m.build(folder); err != nil {
		return nil, err
	}
	// A copy of a listed model is that model, whatever its folder is called.
	name := filepath.Base(folder)
	if i := slices.IndexFunc(Catalogue(), func(l Listed) bool { return l.digest() == m.prepared.Digest }); i >= 0 {
		name = Catalogue()[i].Name
	}
	// The E5 models need these prefixes, and their files do not say so.
	if strings.Contains("-"+strings.ToLower(name), "-e5-") && m.config.prefixes[Query] == "" {
		m.config.prefixes = map[Purpose]string{Query: "query: ", Passage: "passage: "}
	}
	m.id = name + "@" + m.prepared.Digest[:12]
	return m, nil
}

// prepare checks the files and works out the prepared model. That takes a second or two.
func (m *local) prepare(folder string, listed Listed, stamp, path string) error {
	sums := map[string]string{}
	for _, name := range modelFiles() {
		sum, err := checksum(filepath.Join(folder, name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		sums[name] = sum
	}
	for _, file := range listed.files {
		if sums[file.name] != file.sha256 {
			return fmt.Errorf("%s does not match its checksum", file.name)
		}
	}
	defer debug.FreeOSMemory()
	data, err := os.ReadFile(filepath.Join(folder, tokenizerFile))
	if err != nil {
		return err
	}
	tables, err := tokenizer.Compile(data)
	if err != nil {
		return fmt.Errorf("read %s: %w", tokenizerFile, err)
	}
	debug.FreeOSMemory()
	m.prepared = &prepared{Stamp: stamp, Digest: digestOf(sums), tables: tables}
	if err := m.build(folder); err != nil {
		return err
	}
	// Where the file cannot be kept, the model works all the same, from this process's own memory.
	if m.prepared.save(path) == nil {
		if mapped, err := loadPrepared(path, stamp); err == nil {
			m.prepared, m.tokenizer, m.network = mapped, nil, nil
		}
	}
	return nil
}

// build makes the tokenizer and the network from the prepared tables, and adds those that are missing.
func (m *local) build(folder string) (err error) {
	m.config, err = readConfig(folder)
	if err != nil {
		return err
	}
	m.tokenizer, err = tokenizer.New(m.prepared.tables)
	if err != nil {
		return err
	}
	if m.weights == nil {
		m.weights, err = os.Open(filepath.Join(folder, weightsFile))
		if err != nil {
			return err
		}
	}
	info, err := m.weights.Stat()
	if err != nil {
		return err
	}
	weights, err := readWeights(m.weights, info.Size())
	if err != nil {
		return fmt.Errorf("read %s: %w", weightsFile, err)
	}
	m.network, err = newNetwork(m.config, weights, m.prepared.tables)
	return err
}

func (m *local) ID() string { return m.id }

func (m *local) Embed(ctx context.Context, purpose Purpose, texts []string, cores int) ([][]float32, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	if m.prepared == nil {
		return nil, fs.ErrClosed
	}
	vectors := make([][]float32, len(texts))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(max(cores, 1))
	for i, text := range texts {
		group.Go(func() (err error) {
			// A mapped file that is cut short, or whose disk is gone, must not end the process.
			debug.SetPanicOnFault(true)
			defer func() {
				if fault := recover(); fault != nil {
					err = fmt.Errorf("run the model: %v", fault)
				}
			}()
			s := m.scratch.Get().(*scratch)
			defer m.scratch.Put(s)
			vectors[i], err = m.network.encode(ctx, s, m.tokens(purpose, text))
			return err
		})
	}
	return vectors, group.Wait()
}

func (m *local) tokens(purpose Purpose, text string) []int32 {
	text = strings.TrimSpace(m.config.prefixes[purpose] + text)
	if m.config.sentence.Lowercase {
		text = strings.ToLower(text)
	}
	return m.tokenizer.Encode(text, m.config.sentence.Tokens)
}

func (m *local) Close() (err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.prepared != nil {
		err = m.prepared.close()
	}
	if m.weights != nil {
		err = errors.Join(err, m.weights.Close())
	}
	m.prepared, m.weights = nil, nil
	return err
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func stampOf(folder string) string {
	var stamp []byte
	for _, name := range modelFiles() {
		if info, err := os.Stat(filepath.Join(folder, name)); err == nil {
			stamp = fmt.Appendln(stamp, name, info.Size(), info.ModTime().UnixNano())
		}
	}
	return string(stamp)
}

func checksum(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hex.EncodeToString(hash.Sum(nil)), err
}

// digestOf makes one checksum of those of a model's files.
func digestOf(sums map[string]string) string {
	hash := sha256.New()
	for _, name := range modelFiles() {
		fmt.Fprintln(hash, name, sums[name])
	}
	return hex.EncodeToString(hash.Sum(nil))
}
