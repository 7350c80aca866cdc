package memory

// Worth is what a person says that an entry was worth to them.
type Worth string

// The worths.
const (
	Helped Worth = "helped"
	Noise  Worth = "noise"
)

// Rating is a person's word on one entry of a recall record, with what it takes to tell a like occasion.
type Rating struct {
	Memory string `json:"-"`
	Record string `json:"-"`
	Value  Worth  `json:"value"`
	// Kind is the record's.
	Kind RecordKind `json:"kind"`
	// Words are hashes of those that the entry shared with the query, so that a rating holds no text.
	Words     []uint32 `json:"words,omitempty"`
	Relevance float64  `json:"relevance,omitempty"`
}
