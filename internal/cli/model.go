package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"bowhead/internal/embed"
	"bowhead/internal/meaning"
	"bowhead/internal/memory"
)

func (a *app) modelCommand() *cobra.Command {
	var names []string
	for _, listed := range embed.Catalogue() {
		names = append(names, listed.Name)
	}
	pull := &cobra.Command{
		Use:   "pull [NAME]",
		Short: "Download the configured model or the named one, or repair it",
		Long: "Download the configured model, or the named one, and check it against pinned checksums.\n" +
			"It goes on where an earlier try stopped, and replaces damaged files. HF_ENDPOINT names a mirror of Hugging Face.",
		Args: cobra.MaximumNArgs(1), ValidArgs: names,
		RunE: func(cmd *cobra.Command, args []string) error { return a.pullModel(cmd.Context(), args) },
	}
	list := &cobra.Command{
		Use: "list", Short: "List the models that can be downloaded", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return a.listModels() },
	}
	return parent("model", "Get a model for recall by meaning", pull, list)
}

func (a *app) modelChoice() (embed.Choice, error) {
	current, err := a.settings.Load()
	return meaning.Choice(a.env, current), err
}

type listedModel struct {
	Name       string `json:"name"`
	Summary    string `json:"summary"`
	Bytes      int64  `json:"bytes"`
	Downloaded bool   `json:"downloaded"`
	// Chosen is true for the configured model.
	Chosen bool `json:"chosen"`
}

func describeModel(listed embed.Listed, choice embed.Choice) listedModel {
	chosen, _ := choice.Listed()
	return listedModel{listed.Name, listed.Summary, listed.Bytes(), listed.Downloaded(choice.Models), chosen.Name == listed.Name}
}

func (a *app) listModels() error {
	choice, err := a.modelChoice()
	if err != nil {
		return err
	}
	var models []listedModel
	var rows [][]string
	for _, listed := range embed.Catalogue() {
		model := describeModel(listed, choice)
		var state []string
		if model.Chosen {
			state = append(state, "chosen")
		}
		if model.Downloaded {
			state = append(state, "downloaded")
		}
		models, rows = append(models, model), append(rows, []string{model.Name, listed.Size(), strings.Join(state, ", "), model.Summary})
	}
	return a.print(map[string]any{"models": models, "folder": choice.Models}, func(p *printer) {
		p.table(rows)
		p.line("\nDownloads go to %s.", choice.Models)
	})
}

func (a *app) pullModel(ctx context.Context, args []string) error {
	choice, err := a.modelChoice()
	if err != nil {
		return err
	}
	wanted := choice
	if len(args) > 0 {
		wanted = embed.Choice{Name: args[0], Models: choice.Models}
	}
	listed, found := wanted.Listed()
	if !found {
		return memory.Errorf(memory.Invalid, "the model %q is not one to download; name one from `bowhead model list`", wanted.Name)
	}
	bar := a.newBar("Downloading", true)
	err = listed.Pull(ctx, choice.Models, a.env.Hub, func(done int64) { bar.show(done, listed.Bytes()) })
	bar.end()
	if err != nil {
		return err
	}
	// The first opening prepares the model, which no prompt should have to wait for.
	model, err := wanted.Open()
	if err != nil {
		return err
	}
	defer model.Close()
	pulled := describeModel(listed, choice)
	return a.print(pulled, func(p *printer) {
		p.line("%s (%s) is ready.", listed.Name, listed.Size())
		if pulled.Chosen {
			p.line("Memories are embedded in the background while an agent runs. To do it now, run: bowhead index")
		} else {
			p.line("To use it, set embedding.model to its name in the settings.")
		}
	})
}

// offerModel tells of the configured model if it is not downloaded, and at a terminal asks whether to get it.
func (a *app) offerModel(ctx context.Context) error {
	choice, err := a.modelChoice()
	listed, found := choice.Listed()
	if err != nil || !found || listed.Downloaded(choice.Models) || a.json {
		return err
	}
	a.warn("Recall goes by words. With a model (%s, run on this machine) it also finds paraphrases and other languages.", listed.Size())
	if a.agrees(ctx, "Download it now?") {
		return a.pullModel(ctx, nil)
	}
	a.warn("To get it, run: bowhead model pull")
	return nil
}
