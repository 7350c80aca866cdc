package cli

import (
	"strings"

	"github.com/mattn/go-runewidth"
	"github.com/spf13/cobra"

	"bowhead/internal/engine"
	"bowhead/internal/memory"
)

func completeWith(cmd *cobra.Command, flag string, complete cobra.CompletionFunc) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, complete))
}

func choices[T ~string](values ...T) cobra.CompletionFunc {
	words := make([]cobra.Completion, len(values))
	for i, value := range values {
		words[i] = string(value)
	}
	return cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)
}

// completeIDs offers the newest notes with these statuses, each with the start of its text.
func (a *app) completeIDs(statuses ...memory.Status) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		page, err := ask(cmd.Context(), a, engine.Service.List, engine.ListRequest{Statuses: statuses, Limit: 200})
		if err != nil {
			return nil, cobra.ShellCompDirectiveError
		}
		var offers []cobra.Completion
		for _, e := range page.Entries.Entries {
			if strings.HasPrefix(e.ID, typed) {
				hint := runewidth.Truncate(printable(strings.Join(strings.Fields(e.Content), " ")), 60, "…")
				offers = append(offers, cobra.CompletionWithDesc(e.ID, hint))
			}
		}
		return offers, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
	}
}

func (a *app) completeProjects(cmd *cobra.Command, _ []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	a.project = ""
	listed, err := ask(cmd.Context(), a, engine.Service.Projects, engine.None{})
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	var offers []cobra.Completion
	for _, p := range listed.Projects {
		offers = append(offers, printable(p.Name))
	}
	return offers, cobra.ShellCompDirectiveNoFileComp
}
