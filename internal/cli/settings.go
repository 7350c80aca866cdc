package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"bowhead/internal/engine"
	"bowhead/internal/settings"
)

func (a *app) settingsCommand() *cobra.Command {
	var defaults bool
	cmd := &cobra.Command{
		Use:   "settings",
		Short: "Show the settings file, with every default",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			current, err := a.settings.Load()
			if defaults {
				current, err = settings.Default(), nil
			}
			if err != nil {
				return err
			}
			text, err := current.TOML()
			if err != nil {
				return err
			}
			return a.print(current, func(p *printer) { p.line("# %s\n\n%s", a.settings.Path, text) })
		},
	}
	cmd.Flags().BoolVar(&defaults, "defaults", false, "show the defaults, whatever the file says")
	cmd.AddCommand(&cobra.Command{
		Use:     "set KEY VALUE",
		Short:   "Change one setting",
		Long:    "Change one setting, and leave the rest of the file as it is. This also repairs a line that cannot be read.",
		Example: "  bowhead settings set halfLifeDays 60\n  bowhead settings set dream.enabled false\n  bowhead settings set exclude '[\"~/clients/*\"]'",
		Args:    cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := a.settings.Set(args[0], args[1]); err != nil {
				return err
			}
			if strings.EqualFold(args[0], "maxTurns") {
				defer a.warnOfLimit(cmd.Context())
			}
			return a.showChange("Set " + args[0] + " in")
		},
	}, &cobra.Command{
		Use:   "unset KEY",
		Short: "Take a key out of the file, so that its default holds",
		Args:  cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if err := a.settings.Unset(args[0]); err != nil {
				return err
			}
			return a.showChange("Took " + args[0] + " out of")
		},
	})
	return cmd
}

func (a *app) showChange(done string) error {
	changed, err := a.settings.Load()
	if err != nil {
		return fmt.Errorf("that is saved, but the file has another mistake: %w", err)
	}
	return a.print(changed, func(p *printer) { p.line("%s %s.", done, a.settings.Path) })
}

// warnOfLimit says what maxTurns is about to cost, while there is time to raise it again.
func (a *app) warnOfLimit(ctx context.Context) {
	status, err := ask(ctx, a, (*engine.Engine).Status, engine.None{})
	if err != nil || status.OverLimit == 0 {
		return
	}
	first := "after making a backup"
	if a.env.DatabaseURL != "" {
		first = "so run pg_dump first"
	}
	a.warn("The next write drops the oldest %s, %s. To keep them, raise maxTurns before then.", counted(status.OverLimit, "turn", "turns"), first)
}
