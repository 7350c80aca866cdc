package engine

import (
	"os/exec"
	"testing"

	"bowhead/internal/episode"
	"bowhead/internal/memory"
)

func TestWorkFromABranchThatWasNotMergedSaysSo(t *testing.T) {
	k := newKit(t)
	k.writeFile("refund.go", "package shop\n")
	k.git("init")
	k.user.Place.Branch = "try/refunds"
	k.refundWork()
	k.user.Place.Branch = "main"
	const question = "How do partial refunds reach the ledger?"
	wantIn(t, k.prompt("b", question).Text, "try/refunds", "never merged", "Rounding remains")

	// A squash merge leaves only the lines.
	k.writeFile("refund.go", linesAbout("refund"))
	merged := k.prompt("c", question).Text
	wantIn(t, merged, "reversing ledger row")
	wantNotIn(t, merged, "merged")
}

func TestABranchThatWasGivenUpBringsTheFailureThatEndedIt(t *testing.T) {
	const question, reason = "How do partial refunds reach the ledger?", "exhausts the connection pool"
	k := newKit(t)
	k.refundBranch()
	k.user.Place.Branch = "refunds"
	k.work("b", "Try the load script against a real database.", "It exhausts the connection pool within seconds.",
		running("make load", "FATAL: sorry, too many clients already"))
	k.work("b", "What a pity. Please throw the whole experiment away, broker change and all.",
		"The `refunds` broker settings and queue migration are dropped, and the staging cluster was never touched.")
	k.user.Place.Branch = "main"
	wantIn(t, k.prompt("c", question).Text, "is not merged", reason)
	k.git("branch", "--delete", "--force", "refunds")
	wantIn(t, k.prompt("d", question).Text, "never merged", reason)
}

func (k *kit) git(args ...string) {
	k.t.Helper()
	identity := []string{"-c", "user.name=test", "-c", "user.email=test@example.com", "-C", k.user.Place.Root}
	if out, err := exec.CommandContext(k.t.Context(), "git", append(identity, args...)...).CombinedOutput(); err != nil {
		k.t.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

// refundBranch commits some work on a branch of its own, and returns to the trunk.
func (k *kit) refundBranch() {
	k.t.Helper()
	k.writeFile("README", "shop\n")
	k.git("init", "--initial-branch=main")
	k.git("add", ".")
	k.git("commit", "--message=start")
	k.git("branch", "older")
	k.git("switch", "--create", "refunds")
	k.user.Place.Branch = "refunds"
	k.work("a", "Add partial refunds to the ledger.", "Refunds now post a reversing ledger row.", editing("refund.go", "refund"))
	do(k, k.Remember, k.user, RememberRequest{Content: "Never edit a ledger row.", Level: memory.LevelRules})
	k.writeFile("refund.go", linesAbout("refund"))
	k.git("add", ".")
	k.git("commit", "--message=refunds")
	k.git("switch", "main")
	k.user.Place.Branch = "main"
}

func TestMergedWorkStaysMergedWhenItsLinesAreGone(t *testing.T) {
	for name, later := range map[string]func(*kit){
		"moved":     func(k *kit) { k.git("mv", "refund.go", "payback.go") },
		"rewritten": func(k *kit) { k.writeFile("refund.go", linesAbout("payback")) },
		"deleted":   func(k *kit) { k.git("rm", "refund.go") },
		"seen from an older branch": func(k *kit) {
			k.git("switch", "older")
			k.user.Place.Branch = "older"
		},
	} {
		t.Run(name, func(t *testing.T) {
			k := newKit(t)
			k.refundBranch()
			k.git("merge", "--squash", "refunds")
			k.git("commit", "--message=squashed")
			k.git("branch", "--delete", "--force", "refunds")
			later(k)
			k.git("commit", "--all", "--allow-empty", "--message=later")
			wantIn(t, k.prompt("b", "How do partial refunds reach the ledger?").Text, "reversing ledger row", "was merged, but", "Never edit a ledger row.")
		})
	}
}

func TestALivingBranchBringsItsLastWorkOnlyIfThatSaysHowItWasLeft(t *testing.T) {
	const question = "How do partial refunds reach the ledger?"
	k := newKit(t)
	k.refundBranch()
	workOnBranch := func(session, prompt, answer string, calls ...episode.Call) {
		k.user.Place.Branch = "refunds"
		k.work(session, prompt, answer, calls...)
		k.user.Place.Branch = "main"
	}
	workOnBranch("b", "Rename the footer component.", "The footer component is now called PageFoot.", editing("foot.go", "foot"))
	shown := k.prompt("c", question).Text
	wantIn(t, shown, "reversing ledger row", "is not merged")
	wantNotIn(t, shown, "PageFoot")
	workOnBranch("d", "Now cover gift vouchers as well.", "Vouchers are covered. Rounding remains to be done.", editing("voucher.go", "voucher"))
	wantIn(t, k.prompt("e", question).Text, "Rounding remains")
}
