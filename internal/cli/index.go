package cli

import (
	"github.com/spf13/cobra"

	"bowhead/internal/engine"
)

func (a *app) indexCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "index",
		Short: "Embed the memories that still wait for it",
		Long: "Embed every memory that has no vector from the configured model, on all cores, and drop the vectors of other models.\n" +
			"An agent's Bowhead does the same in the background, more slowly. If this is stopped, the next run goes on from there.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			bar := a.newBar("Embedding", false)
			result, err := ask(cmd.Context(), a, (*engine.Engine).Index, engine.IndexRequest{
				Progress: func(done, total int) { bar.show(int64(done), int64(total)) },
			})
			bar.end()
			if err != nil {
				return err
			}
			return a.print(result, func(p *printer) {
				if result.Model.State == engine.ModelReady {
					p.line("Embedded %s.", counted(result.Embedded, "memory", "memories"))
				}
				p.line("Recall is %s.", result.Model)
			})
		},
	}
}
