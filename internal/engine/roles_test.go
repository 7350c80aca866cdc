package engine

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"bowhead/internal/memory"
)

// Who may make a request. "model" is the admin's agent.
const (
	everyone  = "stranger former operator reader writer admin model"
	people    = "stranger former operator reader writer admin"
	members   = "reader writer admin model"
	writers   = "writer admin model"
	operators = "operator"
	nobody    = ""
)

type attempt struct {
	operation string
	request   any
	allowed   string
}

// attempts holds every operation, aimed at what the owner has. One that is allowed to a stranger
// works in the stranger's own project of the same remote.
func (w *teamKit) attempts() []attempt {
	note, all := []string{w.note}, memory.Statuses()
	portable := memory.Portable{Memory: memory.Memory{ID: w.global, Content: "Deploy twice.", SupersededBy: w.elsewhere, Conflicts: []string{w.turn}}}
	intoShop := portable
	intoShop.Project = &memory.Project{ID: w.shop, Name: "shop"}
	attempts := []attempt{
		{"Prepare", None{}, everyone},
		{"Status", None{}, everyone},
		{"Context", ContextRequest{Prompt: "Which deploy port do we use?"}, everyone},
		{"Context", ContextRequest{Compacted: true}, everyone},
		{"Capture", CaptureRequest{Turns: []CapturedTurn{{Speaker: "user", Text: "Remember that we deploy daily."}}, End: &TurnEnd{}}, everyone},
		{"Coverage", None{}, everyone},
		{"Switch", SwitchRequest{}, people},
		{"Sessions", SessionsRequest{AllProjects: true}, everyone},
		// Whoever has been a member has a session of this name, and gets their own.
		{"Session", IDRequest{ID: "session"}, "former " + members},
		{"Blame", BlameRequest{File: "deploy.go", Lines: []memory.Clue{1}}, everyone},
		{"Undelivered", IDRequest{ID: "record"}, everyone},
		{"Records", RecordsRequest{Session: "session"}, people},
		{"Rate", RateRequest{Record: w.record, ID: w.note, Rating: memory.Noise}, nobody},
		{"Why", WhyRequest{ID: w.note, Record: w.record}, nobody},
		{"Why", WhyRequest{ID: w.note, Prompt: "Which deploy port do we use?"}, "reader writer admin"},
		{"Why", WhyRequest{ID: w.global, Prompt: "Which laptop?"}, nobody},
		{"CountTool", CountToolRequest{Tokens: 1}, everyone},
		{"Pulse", None{}, people},
		{"Recall", RecallRequest{Query: "deploy port", AllProjects: true, Statuses: all, Limit: 100}, everyone},
		{"List", ListRequest{AllProjects: true, Levels: memory.Levels(), Statuses: all}, everyone},
		{"List", ListRequest{Session: "session", Levels: memory.Levels()}, everyone},
		{"Find", FindRequest{Text: "depl", ListRequest: ListRequest{AllProjects: true, Levels: memory.Levels(), Statuses: all}}, everyone},
		{"Review", ReviewRequest{AllProjects: true}, everyone},
		{"Tags", TagsRequest{AllProjects: true, Statuses: all}, everyone},
		{"Growth", GrowthRequest{AllProjects: true}, everyone},
		{"Show", IDRequest{ID: w.note}, members},
		{"Show", IDRequest{ID: w.note[:19]}, members},
		{"History", IDRequest{ID: w.old}, members},
		{"Similar", SimilarRequest{ID: w.note, Limit: 100}, members},

		{"Remember", RememberRequest{Content: "The deploy port is 7070.", Key: "day"}, "stranger former operator " + writers},
		{"Remember", RememberRequest{Content: "I deploy from my laptop.", Level: memory.LevelUser}, everyone},
		{"Remember", RememberRequest{Content: "The port is 1.", Supersedes: note}, writers},
		{"Update", UpdateRequest{IDs: note, Patch: Patch{Content: new("The port is 1.")}}, writers},
		{"Update", UpdateRequest{IDs: note, Patch: Patch{Verdict: memory.VerdictConfirmed}}, writers},
		{"Forget", ForgetRequest{IDs: note}, writers},
		{"Forget", ForgetRequest{Tag: "deploy"}, "stranger former operator " + writers},
		{"Restore", IDsRequest{IDs: []string{w.trashed}}, "writer admin"},
		{"Reinstate", ReinstateRequest{IDs: []string{w.old}}, "writer admin"},
		{"Decide", DecideRequest{IDs: []string{w.held}, Approve: true}, "writer admin"},
		{"UndoDecision", IDRequest{ID: w.held}, nobody},
		{"Settle", SettleRequest{Keep: w.note, Other: w.rival}, "writer admin"},
		{"Move", MoveRequest{IDs: note, To: string(w.spare)}, "admin"},
		{"Move", MoveRequest{IDs: note, To: "global"}, nobody},
		{"Erase", EraseRequest{IDs: note}, "admin"},
		{"Erase", EraseRequest{Matching: "deploy", AllProjects: true, DryRun: true}, "stranger former operator admin"},
		{"Erase", EraseRequest{WholeProject: true}, "admin"},

		{"Export", ExportRequest{}, people},
		{"Import", ImportRequest{Memories: []memory.Portable{portable}}, "stranger former operator writer admin"},
		{"Import", ImportRequest{Memories: []memory.Portable{intoShop}}, "stranger former operator writer admin"},
		{"Audit", AuditRequest{Limit: 1000}, people},
		{"Audit", AuditRequest{ID: w.global}, people},
		{"AuditHead", None{}, people},
		{"Verify", VerifyRequest{}, operators},
		{"BackUp", None{}, operators},
		{"Backups", None{}, operators},
		{"RestoreBackup", RestoreBackupRequest{}, operators},
		{"Load", None{}, operators},
		{"Rescan", RescanRequest{}, operators},
		{"Model", None{}, everyone},
		{"PullModel", None{}, operators},
		{"Index", IndexRequest{}, operators},

		{"Dream", DreamRequest{}, everyone},
		{"Dreams", DreamsRequest{AllProjects: true}, people},
		{"Dreams", DreamsRequest{ID: w.dream}, nobody},
		{"UndoDream", IDRequest{ID: w.dream}, nobody},
		{"Tick", TickRequest{}, people},
		{"Claim", None{}, people},
		{"Finish", FinishRequest{ID: w.lease, Reply: `{"actions":[]}`}, people},
		{"Release", IDRequest{ID: w.lease}, people},

		{"Projects", None{}, people},
		{"RenameProject", RenameRequest{Project: string(w.shop), Name: "store"}, "admin"},
		{"MergeProjects", MergeRequest{From: string(w.shop), Into: string(w.spare)}, "admin"},
		{"Members", MembersRequest{Project: string(w.shop)}, "reader writer admin"},
		{"SetMember", SetMemberRequest{Project: string(w.shop), Account: "stranger", Role: "admin"}, "admin"},
		{"SetMember", SetMemberRequest{Project: string(w.shop), Account: "reader"}, "reader admin"},
		{"Join", MembersRequest{Project: string(w.shop)}, "reader writer admin"},
		{"Whoami", None{}, everyone},
		{"Accounts", None{}, operators},
		{"AddAccount", AddAccountRequest{Name: "newcomer"}, operators},
		{"SetAccount", SetAccountRequest{Name: "writer", Operator: new(true)}, operators},
		{"Tokens", TokensRequest{}, people},
		{"Tokens", TokensRequest{Account: "owner"}, operators},
		{"IssueToken", IssueTokenRequest{}, people},
		{"IssueToken", IssueTokenRequest{Account: "owner"}, operators},
		{"RevokeToken", IDRequest{ID: w.token}, operators},
	}
	for _, id := range []string{w.global, w.turn[:19], w.elsewhere} {
		ids := []string{id}
		attempts = append(attempts, []attempt{
			{"Show", IDRequest{ID: id}, nobody},
			{"History", IDRequest{ID: id}, nobody},
			{"Similar", SimilarRequest{ID: id}, nobody},
			{"Remember", RememberRequest{Content: "The port is 1.", Supersedes: ids}, nobody},
			{"Update", UpdateRequest{IDs: ids, Patch: Patch{Pinned: new(true)}}, nobody},
			{"Forget", ForgetRequest{IDs: ids}, nobody},
			{"Restore", IDsRequest{IDs: ids}, nobody},
			{"Settle", SettleRequest{Keep: w.note, Other: id}, nobody},
			{"Move", MoveRequest{IDs: ids}, nobody},
			{"Erase", EraseRequest{IDs: ids}, nobody},
		}...)
	}
	return attempts
}

