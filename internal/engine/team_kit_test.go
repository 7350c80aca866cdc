package engine

import (
	"os"
	"path/filepath"
	"testing"

	"bowhead/internal/memory"
	"bowhead/internal/store/sqlite"
)

// Words that only some may see. No request holds one, so one in an answer came from the store.
const (
	// ownersWord is in the owner's global notes, turns, queries and other project.
	ownersWord = "narwhal"
	// membersWord is in the notes of the shared project.
	membersWord = "beluga"
)

// teamKit is a project, shop, that owner shares with reader, writer and admin. former was a member
// once; stranger and operator never were. All have a clone with the same remote.
type teamKit struct {
	*kit
	shop, spare memory.Scope
	// The owner's notes in shop.
	note, rival, old, trashed, held string
	// What only the owner may know of.
	global, turn, elsewhere, token, dream, lease, record string
}

func newTeam(k *kit) *teamKit {
	k.t.Helper()
	w := &teamKit{kit: k}
	for _, name := range []string{"stranger", "former", "reader", "writer", "admin", "operator"} {
		do(k, k.AddAccount, Caller{}, AddAccountRequest{Name: name, Operator: name == "operator"})
	}
	w.token = do(k, k.AddAccount, Caller{}, AddAccountRequest{Name: "owner"}).ID
	owner, inSpare, inDiary := w.as("owner"), w.as("owner"), w.as("owner")
	inSpare.Place, inDiary.Place = k.in("spare").Place, k.in("diary "+ownersWord).Place
	for name, role := range map[string]string{"former": "admin", "reader": "reader", "writer": "writer", "admin": "admin"} {
		w.shop = do(k, k.SetMember, owner, SetMemberRequest{Account: name, Role: role}).Project.ID
		w.spare = do(k, k.SetMember, inSpare, SetMemberRequest{Account: name, Role: "writer"}).Project.ID
		do(k, k.Join, w.as(name), MembersRequest{})
		w.says(name, "I looked at how we deploy the shop today.")
	}
	do(k, k.SetMember, owner, SetMemberRequest{Account: "former"})

	remember := func(caller Caller, content string, req RememberRequest) string {
		req.Content = content
		return do(k, k.Remember, caller, req).ID
	}
	tagged := RememberRequest{Tags: []string{"deploy", membersWord}, Labels: []string{membersWord}, Level: memory.LevelTopic, Title: membersWord}
	w.old = remember(owner, "We deploy on Mondays, says "+membersWord+".", RememberRequest{Key: "day"})
	remember(owner, "We deploy on Fridays, says "+membersWord+".", RememberRequest{Key: "day"})
	w.rival = remember(owner, "The "+membersWord+" deploy port is 8080.", tagged)
	w.note = remember(owner, "The "+membersWord+" deploy port is 9090.", tagged)
	w.trashed = remember(owner, "Deploy "+membersWord+" by hand.", RememberRequest{})
	do(k, k.Forget, owner, ForgetRequest{IDs: []string{w.trashed}})
	w.held = remember(w.agentOf("owner"), "Never deploy "+membersWord+" at night.", RememberRequest{Level: memory.LevelRules})
	private := RememberRequest{Tags: []string{"deploy", ownersWord}, Level: memory.LevelUser}
	w.global = remember(owner, "I deploy from my "+ownersWord+" laptop.", private)
	remember(w.agentOf("owner"), "The user is ill with "+ownersWord+" and cannot deploy.", private)
	private.Level = memory.LevelFact
	w.elsewhere = remember(inDiary, "The "+ownersWord+" deploy port is 7070.", private)

	w.says("owner", "The "+membersWord+" deploy port is 9090. My "+ownersWord+" told me so.")
	w.turn = do(k, k.List, owner, ListRequest{Levels: []memory.Level{memory.LevelTurn}}).Entries.Entries[0].ID
	w.record = do(k, k.Context, w.agentOf("owner"), ContextRequest{Prompt: "Which deploy port does my " + ownersWord + " use?"}).Record.ID
	for _, content := range []string{"Builds run in the " + membersWord + " queue.", "Releases need a " + membersWord + " tag."} {
		remember(w.agentOf("owner"), content, RememberRequest{})
	}
	w.dream = do(k, k.Dream, w.agentOf("owner"), DreamRequest{}).Reports[0].ID
	w.lease = do(k, k.Claim, owner, None{}).Work.ID
	return w
}

// as returns a person in their own clone of shop.
func (w *teamKit) as(account string) Caller {
	caller := w.in("shop")
	caller.Account = account
	return caller
}

// agentOf returns a person's model. All use one session id, which must not join their conversations.
func (w *teamKit) agentOf(account string) Caller {
	caller := w.as(account)
	caller.Writer, caller.Session, caller.Witnessed = memory.WriterAgent, "session", true
	return caller
}

func (w *teamKit) says(account, text string) {
	w.t.Helper()
	do(w.kit, w.Capture, w.agentOf(account), CaptureRequest{Turns: []CapturedTurn{{Speaker: memory.SpeakerUser, Text: text}}})
}

// copier returns a quick way to get the team, on SQLite, as it is now.
func (w *teamKit) copier() func(testing.TB) *teamKit {
	must(w.t, w.Close())
	data, err := os.ReadFile(filepath.Join(w.home, sqlite.FileName))
	must(w.t, err)
	w.open()
	return func(t testing.TB) *teamKit {
		copied := *w
		copied.kit = &kit{t: t, home: t.TempDir()}
		copied.clock.Store(w.clock.Load())
		must(t, os.WriteFile(filepath.Join(copied.home, sqlite.FileName), data, 0o600))
		copied.open()
		// Close would add the day's upkeep, backup and all, to every case.
		t.Cleanup(func() {
			copied.gate.Stop()
			must(t, copied.gate.Close())
		})
		return &copied
	}
}
