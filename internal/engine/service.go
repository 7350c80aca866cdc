package engine

import (
	"context"

	"bowhead/internal/memory"
)

// Service is the operations that work alike on a store of one's own and through a team server.
// An operation of Engine that is not here needs the store itself. To offer one to a server's
// clients, add it to an interface below, to api.Routes and to remote.Client.
//
// Any operation may fail with memory.Invalid or memory.TooLarge for its request, memory.Forbidden
// for its caller, and memory.Unavailable or memory.Damaged for the store.
type Service interface {
	Conversing
	Retracing
	Explaining
	Reading
	Writing
	Auditing
	Working
	Transferring
	Sharing
	Administering

	Close() error
}

// Conversing follows a session: it keeps the turns and says what the model is shown. Where memory is
// off, Context is empty and Capture keeps nothing, and neither fails. Switch takes a person.
type Conversing interface {
	Prepare(context.Context, Caller, None) (None, error)
	Context(context.Context, Caller, ContextRequest) (Injection, error)
	Undelivered(context.Context, Caller, IDRequest) (None, error)
	Capture(context.Context, Caller, CaptureRequest) (Captured, error)
	Coverage(context.Context, Caller, None) (Coverage, error)
	Switch(context.Context, Caller, SwitchRequest) (Switched, error)
	CountTool(context.Context, Caller, CountToolRequest) (None, error)
}

// Retracing looks at past work, by session or by line of code. A caller sees only its own account's
// sessions, and a model gets memory.Off where memory is off.
type Retracing interface {
	Sessions(context.Context, Caller, SessionsRequest) (Sessions, error)
	Session(context.Context, Caller, IDRequest) (SessionDetail, error)
	Blame(context.Context, Caller, BlameRequest) (Blamed, error)
}

// Explaining says how memory stands, and what models were shown and why. Anyone may ask Status, and
// the rest takes a person.
type Explaining interface {
	Status(context.Context, Caller, None) (Status, error)
	Pulse(context.Context, Caller, None) (Pulse, error)
	Records(context.Context, Caller, RecordsRequest) (Records, error)
	Why(context.Context, Caller, WhyRequest) (Why, error)
	Rate(context.Context, Caller, RateRequest) (None, error)
}

// Reading looks at memories. A model sees its project and the global notes, and gets memory.Off where
// memory is off; a person may look into any of their projects. What the caller may not see is
// memory.NotFound, and the start of several ids is memory.Ambiguous.
type Reading interface {
	Recall(context.Context, Caller, RecallRequest) (Entries, error)
	Similar(context.Context, Caller, SimilarRequest) (Entries, error)
	List(context.Context, Caller, ListRequest) (Page, error)
	Find(context.Context, Caller, FindRequest) (Entries, error)
	Show(context.Context, Caller, IDRequest) (Detail, error)
	History(context.Context, Caller, IDRequest) (Entries, error)
	Review(context.Context, Caller, ReviewRequest) (Review, error)
	Tags(context.Context, Caller, TagsRequest) (Tags, error)
	Growth(context.Context, Caller, GrowthRequest) (Growth, error)
}

// Writing changes notes: all that a request names or, on an error, none. A shared project's notes take
// its writer role. A model may call only Remember, Update and Forget, and its write to a protected
// note may be held for review. Those three return ErrQueued when a server is away.
type Writing interface {
	Remember(context.Context, Caller, RememberRequest) (Remembered, error)
	Update(context.Context, Caller, UpdateRequest) (Updated, error)
	Forget(context.Context, Caller, ForgetRequest) (Entries, error)
	Restore(context.Context, Caller, IDsRequest) (Entries, error)
	Reinstate(context.Context, Caller, ReinstateRequest) (Entries, error)
	Decide(context.Context, Caller, DecideRequest) (Entries, error)
	UndoDecision(context.Context, Caller, IDRequest) (Entries, error)
	Settle(context.Context, Caller, SettleRequest) (Entries, error)
	Move(context.Context, Caller, MoveRequest) (Moved, error)
}

// Auditing erases memories and reads the log. It takes a person, and Verify an operator. Erasing a
// teammate's note or a whole project takes the project's admin.
type Auditing interface {
	Erase(context.Context, Caller, EraseRequest) (Erased, error)
	Audit(context.Context, Caller, AuditRequest) (Audit, error)
	AuditHead(context.Context, Caller, None) (AuditHead, error)
	Verify(context.Context, Caller, VerifyRequest) (Verified, error)
}

// Working runs the caller's own background work. A model may only ask for its session's Dream.
// A useless reply is no error: Finish says why in its result.
type Working interface {
	Claim(context.Context, Caller, None) (Claimed, error)
	Finish(context.Context, Caller, FinishRequest) (Finished, error)
	Release(context.Context, Caller, IDRequest) (None, error)
	Tick(context.Context, Caller, TickRequest) (Ticked, error)
	Dream(context.Context, Caller, DreamRequest) (Reports, error)
	Dreams(context.Context, Caller, DreamsRequest) (Reports, error)
	UndoDream(context.Context, Caller, IDRequest) (Reports, error)
}

// Transferring moves memories in and out, a batch at a time. It takes a person. One bad memory
// refuses its whole batch.
type Transferring interface {
	Import(context.Context, Caller, ImportRequest) (Imported, error)
	Export(context.Context, Caller, ExportRequest) (Exported, error)
}

// Sharing manages projects and their members. It takes a person, and a change takes the project's
// admin, except that a member may join or leave.
type Sharing interface {
	Projects(context.Context, Caller, None) (Projects, error)
	RenameProject(context.Context, Caller, RenameRequest) (memory.Project, error)
	MergeProjects(context.Context, Caller, MergeRequest) (Moved, error)
	Members(context.Context, Caller, MembersRequest) (Members, error)
	SetMember(context.Context, Caller, SetMemberRequest) (Members, error)
	Join(context.Context, Caller, MembersRequest) (Joined, error)
}

// Administering manages users and tokens. Anyone may ask Whoami, and a person may manage their own
// tokens. The rest takes an operator.
type Administering interface {
	Whoami(context.Context, Caller, None) (memory.Account, error)
	Accounts(context.Context, Caller, None) (Accounts, error)
	AddAccount(context.Context, Caller, AddAccountRequest) (IssuedToken, error)
	SetAccount(context.Context, Caller, SetAccountRequest) (memory.Account, error)
	Tokens(context.Context, Caller, TokensRequest) (Tokens, error)
	IssueToken(context.Context, Caller, IssueTokenRequest) (IssuedToken, error)
	RevokeToken(context.Context, Caller, IDRequest) (memory.Token, error)
}

// As returns a service as an S, which is Service or *Engine. It refuses the latter to a server's client.
func As[S Service](service Service) (S, error) {
	narrowed, ok := service.(S)
	if !ok {
		return narrowed, NeedsStore()
	}
	return narrowed, nil
}

// NeedsStore is the answer to a server's client that asks for what takes the store itself.
func NeedsStore() error {
	return memory.Errorf(memory.Invalid,
		"this works only on a store itself, and you are logged in to a server; run it where the server runs, or after `bowhead logout`")
}
