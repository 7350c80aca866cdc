package background

import (
	"slices"
	"strings"

	"bowhead/internal/dream"
	"bowhead/internal/episode"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/notebook"
	"bowhead/internal/prose"
	"bowhead/internal/statement"
	"bowhead/internal/store"
)

// stepBytes bounds one step of a prompt.
const stepBytes = 400

// episodesOf returns the whole episodes that some turns of one session, given in order, are part of.
func episodesOf(tx *gate.Tx, ids []string) ([]episode.Episode, error) {
	turns, err := activeTurns(tx, ids)
	if err != nil || len(turns) == 0 {
		return nil, err
	}
	before := sessionTurns(tx, turns[0].Session)
	// A request in the trash takes its answers with it, so it has to be seen.
	before.Statuses = nil
	from := before
	before.BelowPosition, before.Limit = max(turns[0].Position, 1), exchangeTurns
	from.FromPosition, from.Order, from.Limit = turns[0].Position, store.InConversation, 2*gatheredTurns
	earlier, err := tx.List(before)
	if err != nil {
		return nil, err
	}
	later, err := tx.List(from)
	slices.Reverse(earlier)
	return slices.DeleteFunc(episode.Derive(append(earlier, later...)), func(e episode.Episode) bool {
		return !slices.ContainsFunc(e.Turns(), func(turn *memory.Memory) bool { return slices.Contains(ids, turn.ID) })
	}), err
}

// showEpisodes returns as much of a job's episodes as fits so many tokens, and notes on the lease what that is.
// Corrections come first, then the user's other turns, then each exchange's last answer.
func showEpisodes(tx *gate.Tx, job *memory.Job, room int, lease *memory.Lease) ([]dream.Turn, error) {
	episodes, err := episodesOf(tx, job.Turns)
	if err != nil {
		return nil, err
	}
	// Each candidate is a turn whose content is all that it would add to the prompt.
	var candidates []*memory.Memory
	shown, worth := map[string]dream.Turn{}, map[string]float64{}
	offer := func(id string, turn dream.Turn, value float64) {
		if !slices.Contains(job.Turns, id) {
			// An earlier job has read it, so it only explains what follows.
			value /= 4
		}
		if turn.Text != "" {
			shown[id], worth[id] = turn, value
			candidates = append(candidates, &memory.Memory{ID: id, Content: turn.Text + turn.Steps})
		}
	}
	for i, e := range episodes {
		lease.Episodes = append(lease.Episodes, e.First().ID)
		for _, x := range e.Exchanges {
			request, value := showRequest(x, job.Kind, room)
			request.Episode = dream.EpisodeID(i)
			offer(x.Request.ID, request, value)
			for j, answer := range x.Answers {
				text := memory.Cut(spoken(answer), min(promptTurnBytes, room))
				offer(answer.ID, dream.Turn{Episode: request.Episode, Speaker: answer.Speaker, Text: text}, 1/float64(1+len(x.Answers)-j))
			}
		}
	}
	var turns []dream.Turn
	for i, fit := range fitTurns(candidates, room, func(m *memory.Memory) float64 { return worth[m.ID] }) {
		turn := shown[fit.ID]
		turn.ID = dream.TurnID(i)
		turns, lease.Turns = append(turns, turn), append(lease.Turns, fit.ID)
	}
	return turns, nil
}

// showRequest returns an exchange's first turn with its worth. Selection reads what the user typed,
// and reflection also what they pasted and what the agent did.
func showRequest(x episode.Exchange, kind memory.Writer, room int) (dream.Turn, float64) {
	turn := dream.Turn{Speaker: x.Request.Speaker, Text: spoken(x.Request)}
	if kind == memory.WriterReflection {
		turn.Steps = showSteps(episode.Episode{Exchanges: []episode.Exchange{x}}.Steps(), room/3)
	} else if turn.Speaker == memory.SpeakerUser {
		turn.Text, _ = prose.Split(turn.Text, "[… pasted …]")
	}
	turn.Text = memory.Cut(turn.Text, min(promptTurnBytes, room))
	turn.Correction = turn.Speaker == memory.SpeakerUser && (x.Objects() || len(statement.Corrections(x.Request.Content)) > 0)
	if turn.Correction {
		return turn, 2
	}
	return turn, 1
}

// showSteps keeps, in their order, the steps nearest after a failure that fit so many tokens.
func showSteps(steps []memory.Step, room int) string {
	var lines []*memory.Memory
	worth, sinceFailure := map[*memory.Memory]float64{}, len(steps)
	for _, step := range steps {
		line := &memory.Memory{Content: strings.ReplaceAll(memory.Cut(notebook.StepLine(step), stepBytes), "\n", " ")}
		if step.File == "" && episode.OnlyLooks(step.Command) || len(lines) > 0 && lines[len(lines)-1].Content == line.Content {
			continue
		}
		sinceFailure++
		if step.Failed {
			sinceFailure = 0
		}
		lines, worth[line] = append(lines, line), -float64(sinceFailure)
	}
	return strings.TrimSpace(joinContents(fitTurns(lines, room, func(m *memory.Memory) float64 { return worth[m] })))
}
