package web

import (
	"bytes"
	"cmp"
	"context"
	"net/http"
	"reflect"
	"time"

	"bowhead/internal/api"
	"bowhead/internal/engine"
	"bowhead/internal/exporter"
	"bowhead/internal/importer"
	"bowhead/internal/memory"
	"bowhead/internal/transfer"
)

type uploadRequest struct {
	// Name is the file's, whose extension tells Markdown from other text.
	Name string `json:"name"`
	importChoices
}

type importChoices struct {
	// Into is "global" or "project", to override where entries land.
	Into   importer.Destination `json:"into"`
	DryRun bool                 `json:"dry_run"`
}

func uploadRoute() *route {
	return &route{&api.Route{
		Name: "Upload", Method: http.MethodPost, Path: "/import", Summary: "Import one file, sent as the body, in any format that Bowhead reads",
		Request: reflect.TypeFor[uploadRequest](), Result: reflect.TypeFor[importer.Report](), Takes: "application/octet-stream",
	}, upload}
}

func upload(w http.ResponseWriter, r *http.Request, c call) error {
	var req uploadRequest
	if err := c.route.decode(r, &req); err != nil {
		return err
	}
	preferences, err := c.preferences()
	if err != nil {
		return err
	}
	// The file is held whole, which a server that many share cannot do for much.
	limit := int64(importer.MaxDocument)
	if c.caller.Account != "" {
		limit = memory.MaxRequest
	}
	body, err := readBody(r, limit, "import it with `bowhead import`")
	if err != nil {
		return err
	}
	// With no Locate, no path that the file names is looked at.
	source, err := importer.Read(r.Context(), cmp.Or(req.Name, "the upload"), bytes.NewReader(body), importer.Options{Zone: preferences.Location(), Now: time.Now()})
	if err != nil {
		return err
	}
	report, err := c.runImport(r.Context(), []*importer.Source{source}, req.importChoices)
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, report)
}

func (c call) runImport(ctx context.Context, sources []*importer.Source, choices importChoices) (importer.Report, error) {
	if into := choices.Into; into != importer.AsBefore && into != importer.ToGlobal && into != importer.ToProject {
		return importer.Report{}, memory.Errorf(memory.Invalid, "into is %.24q; use global or project, or leave it out", into)
	}
	// An import is many writes, and importing twice adds nothing anyway.
	c.caller.Receipt = ""
	job := importer.Job{Sources: sources, DryRun: choices.DryRun, Into: choices.Into}
	job.Target = transfer.ImportBatches(func(ctx context.Context, batch engine.ImportRequest) (engine.Imported, error) {
		return c.service.Import(ctx, c.caller, batch)
	})
	report, err := job.Run(ctx)
	if err != nil {
		return importer.Report{}, err
	}
	return *report, nil
}

type downloadRequest struct {
	engine.ExportRequest
	// Format is jsonl or markdown.
	Format string `json:"format"`
}

func downloadRoute() *route {
	return &route{&api.Route{
		Name: "Download", Method: http.MethodGet, Path: "/export", Summary: "Export memories as one file of JSON Lines or Markdown",
		Request: reflect.TypeFor[downloadRequest](), Gives: "application/jsonl",
	}, download}
}

func download(w http.ResponseWriter, r *http.Request, c call) error {
	var req downloadRequest
	if err := c.route.decode(r, &req); err != nil {
		return err
	}
	format, err := exporter.ParseFormat(cmp.Or(req.Format, string(exporter.Lines)))
	if err != nil {
		return err
	}
	preferences, err := c.preferences()
	if err != nil {
		return err
	}
	file := &attachment{w: w, mediaType: c.route.Gives, name: "bowhead-" + time.Now().In(preferences.Location()).Format(time.DateOnly)}
	if format == exporter.Markdown {
		file.mediaType, file.name = "text/markdown; charset=utf-8", file.name+".md"
	} else {
		file.name += ".jsonl"
	}
	page := func(req engine.ExportRequest) (engine.Exported, error) {
		return c.service.Export(r.Context(), c.caller, req)
	}
	_, err = exporter.Write(file, format, preferences.Location(), func(visit func(memory.Portable) error) error {
		return transfer.EachExported(req.ExportRequest, page, visit)
	})
	switch {
	case err == nil:
		file.begin()
	case file.begun:
		if v := visitOf(r.Context()); v != nil {
			v.failure = err
		}
		// Only a broken connection keeps the client from taking half an export for the whole.
		panic(http.ErrAbortHandler)
	}
	return err
}

// An attachment sends its headers with its first bytes, so that a failure before them is answered as one.
type attachment struct {
	w               http.ResponseWriter
	mediaType, name string
	begun           bool
}

func (a *attachment) begin() {
	a.begun = true
	a.w.Header().Set("Content-Type", a.mediaType)
	a.w.Header().Set("Content-Disposition", `attachment; filename="`+a.name+`"`)
}

func (a *attachment) Write(p []byte) (int, error) {
	a.begin()
	return a.w.Write(p)
}
