package memory

// Reason is why an entry was shown, where that is not a match of the prompt's words or meaning.
type Reason string

// The reasons.
const (
	ReasonBranch   Reason = "branch"
	ReasonLastWork Reason = "last_work"
	ReasonWrote    Reason = "wrote"
	ReasonCites    Reason = "cites"
	ReasonError    Reason = "error"
	ReasonFile     Reason = "file"
	ReasonSequel   Reason = "sequel"
)

// Clause ends the sentence "Shown because". It is empty for the zero reason.
func (r Reason) Clause() string {
	return map[Reason]string{
		ReasonBranch:   "it is earlier work on this branch",
		ReasonLastWork: "the prompt has no subject of its own, and this is the latest work",
		ReasonWrote:    "it wrote the lines being read",
		ReasonCites:    "it cites the file being read",
		ReasonError:    "it met the same error",
		ReasonFile:     "it changed the file that the prompt names",
		ReasonSequel:   "it is what later became of another entry's work",
	}[r]
}
