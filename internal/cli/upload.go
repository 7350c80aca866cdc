package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"time"

	"github.com/spf13/cobra"

	"bowhead/internal/engine"
	"bowhead/internal/exporter"
	"bowhead/internal/importer"
	"bowhead/internal/memory"
	"bowhead/internal/transfer"
)

func (a *app) uploadCommand() *cobra.Command {
	var job importer.Job
	var here bool
	cmd := &cobra.Command{
		Use:   "upload",
		Short: "Copy the local store, or one project of it, to the server",
		Long: "Copy the local store's notes and turns, in every status and version, to the server that you are logged in to.\n" +
			"Notes of a project that you have joined become visible to its members. The local store stays as it is,\n" +
			"and uploading twice adds nothing.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if _, err := a.client(cmd.Context()); err != nil {
				return err
			}
			source, err := a.localSource(cmd.Context(), engine.ExportRequest{Here: here || a.project != ""})
			if err != nil {
				return err
			}
			// --project named one of the local store, which the server may not know yet.
			job.Sources, a.project = []*importer.Source{source}, ""
			return a.runImport(cmd.Context(), importJob{Job: job})
		},
	}
	cmd.Flags().BoolVar(&job.DryRun, "dry-run", false, "only report what would be uploaded")
	cmd.Flags().BoolVar(&here, "here", false, "only this project, without the global notes")
	return cmd
}

// localSource is an export of the local store, ready to import.
func (a *app) localSource(ctx context.Context, req engine.ExportRequest) (source *importer.Source, err error) {
	_, caller, err := a.reach(ctx)
	if err != nil {
		return nil, err
	}
	options, err := a.importOptions(ctx)
	if err != nil {
		return nil, err
	}
	local, err := a.openStore(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, local.Close()) }()
	page := func(req engine.ExportRequest) (engine.Exported, error) { return local.Export(ctx, caller, req) }
	if first, err := page(req); err != nil || len(first.Memories) == 0 {
		return nil, cmp.Or(err, memory.Errorf(memory.NotFound, "the local store in %s holds nothing of that to upload", a.env.Home))
	}
	reader, writer := io.Pipe()
	defer reader.Close()
	go func() {
		_, err := exporter.Write(writer, exporter.Lines, time.UTC, func(visit func(memory.Portable) error) error {
			return transfer.EachExported(req, page, visit)
		})
		writer.CloseWithError(err)
	}()
	return importer.Read(ctx, "the local store", reader, options)
}
