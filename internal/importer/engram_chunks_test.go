package importer_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func writeChunk(t *testing.T, path, text string) string {
	t.Helper()
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	if _, err := w.Write([]byte(text)); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	return write(t, path, packed.String())
}

func observation(id, project, content string, day int) string {
	return fmt.Sprintf(`{"sync_id":%q,"project":%q,"content":%q,"created_at":"2026-03-01 09:00:00","updated_at":"2026-03-%02d 09:00:00"}`, id, project, content, day)
}

func TestEngramChunksAreReadTogetherWithTheirProjectsApart(t *testing.T) {
	repository := filepath.Join(t.TempDir(), "studio")
	kiln := filepath.Dir(write(t, "kiln-room/x", ""))
	chunks := filepath.Join(repository, ".engram", "chunks")
	write(t, filepath.Join(repository, ".git", "HEAD"), "")
	write(t, filepath.Join(repository, ".engram", "manifest.json"), `{"version":1,"chunks":[]}`)
	// Chunks are named by their hashes, so the later one may sort first.
	writeChunk(t, filepath.Join(chunks, "1.jsonl.gz"), fmt.Sprintf(
		`{"sessions":[{"id":"s","project":"kiln","directory":%q}],"observations":[%s],"prompts":null,`+
			`"mutations":[{"entity":"observation","entity_key":"d","op":"delete","occurred_at":"2026-03-05 09:00:00"}]}`,
		kiln, observation("a", "Studio", "Opens at ten.", 4)))
	writeChunk(t, filepath.Join(chunks, "2.jsonl.gz"), `{"sessions":[],"observations":[`+strings.Join([]string{
		observation("a", "Studio", "Opens at eight.", 1), observation("b", "kiln", "Cone 6.", 1),
		observation("c", "shop", "Mugs only.", 1), observation("d", "shop", "Wrong.", 1),
	}, ",")+`]}`)
	for _, path := range []string{repository, filepath.Dir(chunks), chunks} {
		expect(t, path,
			`"Opens at ten." place=studio labels=[Studio] at=2026-03-01T09:00`, "skip repeated",
			`"Cone 6." place=kiln-room labels=[kiln] at=2026-03-01T09:00`,
			`"Mugs only." place=named:shop labels=[shop] at=2026-03-01T09:00`, "skip deleted")
	}
	expect(t, filepath.Join(chunks, "1.jsonl.gz"), `"Opens at ten." place=studio labels=[Studio] at=2026-03-01T09:00`)

	for text, want := range map[string]string{`{"observations":[`: "3.jsonl.gz, line 1: the JSON stops short", `{"observations":[7]}`: "3.jsonl.gz, line 1: this entry"} {
		writeChunk(t, filepath.Join(chunks, "3.jsonl.gz"), text)
		if _, err := readAll(t, repository); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", text, err)
		}
	}
	if _, err := readAll(t, writeChunk(t, "notes.jsonl.gz", `{"content":"x"}`)); err == nil || !strings.Contains(err.Error(), "unpack it first") {
		t.Error(err)
	}
}
