package remote

import (
	"strings"
	"testing"

	"bowhead/internal/engine"
	"bowhead/internal/memory"
)

func TestEraseReachesTheQueue(t *testing.T) {
	k := newKit(t)
	k.network(broken)
	wantError(t, k.remember("The buyer is Quuxcorp."), engine.ErrQueued)
	for _, content := range []string{"Quuxcorp pays in June.", "The office is in Lisbon."} {
		_, err := k.Remember(t.Context(), k.person, engine.RememberRequest{Content: content, Supersedes: []string{"nonesuch"}})
		wantError(t, err, engine.ErrQueued)
	}
	k.network(working)
	_, err := k.Erase(t.Context(), k.person, engine.EraseRequest{Matching: "QUUXCORP"})
	must(t, err)
	wantTexts(t, k.stored())
	if left := k.queued(); len(left) != 1 || !strings.Contains(string(left[0].Request), "Lisbon") {
		t.Fatalf("the queue holds %+v", left)
	}
}

func TestErasingByASecretTakesNoOtherNote(t *testing.T) {
	k := newKit(t)
	must(t, k.remember("CI pushes with ghp_"+strings.Repeat("k3Jd8Qm2X", 4)))
	_, err := k.Erase(t.Context(), k.person, engine.EraseRequest{Matching: "ghp_" + strings.Repeat("Zr5Tn9Wb4", 4)})
	wantError(t, err, memory.Invalid)
	if len(k.stored()) != 1 {
		t.Fatal("a note that held another secret was erased")
	}
}