func (a attempt) allows(role string) bool { return slices.Contains(strings.Fields(a.allowed), role) }

// try makes an attempt, and checks the outcome and all that it tells.
func (w *teamKit) try(t *testing.T, a attempt, role string) {
	t.Helper()
	caller := w.as(role)
	caller.Session = "session"
	if role == "model" {
		caller = w.agentOf("admin")
	}
	head := do(w.kit, w.AuditHead, Caller{}, None{})
	out := reflect.ValueOf(w.Engine).MethodByName(a.operation).Call(
		[]reflect.Value{reflect.ValueOf(t.Context()), reflect.ValueOf(caller), reflect.ValueOf(a.request)})
	err, _ := out[1].Interface().(error)
	answer, _ := json.Marshal(out[0].Interface())
	if err != nil {
		answer = []byte(err.Error())
	}
	// With no model set, or no backup named, that is as far as the gate can let them go.
	if (a.operation == "PullModel" || a.operation == "RestoreBackup") && errors.Is(err, memory.Invalid) {
		err = nil
	}
	denied := errors.Is(err, memory.Forbidden) || errors.Is(err, memory.NotFound)
	hidden := []string{ownersWord}
	if !slices.Contains(strings.Fields(members), role) {
		hidden = append(hidden, membersWord)
	}
	switch {
	case a.allows(role) && err != nil, !a.allows(role) && !denied:
		t.Errorf("%s %+v as %s gave %.300s", a.operation, a.request, role, answer)
	case denied && do(w.kit, w.AuditHead, Caller{}, None{}) != head:
		t.Errorf("%s as %s was refused, and changed something", a.operation, role)
	case slices.ContainsFunc(hidden, func(word string) bool { return strings.Contains(string(answer), word) }):
		t.Errorf("%s %+v tells %s too much: %s", a.operation, a.request, role, answer)
	}
}

