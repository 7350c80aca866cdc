package engine

import (
	"fmt"
	"strings"
	"testing"
)

// weeks fills a project with sessions about other things, so that a word can be rare.
func (k *kit) weeks() {
	for n, subject := range []string{"coupons", "parcels", "invoices", "tariffs", "receipts", "baskets", "refunds", "vouchers", "pallets", "couriers"} {
		k.work(fmt.Sprint("old", n), "Tidy the "+subject+" module.", "The "+subject+" module has shorter helpers now.", editing(subject+".go", subject))
	}
}

func (k *kit) shown(session, prompt string) string {
	k.t.Helper()
	return do(k, k.Context, k.agent(session), ContextRequest{Prompt: prompt}).Text
}

func TestAFirstPromptNeedsLessEvidenceThanALaterOne(t *testing.T) {
	k := newKit(t)
	k.weeks()
	k.work("rule", "who calls v1?", "Only the lobby screens, which are stuck on v1.")
	const prompt = "expose the room number in the v1 api"
	wantIn(t, k.shown("first", prompt), "lobby screens")

	k.shown("later", "Which licence is this under?")
	k.work("later", "Which licence is this under?", "MIT.")
	wantNotIn(t, k.shown("later", prompt), "lobby screens")
	wantIn(t, k.shown("later", "why did we freeze v1?"), "lobby screens")
}

func TestRunningACommandBringsItsWorkaround(t *testing.T) {
	k := newKit(t)
	k.weeks()
	k.work("a", "get jasmine going on this laptop", "Each worker loads the whole catalogue, so `jasmine --workers=2` is needed.",
		running("jasmine", "FATAL ERROR: heap exhausted"), running("jasmine --workers=2", ""))
	for n := range 4 {
		k.work(fmt.Sprint("b", n), "add a case", "It passes in jasmine.", editing("cart.spec.js", fmt.Sprint("spec", n)))
	}
	wantIn(t, k.shown("new", "run jasmine"), "--workers=2")

	k.shown("later", "Which licence is this under?")
	k.work("later", "Which licence is this under?", "MIT.")
	wantIn(t, k.shown("later", "run jasmine"), "--workers=2")
}

func TestAWordSaidInPassingIsNoSubject(t *testing.T) {
	k := newKit(t)
	k.weeks()
	k.work("a", "no, the manifest somehow lost the customs code, put it back",
		"The manifest has its customs code again. "+strings.Repeat("Each box on the manifest is listed with its weight and its origin. ", 20), editing("manifest.go", "manifest"))
	wantNotIn(t, k.shown("b", "login is somehow slow"), "manifest")
	wantIn(t, k.shown("c", "validate the customs code"), "manifest")
}

func TestOnePlainWordOfAFirstPromptIsNoSubject(t *testing.T) {
	k := newKit(t)
	k.weeks()
	k.work("a", "The parcel cache throws on save.", "A proxy object cannot be cloned, so the cache now stores a plain object.", editing("cache.go", "cache"))
	wantNotIn(t, k.shown("b", "turn the colour switch in the theme picker into a lookup object"), "cloned")
	wantIn(t, k.shown("c", "store the proxy object directly"), "cloned")
}

func TestWordsThatACardLacksAreNoEvidenceForIt(t *testing.T) {
	k := newKit(t)
	k.weeks()
	k.work("a", "Add a coupon field.", "The coupon field is there, because marketing asked for it.\n\n```\nprettier: formatted\neslint: clean\nprettier and eslint: done\n```",
		editing("coupon.go", "coupon"))
	wantNotIn(t, k.shown("b", "upgrade eslint and prettier"), "marketing")
}

func TestALaterFigureComesWithTheEarlierWhateverItsWords(t *testing.T) {
	k := newKit(t)
	k.weeks()
	k.work("a", "the previews look rough, encode them at 90", "Preview quality is now 90.", editing("encode.go", "high"))
	k.work("b", "hosting costs doubled, and nobody can tell 78 apart", "Lowered it to 78.", editing("encode.go", "low"))
	wantIn(t, k.shown("new", "what is the preview quality?"), "now 90", "to 78")
}

func TestAPromptThatPointsBackIsHandedTheLatestWork(t *testing.T) {
	k := newKit(t)
	k.weeks()
	k.refundWork()
	for n, prompt := range []string{"remind me what i was in the middle of", "summary of our last chat?", "上周做到哪儿了？"} {
		wantIn(t, k.shown(fmt.Sprint("new", n), prompt), "Rounding remains")
	}
	wantNotIn(t, k.shown("other", "add a dark theme"), "Rounding")
}

func TestEveryNoteInViewThatASuccessorReplacesIsNamed(t *testing.T) {
	k := newKit(t)
	ids := []string{k.remember("The gateway listens on port 8080."), k.remember("Health checks reach the gateway over plain HTTP.")}
	wantIn(t, k.shown("a", "Which port do health checks reach the gateway on?"), ids...)
	do(k, k.Remember, k.user, RememberRequest{Content: "Everything goes through the mesh.", Supersedes: ids})
	wantIn(t, k.shown("a", "Thanks."), "Replaces "+ids[0], "Replaces "+ids[1])
}

func TestAQuestionAfterACompactionFindsTheSessionsOwnAnswer(t *testing.T) {
	k := newKit(t)
	k.weeks()
	k.work("old0", "Restart the worker.", "The worker is up again.")
	k.work("a", "Which worker is flaky?", "The flaky worker is KW-377739.")
	k.work("a", "go on", "ok")
	do(k, k.Context, k.agent("a"), ContextRequest{Compacted: true})
	k.work("a", "continue", "ok")
	wantIn(t, k.shown("a", "Which worker was the flaky one?"), "KW-377739")
}

func TestAQuestionAboutARareNameIsAnsweredInMidConversation(t *testing.T) {
	k := newKit(t)
	k.work("a", "SHOP-77: now the refunds", "SHOP-77: the ledger rows are done. Rounding still fails.")
	k.shown("b", "Which licence is this under?")
	k.work("b", "Which licence is this under?", "MIT.")
	wantIn(t, k.shown("b", "any news on SHOP-77?"), "Rounding")
}
