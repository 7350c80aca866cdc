package embed

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bowhead/internal/memory"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t testing.TB, err error, code memory.Code, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !errors.Is(err, code) || !strings.Contains(err.Error(), part) {
			t.Fatalf("got %v, want an error with the code %s and %q", err, code, part)
		}
	}
}

const (
	tinyConfig = `{"model_type": "modernbert", "vocab_size": 5, "hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1,
		"num_attention_heads": 1, "max_position_embeddings": 64, "hidden_activation": "gelu",
		"global_attn_every_n_layers": 2, "local_attention": 4, "global_rope_theta": 1000, "local_rope_theta": 100}`
	tinyTokenizer = `{"pre_tokenizer": {"type": "WhitespaceSplit"}, "post_processor": {"type": "BertProcessing", "cls": ["<", 1], "sep": [">", 2]},
		"model": {"type": "WordPiece", "unk_token": "?", "max_input_chars_per_word": 9, "vocab": {"?": 0, "<": 1, ">": 2, "cat": 3, "dog": 4}}}`
)

// tinyWeights are random, and fit tinyConfig.
func tinyWeights(seed uint64) []byte {
	random, header, data := rand.New(rand.NewPCG(seed, 0)), map[string]tensor{}, []byte{}
	add := func(name string, shape ...int) {
		start, size := len(data), 1
		for _, extent := range shape {
			size *= extent
		}
		for range size {
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(random.Float32()-0.5))
		}
		header[name+".weight"] = tensor{Type: "F32", Shape: shape, Offsets: [2]int64{int64(start), int64(len(data))}}
	}
	add("embeddings.tok_embeddings", 5, 32)
	add("embeddings.norm", 32)
	add("final_norm", 32)
	add("layers.0.attn.Wqkv", 96, 32)
	add("layers.0.attn.Wo", 32, 32)
	add("layers.0.mlp_norm", 32)
	add("layers.0.mlp.Wi", 64, 32)
	add("layers.0.mlp.Wo", 32, 32)
	encoded, _ := json.Marshal(header)
	return slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(encoded))), encoded, data)
}

func tinyModel(t testing.TB, replaced map[string]string) Choice {
	choice := Choice{Name: t.TempDir(), Models: t.TempDir()}
	for _, files := range []map[string]string{{configFile: tinyConfig, tokenizerFile: tinyTokenizer, weightsFile: string(tinyWeights(1))}, replaced} {
		for name, content := range files {
			must(t, os.MkdirAll(filepath.Dir(filepath.Join(choice.Name, name)), 0o755))
			must(t, os.WriteFile(filepath.Join(choice.Name, name), []byte(content), 0o644))
		}
	}
	return choice
}

// outcome opens a model, and returns its id with a vector.
func outcome(t *testing.T, choice Choice, purpose Purpose, text string) (id, vector string) {
	t.Helper()
	model, err := choice.Open()
	must(t, err)
	defer model.Close()
	vectors, err := model.Embed(t.Context(), purpose, []string{text}, 1)
	must(t, err)
	return model.ID(), fmt.Sprint(vectors)
}

func TestThePreparedFileIsOnlyACache(t *testing.T) {
	choice := tinyModel(t, nil)
	id, vector := outcome(t, choice, Passage, "cat dog")
	files, err := filepath.Glob(filepath.Join(choice.Models, "prepared", "*"))
	if err != nil || len(files) != 1 {
		t.Fatalf("the prepared files are %q, %v", files, err)
	}
	sound, err := os.ReadFile(files[0])
	must(t, err)
	flipped := slices.Clone(sound)
	flipped[len(flipped)/2] ^= 0x40
	for _, content := range [][]byte{sound, flipped, sound[:len(sound)/2], nil} {
		must(t, os.WriteFile(files[0], content, 0o600))
		if gotID, got := outcome(t, choice, Passage, "cat dog"); gotID != id || got != vector {
			t.Fatalf("a prepared file of %d bytes changes the result", len(content))
		}
	}
	unwritable := Choice{Name: choice.Name, Models: files[0]}
	if _, got := outcome(t, unwritable, Passage, "cat dog"); got != vector {
		t.Fatal("the result differs where nothing can be kept")
	}
}

func TestOtherWeightsInTheSameFolderAreAnotherModel(t *testing.T) {
	choice := tinyModel(t, nil)
	id, vector := outcome(t, choice, Passage, "cat")
	stamp := choice.Stamp()
	must(t, os.WriteFile(filepath.Join(choice.Name, weightsFile), append(tinyWeights(2), 0), 0o644))
	if nextID, next := outcome(t, choice, Passage, "cat"); nextID == id || next == vector || choice.Stamp() == stamp {
		t.Fatalf("%s is taken for %s", nextID, id)
	}
}

