package memory

// Outcome is what an import did with one memory, or would do in a dry run.
type Outcome string

// The outcomes.
const (
	OutcomeImported Outcome = "imported"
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
