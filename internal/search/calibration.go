package search

import "strings"

// calibration turns a model's cosine into log-odds of relevance: slope × (cosine − even).
type calibration struct{ slope, even float64 }

// calibrationOf knows the models that were measured on testdata/injection. The slope is that of
// a logistic regression; even is set so that under 5% of the unrelated prompts get anything.
func calibrationOf(model string) (calibration, bool) {
	switch model = strings.ToLower(model); {
	case strings.Contains(model, "granite-embedding-97m-multilingual-r2"):
		return calibration{slope: 50, even: 0.754}, true
	case strings.Contains(model, "granite-embedding-107m-multilingual"):
		return calibration{slope: 32, even: 0.59}, true
	case strings.Contains(model, "paraphrase-multilingual-minilm-l12-v2"):
		return calibration{slope: 14, even: 0.21}, true
	}
	return calibration{}, false
}
