package engine

import (
	"context"

	"bowhead/internal/memory"
)

// Service is the operations that work alike on a store of one's own and through a team server.
// An operation of Engine that is not here needs the store itself. To offer one to a server's
// clients, add it here, to remote.Client and to the server's routes.
type Service interface {
	Prepare(context.Context, Caller, None) (None, error)
	Context(context.Context, Caller, ContextRequest) (Injection, error)
	Capture(context.Context, Caller, CaptureRequest) (Captured, error)
	Switch(context.Context, Caller, SwitchRequest) (Switched, error)
	Sessions(context.Context, Caller, SessionsRequest) (Sessions, error)
	Records(context.Context, Caller, RecordsRequest) (Records, error)
	Status(context.Context, Caller, None) (Status, error)

	Recall(context.Context, Caller, RecallRequest) (Entries, error)
	Similar(context.Context, Caller, SimilarRequest) (Entries, error)
	List(context.Context, Caller, ListRequest) (Page, error)
	Find(context.Context, Caller, FindRequest) (Entries, error)
	Show(context.Context, Caller, IDRequest) (Detail, error)
	History(context.Context, Caller, IDRequest) (Entries, error)
	Review(context.Context, Caller, ReviewRequest) (Review, error)
	Tags(context.Context, Caller, TagsRequest) (Tags, error)
	Growth(context.Context, Caller, GrowthRequest) (Growth, error)

	Remember(context.Context, Caller, RememberRequest) (Remembered, error)
	Update(context.Context, Caller, UpdateRequest) (Updated, error)
	Forget(context.Context, Caller, ForgetRequest) (Entries, error)
	Restore(context.Context, Caller, IDsRequest) (Entries, error)
	Reinstate(context.Context, Caller, IDsRequest) (Entries, error)
	Decide(context.Context, Caller, DecideRequest) (Entries, error)
	Settle(context.Context, Caller, SettleRequest) (Entries, error)

	Erase(context.Context, Caller, EraseRequest) (Erased, error)
	Audit(context.Context, Caller, AuditRequest) (Audit, error)
	AuditHead(context.Context, Caller, None) (AuditHead, error)
	Verify(context.Context, Caller, VerifyRequest) (Verified, error)

	Claim(context.Context, Caller, None) (Claimed, error)
	Finish(context.Context, Caller, FinishRequest) (Finished, error)
	Release(context.Context, Caller, IDRequest) (None, error)
	Tick(context.Context, Caller, TickRequest) (Ticked, error)
	Dream(context.Context, Caller, DreamRequest) (Reports, error)
	Dreams(context.Context, Caller, DreamsRequest) (Reports, error)
	UndoDream(context.Context, Caller, IDRequest) (Reports, error)

	Projects(context.Context, Caller, None) (Projects, error)
	RenameProject(context.Context, Caller, RenameRequest) (memory.Project, error)
	MergeProjects(context.Context, Caller, MergeRequest) (Moved, error)
	Move(context.Context, Caller, MoveRequest) (Moved, error)
	Import(context.Context, Caller, ImportRequest) (Imported, error)
	Export(context.Context, Caller, ExportRequest) (Exported, error)

	Whoami(context.Context, Caller, None) (memory.Account, error)
	Accounts(context.Context, Caller, None) (Accounts, error)
	AddAccount(context.Context, Caller, AddAccountRequest) (IssuedToken, error)
	SetAccount(context.Context, Caller, SetAccountRequest) (memory.Account, error)
	Tokens(context.Context, Caller, TokensRequest) (Tokens, error)
	IssueToken(context.Context, Caller, IssueTokenRequest) (IssuedToken, error)
	RevokeToken(context.Context, Caller, IDRequest) (memory.Token, error)
	Members(context.Context, Caller, MembersRequest) (Members, error)
	SetMember(context.Context, Caller, SetMemberRequest) (Members, error)
	Join(context.Context, Caller, MembersRequest) (Joined, error)

	Close() error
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
