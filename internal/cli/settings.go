package cli

import (
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"
)

func (a *app) settingsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "settings",
		Short: "Show the settings file, with every default",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			current, err := a.settings.Load()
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
	cmd.AddCommand(&cobra.Command{
		Use:     "set KEY VALUE",
		Short:   "Change one setting",
		Long:    "Change one setting. This writes the file anew, with Bowhead's comments in place of any others.",
		Example: "  bowhead settings set halfLifeDays 60\n  bowhead settings set dream.enabled false\n  bowhead settings set exclude '[\"~/clients\"]'",
		Args:    cobra.ExactArgs(2),
		RunE:    func(_ *cobra.Command, args []string) error { return a.set(args[0], args[1]) },
	})
	return cmd
}

func (a *app) set(key, value string) error {
	current, err := a.settings.Load()
	if err != nil {
		return err
	}
	changed, err := current.With(fmt.Appendf(nil, "%s = %s", key, value))
	if err != nil {
		// The shell has taken the quotes off a text.
		quoted, _ := json.Marshal(value)
		var errQuoted error
		if changed, errQuoted = current.With(fmt.Appendf(nil, "%s = %s", key, quoted)); errQuoted != nil {
			if json.Valid([]byte(value)) {
				return err
			}
			return errQuoted
		}
	}
	if err := a.settings.Save(changed); err != nil {
		return err
	}
	return a.print(changed, func(p *printer) { p.line("Set %s in %s.", key, a.settings.Path) })
}
