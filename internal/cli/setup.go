package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/natefinch/atomic"
	"github.com/spf13/cobra"

	"bowhead/internal/memory"
	"bowhead/internal/setup"
)

func (a *app) setupCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "setup",
		Short: "Install into DSH, and offer to connect the other agents on this machine",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			dsh, err := setup.FindDSH()
			if errors.Is(err, memory.NotFound) {
				return a.explainMCP(cmd.Context())
			}
			if err != nil {
				return err
			}
			return a.installIntoDSH(cmd.Context(), dsh, setup.DSHProfiles())
		},
	}
	cmd.AddCommand(a.setupDSHCommand())
	cmd.AddCommand(a.setupAgentCommands()...)
	cmd.PostRunE = func(cmd *cobra.Command, _ []string) error { return a.offerAgents(cmd.Context()) }
	return cmd
}

func (a *app) setupDSHCommand() *cobra.Command {
	var profiles []string
	var remove bool
	var pack string
	cmd := &cobra.Command{
		Use:   "dsh",
		Short: "Install the plugin into DeepSeek Harness, or upgrade or remove it",
		Long: "Install the plugin into DeepSeek Harness, with a copy of this binary. Run it again to upgrade.\n" +
			"It needs dsh (on the PATH, or named by DSH_BIN) and pnpm, and no network.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("pack") {
				return a.packForDSH(pack)
			}
			if len(profiles) == 0 {
				return memory.Errorf(memory.Invalid, "--profile is empty; name a profile, such as web")
			}
			dsh, err := setup.FindDSH()
			if err != nil {
				return err
			}
			if remove {
				return a.removeFromDSH(cmd.Context(), dsh, profiles)
			}
			return a.installIntoDSH(cmd.Context(), dsh, profiles)
		},
	}
	cmd.Flags().StringSliceVar(&profiles, "profile", setup.DSHProfiles(), "the DSH profile; may be repeated")
	cmd.Flags().BoolVar(&remove, "remove", false, "take the plugin out; memories stay")
	cmd.Flags().StringVar(&pack, "pack", "", "only write the plugin's package to this `FILE.tgz`")
	cmd.MarkFlagsMutuallyExclusive("pack", "remove")
	return cmd
}

func packSelf() ([]byte, error) {
	binary, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("find this binary: %w", err)
	}
	return setup.PackDSH(binary)
}

func (a *app) packForDSH(path string) error {
	if path == "" {
		return memory.Errorf(memory.Invalid, "--pack is empty; name a file, such as dsh-bowhead.tgz")
	}
	tarball, err := packSelf()
	if err != nil {
		return err
	}
	if err := atomic.WriteFile(path, bytes.NewReader(tarball)); err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	return a.print(map[string]string{"package": path}, func(p *printer) {
		p.line("Wrote %s. Install it with: dsh plugin --profile web add <its full path>", path)
	})
}

func (a *app) installIntoDSH(ctx context.Context, dsh *setup.DSH, profiles []string) error {
	tarball, err := packSelf()
	if err != nil {
		return err
	}
	for _, profile := range profiles {
		if err := dsh.Install(ctx, profile, tarball); err != nil {
			return err
		}
	}
	err = a.print(map[string][]string{"installed": profiles}, func(p *printer) {
		for _, profile := range profiles {
			p.line("Installed into DSH's %s profile.", profile)
		}
		p.line("Restart DSH; /memory status shows that it works. To let it know your earlier sessions, run: bowhead backfill")
		if !slices.Contains(profiles, setup.DesktopProfile) {
			mentionDesktop(p)
		}
	})
	if err != nil {
		return err
	}
	return a.offerNextSteps(ctx)
}

func mentionDesktop(p *printer) {
	if setup.HasDesktop() {
		p.line("The desktop app of DeepSeek Harness has plugins of its own. To install there, %s", setup.DesktopAdvice)
	}
}

func (a *app) removeFromDSH(ctx context.Context, dsh *setup.DSH, profiles []string) error {
	removed := []string{}
	for _, profile := range profiles {
		wasThere, err := dsh.Remove(ctx, profile)
		if err != nil {
			return err
		}
		if wasThere {
			removed = append(removed, profile)
		}
	}
	return a.print(map[string][]string{"removed": removed}, func(p *printer) {
		for _, profile := range removed {
			p.line("Removed from DSH's %s profile.", profile)
		}
		if len(removed) == 0 {
			p.line("The plugin is not installed there.")
		}
		p.line("Your memories stay in %s.", a.env.Home)
	})
}

func (a *app) explainMCP(ctx context.Context) error {
	binary, err := os.Executable()
	if err != nil {
		return fmt.Errorf("find this binary: %w", err)
	}
	config := map[string]any{"mcpServers": map[string]any{"bowhead": map[string]any{"command": binary, "args": []string{"mcp"}}}}
	text, err := json.Marshal(config)
	if err != nil {
		return err
	}
	err = a.print(config, func(p *printer) {
		p.line("DeepSeek Harness was not found. Once dsh is on the PATH, or named by DSH_BIN, run: bowhead setup dsh")
		mentionDesktop(p)
		p.line("Any MCP client can use Bowhead now. Add this to its settings:\n\n  %s\n", text)
	})
	if err != nil {
		return err
	}
	return a.offerNextSteps(ctx)
}

func (a *app) backfillCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "backfill",
		Short: "Capture the sessions that DSH stored before Bowhead saw them",
		Long: "Capture the sessions that DSH stored before Bowhead saw them, each into its own project.\n" +
			"It starts DSH to read them, and calls no model. Running it again adds only what is new.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			dsh, errDSH := setup.FindDSH()
			binary, errBinary := os.Executable()
			if err := errors.Join(errDSH, errBinary); err != nil {
				return err
			}
			outcome, err := dsh.Backfill(cmd.Context(), binary)
			if err != nil {
				return err
			}
			return a.print(outcome, func(p *printer) {
				p.line("Read %s and captured %s.", counted(outcome.Sessions, "session", "sessions"), counted(outcome.Turns, "new turn", "new turns"))
				for _, problem := range outcome.Unreadable {
					p.line("Could not read %s", problem)
				}
			})
		},
	}
}

// offerNextSteps follows a setup that has worked, so a step that fails is only reported.
func (a *app) offerNextSteps(ctx context.Context) error {
	if err := a.offerImport(ctx); err != nil {
		a.warn("Could not import what other plugins and agents have kept: %v", err)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err := a.offerModel(ctx); err != nil {
		a.warn("Could not get the model: %v", err)
	}
	return ctx.Err()
}
