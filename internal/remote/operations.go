//revive:disable:exported

package remote

import (
	"context"

	"bowhead/internal/engine"
	"bowhead/internal/memory"
)

// The operations that only travel. Each is documented on engine.Engine.

func (c *Client) Prepare(ctx context.Context, caller engine.Caller, req engine.None) (engine.None, error) {
	return ask[engine.None](ctx, c, "Prepare", caller, req)
}

func (c *Client) Sessions(ctx context.Context, caller engine.Caller, req engine.SessionsRequest) (engine.Sessions, error) {
	return ask[engine.Sessions](ctx, c, "Sessions", caller, req)
}

func (c *Client) Session(ctx context.Context, caller engine.Caller, req engine.IDRequest) (engine.SessionDetail, error) {
	return ask[engine.SessionDetail](ctx, c, "Session", caller, req)
}

func (c *Client) Coverage(ctx context.Context, caller engine.Caller, req engine.None) (engine.Coverage, error) {
	return ask[engine.Coverage](ctx, c, "Coverage", caller, req)
}

func (c *Client) Undelivered(ctx context.Context, caller engine.Caller, req engine.IDRequest) (engine.None, error) {
	return ask[engine.None](ctx, c, "Undelivered", caller, req)
}

func (c *Client) Records(ctx context.Context, caller engine.Caller, req engine.RecordsRequest) (engine.Records, error) {
	return ask[engine.Records](ctx, c, "Records", caller, req)
}

func (c *Client) Rate(ctx context.Context, caller engine.Caller, req engine.RateRequest) (engine.None, error) {
	return ask[engine.None](ctx, c, "Rate", caller, req)
}

func (c *Client) Why(ctx context.Context, caller engine.Caller, req engine.WhyRequest) (engine.Why, error) {
	return ask[engine.Why](ctx, c, "Why", caller, req)
}

func (c *Client) CountTool(ctx context.Context, caller engine.Caller, req engine.CountToolRequest) (engine.None, error) {
	return ask[engine.None](ctx, c, "CountTool", caller, req)
}

func (c *Client) Pulse(ctx context.Context, caller engine.Caller, req engine.None) (engine.Pulse, error) {
	return ask[engine.Pulse](ctx, c, "Pulse", caller, req)
}

func (c *Client) Similar(ctx context.Context, caller engine.Caller, req engine.SimilarRequest) (engine.Entries, error) {
	return ask[engine.Entries](ctx, c, "Similar", caller, req)
}

func (c *Client) Find(ctx context.Context, caller engine.Caller, req engine.FindRequest) (engine.Entries, error) {
	return ask[engine.Entries](ctx, c, "Find", caller, req)
}

func (c *Client) List(ctx context.Context, caller engine.Caller, req engine.ListRequest) (engine.Page, error) {
	return ask[engine.Page](ctx, c, "List", caller, req)
}

func (c *Client) Show(ctx context.Context, caller engine.Caller, req engine.IDRequest) (engine.Detail, error) {
	return ask[engine.Detail](ctx, c, "Show", caller, req)
}

func (c *Client) History(ctx context.Context, caller engine.Caller, req engine.IDRequest) (engine.Entries, error) {
	return ask[engine.Entries](ctx, c, "History", caller, req)
}

func (c *Client) Review(ctx context.Context, caller engine.Caller, req engine.ReviewRequest) (engine.Review, error) {
	return ask[engine.Review](ctx, c, "Review", caller, req)
}

func (c *Client) Tags(ctx context.Context, caller engine.Caller, req engine.TagsRequest) (engine.Tags, error) {
	return ask[engine.Tags](ctx, c, "Tags", caller, req)
}

func (c *Client) Growth(ctx context.Context, caller engine.Caller, req engine.GrowthRequest) (engine.Growth, error) {
	return ask[engine.Growth](ctx, c, "Growth", caller, req)
}

func (c *Client) Reinstate(ctx context.Context, caller engine.Caller, req engine.ReinstateRequest) (engine.Entries, error) {
	return ask[engine.Entries](ctx, c, "Reinstate", caller, req)
}

func (c *Client) UndoDecision(ctx context.Context, caller engine.Caller, req engine.IDRequest) (engine.Entries, error) {
	return ask[engine.Entries](ctx, c, "UndoDecision", caller, req)
}

func (c *Client) Decide(ctx context.Context, caller engine.Caller, req engine.DecideRequest) (engine.Entries, error) {
	return ask[engine.Entries](ctx, c, "Decide", caller, req)
}

func (c *Client) Settle(ctx context.Context, caller engine.Caller, req engine.SettleRequest) (engine.Entries, error) {
	return ask[engine.Entries](ctx, c, "Settle", caller, req)
}

func (c *Client) Audit(ctx context.Context, caller engine.Caller, req engine.AuditRequest) (engine.Audit, error) {
	return ask[engine.Audit](ctx, c, "Audit", caller, req)
}

