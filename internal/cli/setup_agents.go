package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"bowhead/internal/setup"
)

func (a *app) agents(ctx context.Context) ([]setup.Agent, error) {
	home, errHome := os.UserHomeDir()
	place, errPlace := a.locator.Locate(ctx, ".")
	return setup.Agents(home, place.Root, os.Getenv), errors.Join(errHome, errPlace)
}

func (a *app) setupAgentCommands() []*cobra.Command {
	return []*cobra.Command{
		a.setupAgentCommand("claude", "Connect Claude Code: the tools, and hooks that inject and capture"),
		a.setupAgentCommand("codex", "Connect Codex: the tools"),
		a.setupAgentCommand("cursor", "Connect Cursor in this project: the tools"),
	}
}

func (a *app) setupAgentCommand(name, short string) *cobra.Command {
	var remove bool
	cmd := &cobra.Command{
		Use:   name,
		Short: short,
		Long:  short + ".\nThe agent's other settings stay as they are. Run it again after moving this binary.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			agents, err := a.agents(cmd.Context())
			if err != nil {
				return err
			}
			return a.setupAgent(agents[slices.IndexFunc(agents, func(agent setup.Agent) bool { return agent.Name == name })], remove)
		},
	}
	cmd.Flags().BoolVar(&remove, "remove", false, "take Bowhead out again; memories stay")
	return cmd
}

func (a *app) setupAgent(agent setup.Agent, remove bool) error {
	binary, err := os.Executable()
	if err != nil {
		return fmt.Errorf("find this binary: %w", err)
	}
	launch := setup.Launch{Binary: binary}
	if a.home != "" || os.Getenv("BOWHEAD_HOME") != "" || os.Getenv("XDG_DATA_HOME") != "" {
		launch.Home = a.env.Home
	}
	var changed []string
	outcome := agent.Title + " is connected. Restart it to start using Bowhead."
	if remove {
		changed, err = agent.Disconnect()
		outcome = agent.Title + " is not connected any more. Your memories stay in " + a.env.Home + "."
	} else {
		changed, err = agent.Connect(launch)
	}
	if err != nil {
		return err
	}
	return a.print(map[string][]string{"changed": changed}, func(p *printer) {
		for _, path := range changed {
			p.line("Changed %s", path)
		}
		p.line("%s", outcome)
	})
}

// mentionAgents names the command for each other agent that is on this machine.
func (a *app) mentionAgents(ctx context.Context) error {
	agents, err := a.agents(ctx)
	if err != nil {
		return err
	}
	for _, agent := range agents {
		if _, err := os.Stat(agent.Folder); err == nil {
			a.warn("%s can share this memory: bowhead setup %s", agent.Title, agent.Name)
		}
	}
	return nil
}