// ownersOwn is all that the owner keeps to themselves, as text.
func (w *teamKit) ownersOwn() string {
	owner := w.as("owner")
	kept := slices.DeleteFunc(do(w.kit, w.Export, owner, ExportRequest{}).Memories, func(m memory.Portable) bool {
		return !strings.Contains(m.Content, ownersWord)
	})
	reports := do(w.kit, w.Dreams, owner, DreamsRequest{AllProjects: true}).Reports
	for i := range kept {
		kept[i].Project = nil
	}
	for i := range reports {
		reports[i].Project = ""
	}
	text, err := json.Marshal([]any{kept, reports, do(w.kit, w.Sessions, owner, SessionsRequest{AllProjects: true}).Sessions[0].On})
	must(w.t, err)
	return string(text)
}

func TestEveryOperationAgainstEveryRole(t *testing.T) {
	w := newTeam(newKit(t))
	fresh, before := w.copier(), w.ownersOwn()
	for _, a := range w.attempts() {
		for role := range strings.FieldsSeq(everyone) {
			if !a.allows(role) {
				w.try(t, a, role)
				continue
			}
			t.Run(a.operation+"/"+role, func(t *testing.T) {
				w := fresh(t)
				w.try(t, a, role)
				// A project that goes takes its members' turns along.
				if a.operation != "MergeProjects" && !reflect.DeepEqual(a.request, EraseRequest{WholeProject: true}) && w.ownersOwn() != before {
					t.Errorf("it changed what is the owner's own:\n%s\n%s", before, w.ownersOwn())
				}
			})
		}
	}
}

// The SQL that selects an account's rows has to hold on PostgreSQL too. One store serves all
// attempts there, so of those that are allowed, only the ones that leave the project as it is are made.
func TestEveryRoleOnPostgreSQL(t *testing.T) {
	w := newTeam(newPostgresKit(t))
	harmless := strings.Fields(`Prepare Status Coverage Context Undelivered Sessions Session Blame Records Recall Find List Review Tags Growth Pulse Why Show History Similar
		Export Audit AuditHead Verify Load Dreams Tick Claim Finish Release Projects Members Whoami Accounts Tokens IssueToken`)
	for _, a := range w.attempts() {
		for role := range strings.FieldsSeq(everyone) {
			if !a.allows(role) || slices.Contains(harmless, a.operation) {
				w.try(t, a, role)
			}
		}
	}
}

func TestNoOperationIsLeftOutOfTheRoleTest(t *testing.T) {
	missing := map[string]bool{}
	for method := range reflect.TypeFor[*Engine]().Methods() {
		if method.Type.NumIn() > 2 && method.Type.In(2) == reflect.TypeFor[Caller]() {
			missing[method.Name] = true
		}
	}
	id := strings.Repeat("0", 20)
	for _, a := range (&teamKit{note: id, turn: id}).attempts() {
		delete(missing, a.operation)
	}
	if len(missing) > 0 {
		t.Fatalf("say in attempts who may call %v", slices.SortedFunc(maps.Keys(missing), cmp.Compare))
	}
}