func (c *Client) AuditHead(ctx context.Context, caller engine.Caller, req engine.None) (engine.AuditHead, error) {
	return ask[engine.AuditHead](ctx, c, "AuditHead", caller, req)
}

func (c *Client) Verify(ctx context.Context, caller engine.Caller, req engine.VerifyRequest) (engine.Verified, error) {
	return ask[engine.Verified](ctx, c, "Verify", caller, req)
}

func (c *Client) Claim(ctx context.Context, caller engine.Caller, req engine.None) (engine.Claimed, error) {
	return ask[engine.Claimed](ctx, c, "Claim", caller, req)
}

func (c *Client) Finish(ctx context.Context, caller engine.Caller, req engine.FinishRequest) (engine.Finished, error) {
	return ask[engine.Finished](ctx, c, "Finish", caller, req)
}

func (c *Client) Release(ctx context.Context, caller engine.Caller, req engine.IDRequest) (engine.None, error) {
	return ask[engine.None](ctx, c, "Release", caller, req)
}

func (c *Client) Tick(ctx context.Context, caller engine.Caller, req engine.TickRequest) (engine.Ticked, error) {
	return ask[engine.Ticked](ctx, c, "Tick", caller, req)
}

func (c *Client) Dream(ctx context.Context, caller engine.Caller, req engine.DreamRequest) (engine.Reports, error) {
	return ask[engine.Reports](ctx, c, "Dream", caller, req)
}

func (c *Client) Dreams(ctx context.Context, caller engine.Caller, req engine.DreamsRequest) (engine.Reports, error) {
	return ask[engine.Reports](ctx, c, "Dreams", caller, req)
}

func (c *Client) UndoDream(ctx context.Context, caller engine.Caller, req engine.IDRequest) (engine.Reports, error) {
	return ask[engine.Reports](ctx, c, "UndoDream", caller, req)
}

func (c *Client) Projects(ctx context.Context, caller engine.Caller, req engine.None) (engine.Projects, error) {
	return ask[engine.Projects](ctx, c, "Projects", caller, req)
}

func (c *Client) RenameProject(ctx context.Context, caller engine.Caller, req engine.RenameRequest) (memory.Project, error) {
	return ask[memory.Project](ctx, c, "RenameProject", caller, req)
}

func (c *Client) MergeProjects(ctx context.Context, caller engine.Caller, req engine.MergeRequest) (engine.Moved, error) {
	return ask[engine.Moved](ctx, c, "MergeProjects", caller, req)
}

func (c *Client) Move(ctx context.Context, caller engine.Caller, req engine.MoveRequest) (engine.Moved, error) {
	return ask[engine.Moved](ctx, c, "Move", caller, req)
}

func (c *Client) Export(ctx context.Context, caller engine.Caller, req engine.ExportRequest) (engine.Exported, error) {
	return ask[engine.Exported](ctx, c, "Export", caller, req)
}

func (c *Client) Whoami(ctx context.Context, caller engine.Caller, req engine.None) (memory.Account, error) {
	return ask[memory.Account](ctx, c, "Whoami", caller, req)
}

func (c *Client) Accounts(ctx context.Context, caller engine.Caller, req engine.None) (engine.Accounts, error) {
	return ask[engine.Accounts](ctx, c, "Accounts", caller, req)
}

func (c *Client) AddAccount(ctx context.Context, caller engine.Caller, req engine.AddAccountRequest) (engine.IssuedToken, error) {
	return ask[engine.IssuedToken](ctx, c, "AddAccount", caller, req)
}

func (c *Client) SetAccount(ctx context.Context, caller engine.Caller, req engine.SetAccountRequest) (memory.Account, error) {
	return ask[memory.Account](ctx, c, "SetAccount", caller, req)
}

func (c *Client) Tokens(ctx context.Context, caller engine.Caller, req engine.TokensRequest) (engine.Tokens, error) {
	return ask[engine.Tokens](ctx, c, "Tokens", caller, req)
}

func (c *Client) IssueToken(ctx context.Context, caller engine.Caller, req engine.IssueTokenRequest) (engine.IssuedToken, error) {
	return ask[engine.IssuedToken](ctx, c, "IssueToken", caller, req)
}

func (c *Client) RevokeToken(ctx context.Context, caller engine.Caller, req engine.IDRequest) (memory.Token, error) {
	return ask[memory.Token](ctx, c, "RevokeToken", caller, req)
}

func (c *Client) Members(ctx context.Context, caller engine.Caller, req engine.MembersRequest) (engine.Members, error) {
	return ask[engine.Members](ctx, c, "Members", caller, req)
}

func (c *Client) SetMember(ctx context.Context, caller engine.Caller, req engine.SetMemberRequest) (engine.Members, error) {
	return ask[engine.Members](ctx, c, "SetMember", caller, req)
}

func (c *Client) Join(ctx context.Context, caller engine.Caller, req engine.MembersRequest) (engine.Joined, error) {
	return ask[engine.Joined](ctx, c, "Join", caller, req)
}
