package cli

import (
	"time"

	"github.com/spf13/cobra"

	"bowhead/internal/remote"
)

func (a *app) queueCommand() *cobra.Command {
	// Each command ends by listing what is left.
	then := func(act func(*cobra.Command, *remote.Client, []string) error) func(*cobra.Command, []string) error {
		return func(cmd *cobra.Command, args []string) error {
			client, err := a.client(cmd.Context())
			if err == nil && act != nil {
				err = act(cmd, client, args)
			}
			if err != nil {
				return err
			}
			writes, err := client.Queue()
			if err != nil {
				return err
			}
			return a.print(map[string]any{"writes": writes, "count": len(writes)}, func(p *printer) { showQueue(p, writes) })
		}
	}
	send := &cobra.Command{
		Use: "send", Short: "Send the queue now, and try refused writes again", Args: cobra.NoArgs,
		RunE: then(func(cmd *cobra.Command, client *remote.Client, _ []string) error { return client.Send(cmd.Context()) }),
	}
	drop := &cobra.Command{
		Use: "drop ID", Short: "Give up a queued write", Args: cobra.ExactArgs(1),
		RunE: then(func(_ *cobra.Command, client *remote.Client, args []string) error { return client.Drop(args[0]) }),
	}
	cmd := parent("queue", "List the writes that wait for the server, or that it refused", send, drop)
	cmd.RunE = then(nil)
	return cmd
}

func showQueue(p *printer, writes []remote.Queued) {
	if len(writes) == 0 {
		p.line("Nothing is queued.")
		return
	}
	rows := [][]string{{"ID", "QUEUED", "PROJECT", "WRITE"}}
	for _, write := range writes {
		at := write.Caller.QueuedAt.Local().Format(time.DateTime)
		rows = append(rows, []string{write.ID, at, write.Caller.Place.Name, write.Operation + " " + string(write.Request)})
		if write.Refused != "" {
			rows = append(rows, []string{"↳ Refused: " + write.Refused})
		}
	}
	p.table(rows)
}
