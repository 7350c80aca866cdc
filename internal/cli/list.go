package cli

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"bowhead/internal/engine"
	"bowhead/internal/memory"
)

func (a *app) listCommand() *cobra.Command {
	var req engine.ListRequest
	var levels, wanted []string
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the notes of this project and the global ones",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			req.Levels, req.Statuses = named[memory.Level](levels), statuses(wanted)
			return run(cmd.Context(), a, engine.Service.List, req, func(p *printer, page engine.Page) {
				switch p.entries(page.Entries.Entries, false); {
				case page.Total == 0:
					p.line("Nothing here yet. `bowhead remember TEXT` keeps a note; --status all and --all-projects list more.")
				case page.Count < page.Total:
					p.line("%d of %d; --limit 0 lists them all.", page.Count, page.Total)
				}
			})
		},
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&wanted, "status", nil, "active (the default), stale, archived, superseded, trashed or all")
	flags.StringSliceVar(&levels, "level", nil, "only these levels; turn lists turns")
	flags.StringVar(&req.Tag, "tag", "", "only notes with this tag")
	flags.StringVar(&req.Label, "label", "", "only notes with this label")
	flags.StringVar(&req.Session, "session", "", "only what this session wrote")
	flags.BoolVar(&req.Pinned, "pinned", false, "only pinned notes")
	flags.BoolVar(&req.AllProjects, "all-projects", false, "list every project")
	flags.IntVar(&req.Limit, "limit", 50, "most entries, newest first; 0 is no limit")
	flags.IntVar(&req.Offset, "offset", 0, "entries to skip")
	completeWith(cmd, "level", choices(memory.Levels()...))
	completeWith(cmd, "status", choices(append(memory.Statuses(), "all")...))
	return cmd
}

func (a *app) showCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "show ID",
		Short:             "Show one memory in full, with the turns that it came from",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeIDs(),
		RunE: func(cmd *cobra.Command, args []string) error {
			return run(cmd.Context(), a, engine.Service.Show, engine.IDRequest{ID: args[0]}, showDetail)
		},
	}
}

func showDetail(p *printer, d engine.Detail) {
	p.line("%s\n", d.Content)
	local := func(t time.Time) string { return t.Local().Format(time.DateTime) }
	fresh := fmt.Sprintf("%.0f%%, last used %s", 100*d.Freshness, local(d.UsedAt))
	if d.Pinned {
		fresh = "pinned"
	}
	p.fields(
		[2]string{"ID", d.ID},
		[2]string{"Title", d.Title},
		[2]string{"Level", strings.TrimSpace(string(d.Level) + " " + d.Subcategory)},
		[2]string{"Status", string(d.Status)},
		[2]string{"Superseded by", d.SupersededBy},
		[2]string{"Project", d.Project},
		[2]string{"Tags", strings.Join(d.Tags, ", ")},
		[2]string{"Keywords", strings.Join(d.Keywords, ", ")},
		[2]string{"Labels", strings.Join(d.Labels, ", ")},
		[2]string{"Key", d.Key},
		[2]string{"Goal", d.Goal},
		[2]string{"Importance", strconv.Itoa(d.Importance)},
		[2]string{"Freshness", fresh},
		[2]string{"Written by", strings.Join([]string{cmp.Or(d.Speaker, string(d.Writer)), d.Author, d.Origin}, " ")},
		[2]string{"Session", d.Session},
		[2]string{"Created", local(d.CreatedAt)},
		[2]string{"Updated", local(d.UpdatedAt)},
		[2]string{"Notice", strings.Join(d.Notices, " ")},
	)
	if len(d.Surroundings) > 0 {
		p.line("")
		p.entries(d.Surroundings, false)
	}
}

func (a *app) historyCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "history ID",
		Short:             "Show every version of a fact, oldest first",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeIDs(),
		RunE: func(cmd *cobra.Command, args []string) error {
			return run(cmd.Context(), a, engine.Service.History, engine.IDRequest{ID: args[0]}, func(p *printer, versions engine.Entries) {
				p.entries(versions.Entries, false)
			})
		},
	}
}
