package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
	"github.com/spf13/cobra"

	"bowhead/internal/engine"
	"bowhead/internal/exporter"
	"bowhead/internal/memory"
	"bowhead/internal/transfer"
)

func (a *app) exportCommand() *cobra.Command {
	var req engine.ExportRequest
	var levels, wanted []string
	var formatName, output string
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Write the whole store as JSON Lines or Markdown",
		Long: "Write every note and turn, in every status and version, as JSON Lines that import reads back without\n" +
			"loss, or as Markdown for reading.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			req.Levels, req.Statuses, req.Here = named[memory.Level](levels), statuses(wanted), req.Here || a.project != ""
			format, err := exporter.ParseFormat(cmp.Or(formatName, filepath.Ext(output)))
			if err != nil && formatName != "" {
				return err
			}
			current, err := a.settings.Load()
			if err != nil {
				return err
			}
			// People export in order to move or delete the home, so what is still being written there comes first.
			a.awaitTidy(cmd.Context())
			page := func(req engine.ExportRequest) (engine.Exported, error) {
				return ask(cmd.Context(), a, engine.Service.Export, req)
			}
			return a.export(output, func(w io.Writer) (int, error) {
				return exporter.Write(w, cmp.Or(format, exporter.Lines), current.Location(), func(visit func(memory.Portable) error) error {
					return transfer.EachExported(req, page, visit)
				})
			})
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&formatName, "format", "", "jsonl or markdown; the default follows the file's name, or else is jsonl")
	flags.StringVarP(&output, "output", "o", "", "write to this `FILE`, private to you, in place of standard output")
	flags.BoolVar(&req.Here, "here", false, "only this project, without the global notes")
	flags.StringSliceVar(&levels, "level", nil, "only these levels")
	flags.StringSliceVar(&wanted, "status", nil, "only these statuses")
	completeWith(cmd, "format", choices(exporter.Lines, exporter.Markdown))
	completeWith(cmd, "level", choices(memory.Levels()...))
	completeWith(cmd, "status", choices(memory.Statuses()...))
	return cmd
}

// export sends what write writes to standard output, or to a file that is replaced only once it is whole.
func (a *app) export(path string, write func(io.Writer) (int, error)) error {
	if path == "" || path == "-" {
		if !onTerminal(a.stdout) {
			_, err := write(a.stdout)
			return err
		}
		var text strings.Builder
		if _, err := write(&text); err != nil {
			return err
		}
		_, err := fmt.Fprint(a.stdout, printable(text.String()))
		return err
	}
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return memory.Errorf(memory.Invalid, "%s is a folder, a link or a device; name a plain file, or leave out --output and redirect", path)
	}
	reader, writer := io.Pipe()
	var count int
	failed := make(chan error, 1)
	go func() {
		var err error
		count, err = write(writer)
		writer.CloseWithError(err)
		failed <- err
	}()
	err := atomic.WriteFile(path, reader)
	if err != nil {
		err = memory.Errorf(memory.Invalid, "cannot write %s; check its folder and the free space: %w", path, err)
	}
	reader.CloseWithError(err)
	if errExport := <-failed; errExport != nil {
		return errExport
	}
	if err != nil {
		return err
	}
	return a.print(map[string]any{"exported": count, "path": path}, func(p *printer) {
		p.line("Wrote %s to %s.", counted(count, "memory", "memories"), path)
	})
}
