// Command bowhead is long-term memory for coding agents.
package main

import (
	"os"
	// Windows and small containers have no zone database of their own.
	_ "time/tzdata"

	"bowhead/internal/cli"
)

func main() { os.Exit(cli.Main()) }
