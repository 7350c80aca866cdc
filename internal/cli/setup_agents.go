package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"bowhead/internal/agent"
	"bowhead/internal/agent/known"
	"bowhead/internal/setup"
)

func (a *app) machine(ctx context.Context) (agent.Machine, error) {
	home, errHome := os.UserHomeDir()
	place, errPlace := a.locator.Locate(ctx, ".")
	return agent.Machine{Home: home, Project: place.Root, Getenv: os.Getenv}, errors.Join(errHome, errPlace)
}

// launch says how an agent is to start this binary.
func (a *app) launch() (*setup.Launch, error) {
	binary, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("find this binary: %w", err)
	}
	launch := &setup.Launch{Binary: binary}
	if a.home != "" || os.Getenv("BOWHEAD_HOME") != "" || os.Getenv("XDG_DATA_HOME") != "" {
		launch.Home = a.env.Home
	}
	return launch, nil
}

func (a *app) setupAgentCommands() []*cobra.Command {
	var commands []*cobra.Command
	for _, which := range known.Agents() {
		var remove bool
		short := "Connect " + which.Title + ": " + which.Gets
		cmd := &cobra.Command{
			Use:   which.Name,
			Short: short,
			Long:  short + ".\nThe agent's other settings stay as they are. Run it again after moving or upgrading this binary.",
			Args:  cobra.NoArgs,
			RunE: func(cmd *cobra.Command, _ []string) error {
				if err := a.setupAgent(cmd.Context(), which, remove); err != nil || remove {
					return err
				}
				return a.offerNextSteps(cmd.Context())
			},
		}
		cmd.Flags().BoolVar(&remove, "remove", false, "take Bowhead out again; memories stay")
		commands = append(commands, cmd)
	}
	return commands
}

func (a *app) setupAgent(ctx context.Context, which agent.Agent, remove bool) error {
	machine, errMachine := a.machine(ctx)
	launch, errLaunch := a.launch()
	if err := errors.Join(errMachine, errLaunch); err != nil {
		return err
	}
	outcome := which.Title + " is connected. " + which.NextStep
	if remove {
		launch, outcome = nil, which.Title+" is not connected any more. Your memories stay in "+a.env.Home+"."
	}
	changed, err := setup.Apply(which.Files(machine), launch)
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

// foundAgent is an agent on this machine, with the state of its settings or the reason that they cannot be read.
type foundAgent struct {
	agent.Agent
	state setup.State
	err   error
}

func (a *app) foundAgents(ctx context.Context) ([]foundAgent, error) {
	machine, errMachine := a.machine(ctx)
	launch, errLaunch := a.launch()
	if err := errors.Join(errMachine, errLaunch); err != nil {
		return nil, err
	}
	var found []foundAgent
	for _, which := range known.Agents() {
		state, err := setup.Examine(which.Files(machine), launch)
		if _, errFolder := os.Stat(which.Folder(machine)); errFolder == nil || state != setup.Absent {
			found = append(found, foundAgent{which, state, err})
		}
	}
	return found, nil
}

// offerAgents offers to connect each agent on this machine. With nobody to ask, it names the commands.
func (a *app) offerAgents(ctx context.Context) error {
	found, err := a.foundAgents(ctx)
	if err != nil {
		return err
	}
	for _, which := range found {
		question, advice := "Connect "+which.Title+"?", which.Title+" can share this memory"
		if which.state == setup.Outdated {
			question, advice = "Bring "+which.Title+"'s settings up to date?", which.Title+"'s settings are out of date"
		}
		switch {
		case which.state == setup.Current || ctx.Err() != nil:
		case !a.agrees(ctx, question):
			a.warn("%s: bowhead setup %s", advice, which.Name)
		default:
			if err := a.setupAgent(ctx, which.Agent, false); err != nil {
				a.warn("Could not connect %s: %v", which.Title, err)
			}
		}
	}
	return ctx.Err()
}
