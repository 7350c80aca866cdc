// Package episode derives pieces of work from a conversation's turns and tool calls, with no
// model and no store.
package episode
