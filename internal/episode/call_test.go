package episode

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"bowhead/internal/memory"
)

func hide(text string) string { return strings.ReplaceAll(text, "hunter2", "[secret]") }

func TestReduceLeavesNoCodeOutputOrSecret(t *testing.T) {
	root := t.TempDir()
	const old, added = "total := priceOf(basket, region)", "total = applyDiscount(total, \"hunter2\")"
	reduced := Reduce([]Call{
		{Kind: Edit, Path: filepath.Join(root, "cart", "sum.go"), Text: old + "\n\t" + added + "\n}\n", Replaced: old},
		{Kind: Edit, Path: filepath.Join(root, "..", "elsewhere.go"), Text: added},
		{Kind: Command, Command: "cat > a.go <<EOF\n" + old + "\nEOF"},
		{Kind: Command, Command: "login hunter2", Failed: true, Text: strings.Repeat("step done\n", 500) + "error: hunter2 is refused by the vault"},
		{Kind: Command, Command: "rm -r build", Failed: true, Text: "The user doesn't want to proceed with this tool use."},
	}, root, hide)
	want := []Call{
		{Kind: Edit, Path: "cart/sum.go", Lines: LineHashes(strings.ReplaceAll(hide(added), " ", "  ") + "\r\n")},
		{Kind: Command, Command: "cat > a.go <<EOF …"},
		{Kind: Command, Command: "login [secret]", Failed: true, Error: "error: [secret] is refused by the vault"},
	}
	if !reflect.DeepEqual(reduced, want) || len(want[0].Lines) != 1 {
		t.Fatalf("got  %+v\nwant %+v", reduced, want)
	}
	encoded, _ := json.Marshal(reduced)
	var sent []Call
	if err := json.Unmarshal(encoded, &sent); err != nil || !reflect.DeepEqual(Reduce(sent, "", hide), want) {
		t.Fatalf("a server would make %+v of it: %v", Reduce(sent, "", hide), err)
	}
}

// Stores hold these values.
func TestHashesNeverChange(t *testing.T) {
	lines := LineHashes("total := priceOf(basket, region)")
	got := fmt.Sprint(lines, Anchors(lines, "salt"), memory.BranchClue("fix/tax"), Signatures("error: the quota of 12 is spent"))
	if want := "[6041284724133] [11325933311837] 17007896049572 [3643717376450]"; got != want {
		t.Fatalf("got %s, want %s", got, want)
	}
}

func TestAFullTraceKeepsItsFilesAndFailures(t *testing.T) {
	calls := []Call{{Kind: Edit, Path: "a.go"}, {Kind: Command, Command: "make", Failed: true, Error: "no rule for tax"}}
	for n := range 2 * memory.MaxSteps {
		calls = append(calls, Call{Kind: Command, Command: fmt.Sprint("echo ", n)}, Call{Kind: Edit, Path: "b.go", Lines: make([]memory.Clue, 10)})
		for i := range 10 {
			calls[len(calls)-1].Lines[i] = memory.Clue(10*n + i)
		}
	}
	trace := memory.Trace{Salt: "salt"}
	Extend(&trace, calls)
	if err := trace.Check(); err != nil || !reflect.DeepEqual(FilesOf(trace.Steps), []string{"a.go", "b.go"}) || len(Failures(trace.Steps)) != 1 {
		t.Fatalf("%v, files %v", err, FilesOf(trace.Steps))
	}
}
