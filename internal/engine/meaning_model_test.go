//go:build model

package engine

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bowhead/internal/embed"
)

// newModelKit has the default model, which `scripts/test model` has pulled.
func newModelKit(t *testing.T) *kit {
	k := newKit(t)
	k.reopenWith(func(c *Config) { c.Models = os.Getenv("BOWHEAD_MODELS") })
	if status := k.modelState(); status.State != ModelReady {
		t.Fatal(status)
	}
	return k
}

const (
	flakyNote  = "The checkout end-to-end test is flaky and passes on a rerun."
	backupNote = "数据库每天凌晨三点自动备份到对象存储。"
)

func (k *kit) rememberSample() (flaky string) {
	for _, note := range []string{
		backupNote, "Invoices are rendered to PDF by a headless browser.", "Use pnpm, never npm, to add packages.",
		"ERR_4021 means that the card was declined.", "ERR_4012 means that the card has expired.", "客服的工作时间是早九点到晚六点。",
	} {
		k.remember(note)
	}
	return k.remember(flakyNote)
}

func TestRealModelFindsParaphrasesAndOtherLanguages(t *testing.T) {
	k := newModelKit(t)
	flaky := k.rememberSample()
	const translated = "结账的端到端测试不稳定，重跑一次就能通过。"
	k.index()
	k.wantFirst("Which spec fails intermittently?", flakyNote)
	k.wantFirst("When is the database backed up?", backupNote)
	k.wantFirst("ERR_4012", "ERR_4012 means that the card has expired.")
	wantTexts(t, contents(k.prompt("s1", "When is the database backed up?").Entries)[:1], backupNote)
	wantTexts(t, contents(k.prompt("s1", "Write a haiku about autumn leaves.").Entries))

	if again := do(k, k.Remember, k.user, RememberRequest{Content: translated}); again.Merged || len(again.Superseded) > 0 {
		t.Fatalf("meaning has decided a merge: %+v", again)
	}
	k.index()
	wantTexts(t, contents(do(k, k.Similar, k.user, SimilarRequest{ID: flaky, Limit: 1}).Entries), translated)
}

func TestRealModelFindsRewordedChanges(t *testing.T) {
	k := newModelKit(t)
	data, err := os.ReadFile("testdata/figures.txt")
	must(t, err)
	linked, pairs := map[string]int{}, map[string]int{}
	for i, line := range strings.Split(strings.TrimSpace(string(data)), "\n")[1:] {
		fields, caller := strings.Split(line, "|"), k.in(fmt.Sprint("project", i))
		do(k, k.Remember, caller, RememberRequest{Content: fields[1]})
		k.index()
		second := do(k, k.Remember, caller, RememberRequest{Content: fields[2]})
		if second.Merged || len(second.Superseded) > 0 {
			t.Errorf("meaning has retired a note: %s", line)
		}
		linked[fields[0]] += len(second.Conflicts) + len(second.Close)
		linked["disputed"] += len(second.Conflicts) * strings.Count(fields[0], "apart")
		pairs[fields[0]]++
	}
	t.Logf("linked %v of %v", linked, pairs)
	if linked["conflict"] < 14 || linked["disputed"] > 1 {
		t.Fatal("too few changes were found, or too many true notes disputed")
	}
}

func TestRealModelIsPulledAndUsedWithoutARestart(t *testing.T) {
	source := filepath.Join(os.Getenv("BOWHEAD_MODELS"), embed.Default)
	routes := http.NewServeMux()
	routes.HandleFunc("/{publisher}/{name}/resolve/{revision}/{file...}", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFile(w, r, filepath.Join(source, r.PathValue("file")))
	})
	hub := httptest.NewServer(routes)
	defer hub.Close()
	models := t.TempDir()
	k := newKit(t)
	k.reopenWith(func(c *Config) { c.Models, c.Hub, c.Resident = models, hub.URL, true })
	k.rememberSample()
	do(k, k.PullModel, k.user, None{})
	k.awaitModel(allEmbedded)
	k.wantFirst("Which spec fails intermittently?", flakyNote)
}

func TestRealModelFindsTheEndOfALongAnswer(t *testing.T) {
	k := newModelKit(t)
	k.rememberSample()
	answer := strings.Repeat("The header was moved into its own component, and the stylesheet follows the new grid. ", 60) +
		"\n\nInvoices are rounded half to even, since the auditors objected to the drift in yearly totals."
	k.work("a", "Tidy up.", answer)
	k.work("b", "Tidy up again.", strings.Repeat("The footer was moved into its own component, and the stylesheet follows the new grid. ", 60))
	k.index()
	// Another language, so that only the last piece's vector can match.
	k.wantFirst("审计员反对年度总额的偏差，发票怎样四舍五入", answer)
}
