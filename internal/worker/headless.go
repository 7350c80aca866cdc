package worker

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"bowhead/internal/chat"
)

// headless asks a coding agent's model through that agent's own command, so no second key is needed.
// A prompt quotes whatever the conversation held, so the agent gets no tools. Its hooks are off,
// or Bowhead would capture its own job as a session.
type headless struct {
	// program is the agent's command, and model is empty for the agent's default.
	program, model string
	ask            func(ctx context.Context, j job) (chat.Reply, error)
}

// job is one call, made from an empty folder so that no project's instructions join it.
type job struct {
	headless
	dir, system, prompt string
}

// Complete ignores the limit on the answer, since neither agent can bound it apart from its thinking.
func (h headless) Complete(ctx context.Context, system, prompt string, _ int) (chat.Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, chat.Timeout)
	defer cancel()
	dir, err := os.MkdirTemp("", "bowhead-job-")
	if err != nil {
		return chat.Reply{}, fmt.Errorf("make a folder for the job: %w", err)
	}
	defer os.RemoveAll(dir)
	return h.ask(ctx, job{h, dir, system, prompt})
}

// run returns the program's standard output, even if it fails.
func (j job) run(ctx context.Context, input string, env []string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, j.program, args...)
	// A worker that a hook started would pass for a session inside a session.
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return name == "CLAUDECODE" || name == "CLAUDE_PROJECT_DIR"
	}), env...)
	var complaint bytes.Buffer
	cmd.Dir, cmd.Stdin, cmd.Stderr, cmd.WaitDelay = j.dir, strings.NewReader(input), &complaint, time.Second
	// Codex's launcher passes an interrupt on to Codex, and cannot pass on a kill.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	output, err := cmd.Output()
	if err != nil {
		lines := strings.Split(strings.TrimSpace(complaint.String()), "\n")
		err = j.failed(cmp.Or(lines[len(lines)-1], cmp.Or(ctx.Err(), err).Error()))
	}
	return output, err
}

func (j job) failed(why string) error {
	return errors.New(why + "; check that " + j.program + " is up to date and signed in")
}

func (j job) modelFlag() []string {
	if j.model == "" {
		return nil
	}
	return []string{"--model=" + j.model}
}
