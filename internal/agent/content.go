package agent

import (
	"encoding/json"
)

// Content is a message's content, which agents write as a string or as a list of parts.
type Content[Part any] struct {
	Plain string
	Parts []Part
}

// UnmarshalJSON implements json.Unmarshaler.
func (c *Content[Part]) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"':
		return json.Unmarshal(data, &c.Plain)
	case '[':
		_ = json.Unmarshal(data, &c.Parts) // It is valid JSON, so only a part's field can be of another type.
	}
	return nil
}