func TestAFoldersPromptsAreUsed(t *testing.T) {
	choice := tinyModel(t, map[string]string{promptsFile: `{"prompts": {"query": "dog "}}`})
	_, query := outcome(t, choice, Query, "cat")
	if _, spelledOut := outcome(t, choice, Passage, "dog cat"); query != spelledOut {
		t.Fatal("the query's prompt was left out")
	}
}

func TestAFolderThatCannotBeRunSaysWhy(t *testing.T) {
	for want, files := range map[string]map[string]string{
		`its type is "mpnet"`:    {configFile: strings.Replace(tinyConfig, "modernbert", "mpnet", 1)},
		"config.json asks for":   {configFile: strings.Replace(tinyConfig, `"vocab_size": 5`, `"vocab_size": 6`, 1)},
		"lack layers.1.":         {configFile: strings.Replace(tinyConfig, `layers": 1`, `layers": 2`, 1)},
		"read config.json":       {configFile: "{"},
		"cut short":              {weightsFile: string(tinyWeights(1)[:2000])},
		"not a safetensors file": {weightsFile: "version https://git-lfs.github.com/spec/v1\n"},
		"read tokenizer.json":    {tokenizerFile: ""},
		`"Digits"`:               {tokenizerFile: strings.Replace(tinyTokenizer, "WhitespaceSplit", "Digits", 1)},
		"Dense":                  {modulesFile: `[{"type": "sentence_transformers.models.Dense"}]`},
		"pools neither":          {poolingFile: `{"pooling_mode_lasttoken": true}`},
	} {
		_, err := tinyModel(t, files).Open()
		wantError(t, err, memory.Invalid, want, "embedding.url")
	}
	_, err := Choice{Name: t.TempDir()}.Open()
	wantError(t, err, memory.Invalid, "model.safetensors is missing")
}

func TestEmbedFailsCleanly(t *testing.T) {
	model, err := tinyModel(t, map[string]string{tokenizerFile: strings.Replace(tinyTokenizer, `"dog": 4`, `"dog": 5`, 1)}).Open()
	must(t, err)
	if _, err := model.Embed(t.Context(), Query, []string{"dog"}, 1); err == nil {
		t.Error("a token past the end of the weights was embedded")
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := model.Embed(cancelled, Query, []string{"cat"}, 1); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after a cancellation", err)
	}
	must(t, model.Close())
	if _, err := model.Embed(t.Context(), Query, []string{"cat"}, 1); !errors.Is(err, os.ErrClosed) {
		t.Errorf("got %v from a closed model", err)
	}
}

func TestAVectorDoesNotDependOnWhatIsEmbeddedWithIt(t *testing.T) {
	choice := tinyModel(t, nil)
	model, err := choice.Open()
	must(t, err)
	defer model.Close()
	texts := []string{strings.Repeat("dog cat ", 99), "", "cat", strings.Repeat("dog ", 33), "cat dog"}
	for _, cores := range []int{1, 3} {
		together, err := model.Embed(t.Context(), Passage, texts, cores)
		must(t, err)
		for i, text := range texts {
			if _, alone := outcome(t, choice, Passage, text); alone != fmt.Sprint(together[i:i+1]) {
				t.Errorf("%q differs on %d cores", text, cores)
			}
		}
	}
}

func TestFloat16(t *testing.T) {
	for bits, want := range map[uint16]float32{0: 0, 0x3c00: 1, 0xc100: -2.5, 0x7bff: 65504, 1: 0x1p-24} {
		if got := fromFloat16(binary.LittleEndian.AppendUint16(nil, bits)); got != want {
			t.Errorf("%#x is %g, want %g", bits, got, want)
		}
	}
}

// FuzzModel holds that no config and no weights can crash the process, or give a vector that is not of length 1.
func FuzzModel(f *testing.F) {
	weights := tinyWeights(1)
	end := 8 + binary.LittleEndian.Uint64(weights)
	f.Add([]byte(tinyConfig), weights[8:end])
	f.Fuzz(func(t *testing.T, configJSON, header []byte) {
		var c config
		file := slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header, weights[end:])
		w, err := readWeights(bytes.NewReader(file), int64(len(file)))
		if err != nil || json.Unmarshal(configJSON, &c.architecture) != nil || c.check() != nil {
			return
		}
		n, err := newNetwork(c, w, map[string][]byte{})
		if err != nil {
			return
		}
		vector, err := n.encode(t.Context(), &scratch{}, []int32{1, 3, 4, 2})
		var squares float64
		for _, x := range vector {
			squares += float64(x * x)
		}
		if err == nil && !(math.Abs(squares-1) < 0.001) {
			t.Fatalf("the vector's squared length is %g", squares)
		}
	})
}
