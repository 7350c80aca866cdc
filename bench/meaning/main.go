// Command meaning embeds each line of its input as a query, on one core, and prints the vector.
// encoder.py drives and times it.
package main

import (
	"bufio"
	"context"
	"encoding/json"
	"log"
	"os"

	"bowhead/internal/embed"
)

func main() {
	model, err := embed.Choice{Models: os.Getenv("BOWHEAD_MODELS")}.Open()
	if err != nil {
		log.Fatal(err)
	}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		vectors, err := model.Embed(context.Background(), embed.Query, []string{lines.Text()}, 1)
		if err == nil {
			err = json.NewEncoder(os.Stdout).Encode(vectors[0])
		}
		if err != nil {
			log.Fatal(err)
		}
	}
}
