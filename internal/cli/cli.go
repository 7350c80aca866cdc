// Package cli is the bowhead command. Each command decodes its arguments, calls the engine and
// prints the result. Standard output carries only results or protocol.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"bowhead/internal/memory"
	"bowhead/internal/version"
)

const exitCodes = `Exit codes:
  0  success
  1  an unexpected failure
  2  bad usage or input; nothing was changed
  3  no such memory or project, or an id that fits several
  4  not allowed, or memory is switched off here
  5  the store or the server is unavailable; a later try may work
  6  the store or the log is damaged`

func exitCode(err error) int {
	switch memory.CodeOf(err) {
	case memory.Invalid, memory.TooLarge:
		return 2
	case memory.NotFound, memory.Ambiguous:
		return 3
	case memory.Unauthorized, memory.Forbidden, memory.Off:
		return 4
	case memory.Unavailable:
		return 5
	case memory.Damaged:
		return 6
	}
	return 1
}

// Main runs the command line of this process and returns its exit code.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)

	a := &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	cmd, err := a.root().ExecuteContextC(ctx)
	if err != nil && !a.started {
		err = memory.Errorf(memory.Invalid, "%w\nSee `%s --help`", err, cmd.CommandPath())
	}
	if err = errors.Join(err, a.close()); err != nil {
		fmt.Fprintln(a.stderr, "bowhead:", printable(err.Error()))
		return exitCode(err)
	}
	return 0
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "bowhead",
		Short: "Long-term memory for coding agents",
		Long: "Bowhead is long-term memory for coding agents.\nThe working directory selects the project. " +
			"An id may be shortened to its start.\n\n" + exitCodes,
		Version:       version.Number,
		SilenceUsage:  true,
		SilenceErrors: true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			if err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups()); err != nil {
				return err
			}
			return a.start()
		},
	}
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print the result as JSON")
	root.PersistentFlags().StringVar(&a.project, "project", "", "work in this known project (a name or an id) instead of the working directory's")
	root.PersistentFlags().StringVar(&a.home, "home", "", "keep all state in this `folder`, in place of BOWHEAD_HOME")
	completeWith(root, "project", a.completeProjects)

	group := func(id, title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: id, Title: title})
		for _, command := range commands {
			command.GroupID = id
			root.AddCommand(command)
		}
	}
	group("find", "Find:",
		a.recallCommand(),
		a.listCommand(),
		a.showCommand(),
		a.historyCommand(),
		a.contextCommand(),
		a.recordsCommand(),
		a.sessionsCommand(),
		a.blameCommand(),
	)
	group("change", "Change:",
		a.rememberCommand(),
		a.editCommand(),
		a.pinCommand(),
		a.unpinCommand(),
		a.confirmCommand(),
		a.markCommand(),
		a.forgetCommand(),
		a.restoreCommand(),
		a.eraseCommand(),
		a.reinstateCommand(),
		a.reviewCommand(),
	)
	group("store", "Look after the store:",
		a.statusCommand(),
		a.doctorCommand(),
		a.auditCommand(),
		a.backupCommand(),
		a.uiCommand(),
		a.dreamCommand(),
		a.workCommand(),
		a.settingsCommand(),
		a.projectCommand(),
		a.evalCommand(),
		a.importCommand(),
		a.exportCommand(),
		a.modelCommand(),
		a.indexCommand(),
		a.rescanCommand(),
	)
	group("connect", "Connect agents:",
		a.setupCommand(),
		a.backfillCommand(),
		a.mcpCommand(),
		a.serveCommand(),
		a.hookCommand(),
		a.tidyCommand(),
		a.rpcCommand(),
	)
	group("team", "Work in a team:",
		a.loginCommand(),
		a.logoutCommand(),
		a.uploadCommand(),
		a.queueCommand(),
		a.memberCommand(),
		a.userCommand(),
		a.tokenCommand(),
	)
	return root
}

// parent returns a command that only holds others. Unlike cobra's, it refuses one that it does not have.
func parent(use, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use: use, Short: short, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(commands...)
	return cmd
}
