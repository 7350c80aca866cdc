package cli

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"bowhead/internal/eval"
	"bowhead/internal/memory"
	"bowhead/internal/settings"
)

func (a *app) evalCommand() *cobra.Command {
	var sessions, blocks bool
	cmd := &cobra.Command{
		Use:   "eval PATH",
		Short: "Score recall on a corpus, or replay recorded sessions",
		Long: "Score recall on the corpus in the folder PATH, or on each corpus in its folders. Your own memories are not touched.\n" +
			"A corpus is two JSON Lines files:\n" +
			"  memories.jsonl   id, content; optionally created_at, session, level, speaker, tags\n" +
			"  questions.jsonl  query, evidence (a list of ids); optionally category, asked_at\n" +
			"recall@k is the mean share of a question's evidence among its first k results.\n\n" +
			"With --sessions, PATH is a recording: JSON Lines of at, session, kind and, optionally, branch. The kinds are\n" +
			"  prompt, answer   text\n" +
			"  read, edit       path, text (the lines); an edit may have replaced\n" +
			"  command          command; failed, with its output as text\n" +
			"  compact\n" +
			"Any event may list in related the earlier sessions that its own has to do with.",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			current, err := a.settings.Load()
			if err != nil {
				return err
			}
			if sessions || blocks {
				return a.replay(cmd.Context(), args[0], current.Embedding, blocks)
			}
			corpora, err := eval.Read(args[0])
			if err != nil {
				return err
			}
			var report eval.Report
			bar := a.newBar("Scoring", false)
			defer bar.end()
			for done, corpus := range corpora {
				bar.show(int64(done), int64(len(corpora)))
				if err := report.Run(cmd.Context(), corpus, a.env, current.Embedding); err != nil {
					return fmt.Errorf("score %s: %w", corpus.Name, err)
				}
			}
			bar.end()
			return a.print(report, func(p *printer) { showScores(p, report) })
		},
	}
	cmd.Flags().BoolVar(&sessions, "sessions", false, "replay a recording of sessions, and count what the model would be shown")
	cmd.Flags().BoolVar(&blocks, "blocks", false, "as --sessions, and print every block")
	return cmd
}

func (a *app) replay(ctx context.Context, path string, model settings.Embedding, blocks bool) error {
	events, err := eval.ReadEvents(path)
	if err != nil {
		return err
	}
	bar := a.newBar("Replaying", false)
	replay, err := eval.Play(ctx, events, a.env, model, func(done int) { bar.show(int64(done), int64(len(events))) })
	bar.end()
	if err != nil {
		return err
	}
	return a.print(replay, func(p *printer) {
		counts := map[memory.RecordKind]int{}
		for _, b := range replay.Blocks {
			counts[b.Moment]++
			if blocks {
				e := events[b.Event-1]
				p.line("=== %s %s: %s\n%s\n", e.Session, e.Kind, memory.Cut(cmp.Or(e.Command, e.Path, e.Text), memory.MaxName), b.Text)
			}
		}
		rows := [][]string{{"MOMENT", "BLOCKS"}}
		for _, moment := range slices.Sorted(maps.Keys(counts)) {
			rows = append(rows, []string{string(moment), strconv.Itoa(counts[moment])})
		}
		p.table(rows)
		p.line("%.0f tokens a prompt over %s. Of %s from other sessions, %d came from one marked as related.",
			replay.TokensPerPrompt, counted(replay.Prompts, "prompt", "prompts"), counted(replay.Quoted, "entry", "entries"), replay.Related)
	})
}

func showScores(p *printer, report eval.Report) {
	rows := [][]string{{"SET", "CATEGORY", "QUESTIONS", "RECALL@5", "RECALL@10"}}
	for _, s := range report.Scores {
		rows = append(rows, []string{s.Set, cmp.Or(s.Category, "all"), strconv.Itoa(s.Questions), fmt.Sprintf("%.1f", s.RecallAt5), fmt.Sprintf("%.1f", s.RecallAt10)})
	}
	p.table(rows)
	p.line("Model: %s", cmp.Or(report.Model, "none, words alone"))
}
