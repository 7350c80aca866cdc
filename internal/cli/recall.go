package cli

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"bowhead/internal/engine"
	"bowhead/internal/memory"
)

type recallOptions struct {
	request          engine.RecallRequest
	asOf             string
	levels, statuses []string
	batch, explain   bool
}

func (a *app) recallCommand() *cobra.Command {
	var o recallOptions
	cmd := &cobra.Command{
		Use:   "recall QUERY",
		Short: "Search notes and turns",
		Long: `Search the notes and turns of this project and the global notes, best first.
A query is a question, some words or an identifier, and may name a time ("last week", "上周").`,
		Example: `  bowhead recall "How do we deploy?"
  bowhead recall --as-of 2026-02-01 region`,
		Args: func(cmd *cobra.Command, args []string) error {
			if o.batch {
				return cobra.ExactArgs(0)(cmd, args)
			}
			return cobra.MinimumNArgs(1)(cmd, args)
		},
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, args []string) error { return a.recall(cmd.Context(), o, args) },
	}
	flags := cmd.Flags()
	flags.IntVar(&o.request.Limit, "limit", 0, "most results (default: the recallLimit setting)")
	flags.StringVar(&o.asOf, "as-of", "", "answer with what was known at this time, or at the end of this day")
	flags.BoolVar(&o.request.Peek, "peek", false, "leave freshness and the recall records alone")
	flags.BoolVar(&o.explain, "explain", false, "show each score's parts")
	flags.BoolVar(&o.batch, "batch", false, `read one {"query": …} a line from standard input`)
	flags.StringSliceVar(&o.levels, "level", nil, "only these levels")
	flags.StringSliceVar(&o.statuses, "status", nil, "these statuses, or all (default active,stale)")
	flags.StringVar(&o.request.Tag, "tag", "", "only memories with this tag")
	flags.BoolVar(&o.request.AllProjects, "all-projects", false, "search every project")
	completeWith(cmd, "level", choices(memory.Levels()...))
	completeWith(cmd, "status", choices(append(memory.Statuses(), "all")...))
	return cmd
}

func (a *app) recall(ctx context.Context, o recallOptions, args []string) (err error) {
	req := o.request
	req.Levels, req.Statuses = named[memory.Level](o.levels), statuses(o.statuses)
	req.AsOf, err = a.parseTime("as-of", o.asOf, true)
	if err != nil {
		return err
	}
	answer := func(query string) error {
		req.Query = query
		return run(ctx, a, engine.Service.Recall, req, func(p *printer, found engine.Entries) {
			p.entries(found.Entries, o.explain)
			if found.Count == 0 {
				p.line("No memory matches.")
			}
		})
	}
	if o.batch {
		return a.eachQuery(answer)
	}
	query, err := a.text(args, memory.MaxQuery)
	if err != nil {
		return err
	}
	return answer(query)
}

func (a *app) eachQuery(answer func(string) error) error {
	lines := bufio.NewScanner(a.input())
	lines.Buffer(nil, memory.MaxImportLine)
	number := 1
	for ; lines.Scan(); number++ {
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		var line struct{ Query string }
		if json.Unmarshal(lines.Bytes(), &line) != nil {
			return memory.Errorf(memory.Invalid, `line %d is not a query; write it like {"query": "deploy target"}`, number)
		}
		if err := answer(line.Query); err != nil {
			return fmt.Errorf("line %d: %w", number, err)
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return memory.Errorf(memory.TooLarge, "line %d is over the limit of %d bytes; shorten it", number, memory.MaxImportLine)
	}
	return lines.Err()
}
