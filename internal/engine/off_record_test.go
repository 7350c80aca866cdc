package engine

import (
	"fmt"
	"testing"

	"bowhead/internal/episode"
	"bowhead/internal/memory"
)

func (k *kit) switchTo(on bool, caller Caller) {
	k.t.Helper()
	caller.Writer = memory.WriterUser
	do(k, k.Switch, caller, SwitchRequest{On: on})
}

func TestTheAnswerToAPromptOffTheRecordIsNotKept(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, k *kit) {
		agent, helper := k.agent("s"), k.agent("helper")
		helper.Parent, helper.Subagent = "s", true
		k.say("s", "Add a canary.")
		k.switchTo(false, agent)
		k.say("s", "Who is the buyer?")
		k.switchTo(true, agent)
		for _, caller := range []Caller{helper, agent} {
			turn := answered("It is Quuxcorp.")
			turn.Calls = []episode.Call{{Kind: episode.Command, Command: "grep Quuxcorp deals.txt"}}
			do(k, k.Capture, caller, CaptureRequest{Turns: []CapturedTurn{turn}, End: &TurnEnd{}, Title: "Quuxcorp"})
		}
		do(k, k.Capture, agent, CaptureRequest{Turns: []CapturedTurn{prompted("Go on."), answered("Done.")}})
		wantTexts(t, k.storedTexts(), "Add a canary.", "Go on.", "Done.")
		wantNotIn(t, fmt.Sprint(k.exported(k.user)), "Quuxcorp")
	})
}

func TestAForkThatIsOffStaysOffWhenItsParentIsSwitchedOn(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, k *kit) {
		fork := func(id, parent string) Caller {
			caller := k.agent(id)
			caller.Parent, caller.SeedLength = parent, 2
			do(k, k.Capture, caller, CaptureRequest{})
			return caller
		}
		isOn := func(caller Caller) bool { return do(k, k.Status, caller, None{}).On }
		k.say("0", "Add a canary.")
		k.switchTo(false, k.agent("0"))
		var last Caller
		for i := range 20 {
			last = fork(fmt.Sprint(i+1), fmt.Sprint(i))
		}
		helper := k.agent("helper")
		helper.Parent, helper.Subagent = "0", true
		do(k, k.Capture, helper, CaptureRequest{})

		k.switchTo(true, k.agent("0"))
		if isOn(k.agent("1")) || isOn(last) {
			t.Error("a fork has started storing")
		}
		if !isOn(helper) || !isOn(fork("later", "0")) {
			t.Error("a subagent or a later fork does not follow its parent")
		}
	})
}
