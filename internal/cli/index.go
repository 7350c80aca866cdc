package cli

import "github.com/spf13/cobra"

func (a *app) indexCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "index",
		Short: "Embed the memories that still wait for it",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return a.print(map[string]int{"embedded": 0}, func(p *printer) { p.line("There is no model, so recall is by words alone.") })
		},
	}
}
