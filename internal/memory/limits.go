package memory

// Limits on input, in bytes unless they count items. Input past one is refused, except that
// a captured turn and a prompt are cut, since nobody is there to shorten them.
const (
	MaxNote = 64 << 10
	MaxTurn = 64 << 10
	// MaxField bounds a title, a goal and a key.
	MaxField = 2 << 10
	// MaxName bounds an id, a session, a speaker, and each tag, keyword and label.
	MaxName = 256
	// MaxTags bounds the tags of one memory, and likewise its keywords and its labels.
	MaxTags  = 100
	MaxQuery = 16 << 10
	// MaxImportance bounds a note's importance. Anything above 4 ranks alike.
	MaxImportance = 1000
	// MaxResults bounds the limit of one search.
	MaxResults = 1000
	// MaxBulk bounds the memories that one request changes.
	MaxBulk = 20_000
	// MaxImportLine bounds one line of a JSON Lines file.
	MaxImportLine = 1 << 20
	// MaxRequest bounds one message over the plugin protocol, MCP or HTTP.
	MaxRequest = 16 << 20
)
