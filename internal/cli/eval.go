package cli

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"bowhead/internal/eval"
)

func (a *app) evalCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "eval DIR",
		Short: "Score recall on a corpus of memories and questions",
		Long: "Score recall on the corpus in DIR, or on each corpus in its folders. Your own memories are not touched.\n" +
			"A corpus is two JSON Lines files:\n" +
			"  memories.jsonl   id, content; optionally created_at, session, level, speaker, tags\n" +
			"  questions.jsonl  query, evidence (a list of ids); optionally category, asked_at\n" +
			"recall@k is the mean share of a question's evidence among its first k results.",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			current, err := a.settings.Load()
			if err != nil {
				return err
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
}

func showScores(p *printer, report eval.Report) {
	rows := [][]string{{"SET", "CATEGORY", "QUESTIONS", "RECALL@5", "RECALL@10"}}
	for _, s := range report.Scores {
		rows = append(rows, []string{s.Set, cmp.Or(s.Category, "all"), strconv.Itoa(s.Questions), fmt.Sprintf("%.1f", s.RecallAt5), fmt.Sprintf("%.1f", s.RecallAt10)})
	}
	p.table(rows)
	p.line("Model: %s", cmp.Or(report.Model, "none, words alone"))
}
