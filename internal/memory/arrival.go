package memory

// Batch is what one transaction of an import brings.
type Batch struct {
	Memories []Portable `json:"memories"`
	// Listings follow the items that they name.
	Listings []Listing `json:"listings,omitempty"`
	// Survey asks which documents have notes in one place.
	Survey *Home `json:"survey,omitempty"`
	// DryRun checks the batch and says what would become of it.
	DryRun bool `json:"dry_run,omitempty"`
}

// Home is where a document's notes land. Its fields mean what those of a Portable do.
type Home struct {
	Scope Scope  `json:"scope,omitempty"`
	Place *Place `json:"place,omitempty"`
}

// Listing names all the notes that a Markdown file holds now. Any others have left it.
type Listing struct {
	Home
	Document string   `json:"document"`
	IDs      []string `json:"ids"`
}

// Imported reports on a batch.
type Imported struct {
	// Arrivals match its memories one to one.
	Arrivals []Arrival `json:"arrivals"`
	// Retired counts the notes that went to the archive, as no document holds them any more.
	Retired int `json:"retired,omitempty"`
	// Documents answer its survey.
	Documents []string `json:"documents,omitempty"`
}

// Outcome is what an import did with one memory, or would do in a dry run.
type Outcome string

// The outcomes.
const (
	OutcomeImported Outcome = "imported"
	// OutcomeUpdated means that the store had it, and takes a later change from the source.
	OutcomeUpdated Outcome = "updated"
	// OutcomePresent means that the store has it already, perhaps edited or trashed since.
	OutcomePresent Outcome = "present"
	// OutcomeRemoved means that the store had it, and it was erased or dropped.
	OutcomeRemoved Outcome = "removed"
	// OutcomeExcluded means that the settings switch memory off for its project.
	OutcomeExcluded Outcome = "excluded"
)

// Arrival reports on one memory of an import.
type Arrival struct {
	Outcome Outcome `json:"outcome"`
	// ID is the memory's id in this store. It differs from the source's if another memory has that.
	ID string `json:"id"`
	// Project is the name of the project that it landed in, and empty if it is global.
	Project  string `json:"project,omitempty"`
	Redacted bool   `json:"redacted,omitempty"`
}
