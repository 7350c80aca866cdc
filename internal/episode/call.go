package episode

// CallKind says what a tool call did.
type CallKind string

// The kinds of call that leave a trace or bring a reminder. A host leaves other tools out.
const (
	Read    CallKind = "read"
	Edit    CallKind = "edit"
	Command CallKind = "command"
)

// Call is one of the agent's tool calls, whichever host made it. A failed read or edit is no call.
type Call struct {
	Kind CallKind `json:"kind"`
	// Path is the file that was read or edited: absolute, or relative to the project's top folder.
	Path string `json:"path,omitempty"`
	// Command is the command line, and Failed is true if it ended with an error.
	Command string `json:"command,omitempty"`
	Failed  bool   `json:"failed,omitempty"`

	// Text is the lines that were read, without line numbers, or those that were written, or all
	// the output of a failed command. Replaced is what an edit took out. Neither is ever encoded,
	// so code and output cannot reach a disk or a server.
	Text     string `json:"-"`
	Replaced string `json:"-"`
}
