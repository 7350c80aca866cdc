package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"bowhead/internal/importer"
	"bowhead/internal/transcripts"
)

// findFrom returns what other tools keep on this machine, for a person in dir or, with none, in the working folder.
func (a *app) findFrom(ctx context.Context, dir string) ([]importer.Found, error) {
	dir = cmp.Or(dir, a.dir, ".")
	options, err := importer.LocalOptions(ctx, a.locator, dir, a.env.Now)
	if err != nil {
		return nil, err
	}
	machine, err := importer.LocalMachine(a.getenv, dir)
	if err != nil {
		return nil, err
	}
	return importer.Find(ctx, machine, options), nil
}

// foundSources returns the stores that other memory plugins keep on this machine, and warns of those that cannot be read.
func (a *app) foundSources(ctx context.Context) ([]*importer.Source, error) {
	all, err := a.findFrom(ctx, "")
	var sources []*importer.Source
	for _, found := range all {
		if found.Err != nil {
			a.warn("Left out: %v", found.Err)
		} else {
			sources = append(sources, found.Source)
		}
	}
	return sources, err
}

// addFound adds those stores, and the agents' transcripts.
func (a *app) addFound(ctx context.Context, job *importJob) (err error) {
	job.Sources, err = a.foundSources(ctx)
	if err != nil {
		return err
	}
	machine, err := a.machine(ctx)
	if err != nil {
		return err
	}
	job.transcripts, err = transcripts.Find(ctx, machine)
	if err != nil {
		a.warn("Left out: %v", err)
	}
	return ctx.Err()
}

// offerImport tells of what other memory plugins and agents hold that this store lacks, and imports it if a person agrees.
func (a *app) offerImport(ctx context.Context) error {
	var job importJob
	if err := a.addFound(ctx, &job); len(job.Sources)+len(job.transcripts) == 0 || err != nil {
		return err
	}
	job.DryRun = true
	preview, err := a.importAll(ctx, job)
	if err != nil || preview.Imported == 0 {
		return err
	}
	var p printer
	p.line("\nOther memory plugins and agents have kept this on your machine:")
	showImport(&p, preview)
	fmt.Fprint(a.stderr, p.text.String())
	if a.agrees(ctx, "Import them now? They stay as they are.") {
		job.DryRun = false
		return a.runImport(ctx, job)
	}
	a.warn("To import them, run: bowhead import --found")
	return ctx.Err()
}

// agrees asks a question that defaults to no. With nobody at a terminal it asks nothing.
func (a *app) agrees(ctx context.Context, question string) bool {
	return !a.json && onTerminal(a.stdin) && onTerminal(a.stderr) && a.answersYes(ctx, question)
}

func (a *app) answersYes(ctx context.Context, question string) bool {
	fmt.Fprint(a.stderr, question, " [y/N] ")
	// Reading a terminal cannot be cancelled, and Ctrl-C must still end the command.
	answers := make(chan string, 1)
	go func() {
		answer, _ := bufio.NewReader(a.stdin).ReadString('\n')
		answers <- strings.ToLower(strings.TrimSpace(answer))
	}()
	select {
	case answer := <-answers:
		return slices.Contains([]string{"y", "yes", "是"}, answer)
	case <-ctx.Done():
		return false
	}
}
