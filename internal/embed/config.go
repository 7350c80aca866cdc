package embed

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bowhead/internal/simd"
)

// MaxTokens is the most tokens of a text that a local model reads.
const MaxTokens = 512

// The files of a sentence-transformers folder. The first three are needed.
const (
	weightsFile   = "model.safetensors"
	tokenizerFile = "tokenizer.json"
	configFile    = "config.json"
	poolingFile   = "1_Pooling/config.json"
	sentenceFile  = "sentence_bert_config.json"
	promptsFile   = "config_sentence_transformers.json"
	modulesFile   = "modules.json"
)

func neededFiles() []string { return []string{weightsFile, tokenizerFile, configFile} }

func modelFiles() []string {
	return append(neededFiles(), poolingFile, sentenceFile, promptsFile, modulesFile)
}

// config is what a folder's small files say.
type config struct {
	architecture
	pooling struct {
		First bool   `json:"pooling_mode_cls_token"`
		Mean  bool   `json:"pooling_mode_mean_tokens"`
		Mode  string `json:"pooling_mode"`
	}
	sentence struct {
		Tokens    int  `json:"max_seq_length"`
		Lowercase bool `json:"do_lower_case"`
	}
	prefixes map[Purpose]string
}

type architecture struct {
	Type         string `json:"model_type"`
	Vocabulary   int    `json:"vocab_size"`
	Width        int    `json:"hidden_size"`
	Inner        int    `json:"intermediate_size"`
	Layers       int    `json:"num_hidden_layers"`
	Heads        int    `json:"num_attention_heads"`
	Positions    int    `json:"max_position_embeddings"`
	PositionType string `json:"position_embedding_type"`

	// BERT and its kin.
	Activation string  `json:"hidden_act"`
	Epsilon    float32 `json:"layer_norm_eps"`
	Types      int     `json:"type_vocab_size"`
	Padding    int     `json:"pad_token_id"`

	// ModernBERT.
	ModernActivation string  `json:"hidden_activation"`
	ModernEpsilon    float32 `json:"norm_eps"`
	GlobalEvery      int     `json:"global_attn_every_n_layers"`
	Window           int     `json:"local_attention"`
	GlobalTheta      float64 `json:"global_rope_theta"`
	LocalTheta       float64 `json:"local_rope_theta"`
}

func (a architecture) modern() bool { return a.Type == "modernbert" }

// firstPosition is where a text's positions start: RoBERTa counts from after its padding token.
func (a architecture) firstPosition() int {
	if strings.HasSuffix(a.Type, "roberta") {
		return a.Padding + 1
	}
	return 0
}

func (a architecture) activation() (simd.Activation, error) {
	switch name := cmp.Or(a.ModernActivation, a.Activation); name {
	case "gelu":
		return simd.GELU(), nil
	case "silu":
		return simd.SiLU(), nil
	default:
		return simd.Activation{}, fmt.Errorf("the activation %q is not supported", name)
	}
}

func (a architecture) check() error {
	const maxLayers, maxWidth = 64, 1 << 14
	switch {
	case !slices.Contains([]string{"modernbert", "bert", "roberta", "xlm-roberta"}, a.Type):
		return fmt.Errorf("its type is %q, and only bert, roberta, xlm-roberta and modernbert run locally", a.Type)
	case a.PositionType != "" && a.PositionType != "absolute" && !a.modern():
		return fmt.Errorf("the position embeddings %q are not supported", a.PositionType)
	case min(a.Width, a.Inner, a.Layers, a.Heads) < 1 || a.Layers > maxLayers || max(a.Width, a.Inner, a.Heads) > maxWidth ||
		a.firstPosition() < 0 || a.Positions <= a.firstPosition():
		return errors.New("config.json has a size that is missing or out of range")
	case a.Width%(a.Heads*simd.PanelWidth) != 0 || a.Inner%simd.PanelWidth != 0:
		return fmt.Errorf("its heads and layers are not a multiple of %d wide", simd.PanelWidth)
	case a.modern() && (a.GlobalEvery < 1 || a.Window < 2 || a.GlobalTheta <= 0 || a.LocalTheta <= 0):
		return errors.New("config.json lacks global_attn_every_n_layers, local_attention, global_rope_theta or local_rope_theta")
	}
	return nil
}

func readConfig(folder string) (config, error) {
	var c config
	var prompts struct{ Prompts map[string]string }
	var modules []struct{ Type string }
	for name, value := range map[string]any{
		configFile: &c.architecture, poolingFile: &c.pooling, sentenceFile: &c.sentence, promptsFile: &prompts, modulesFile: &modules,
	} {
		data, err := os.ReadFile(filepath.Join(folder, name))
		if errors.Is(err, fs.ErrNotExist) {
			if name == poolingFile {
				c.pooling.Mean = true
			}
			continue
		}
		if err == nil {
			err = json.Unmarshal(data, value)
		}
		if err != nil {
			return c, fmt.Errorf("read %s: %w", name, err)
		}
	}
	for _, module := range modules {
		if kind := strings.TrimPrefix(filepath.Ext(module.Type), "."); !slices.Contains([]string{"Transformer", "Pooling", "Normalize"}, kind) {
			return c, fmt.Errorf("the module %q is not supported", module.Type)
		}
	}
	c.pooling.First, c.pooling.Mean = c.pooling.First || c.pooling.Mode == "cls", c.pooling.Mean || c.pooling.Mode == "mean"
	if c.pooling.First == c.pooling.Mean {
		return c, errors.New("it pools neither by the first token nor by the mean")
	}
	c.prefixes = map[Purpose]string{Query: prompts.Prompts["query"], Passage: cmp.Or(prompts.Prompts["document"], prompts.Prompts["passage"])}
	c.sentence.Tokens = min(cmp.Or(max(c.sentence.Tokens, 0), MaxTokens), MaxTokens, c.Positions-c.firstPosition())
	return c, c.check()
}
