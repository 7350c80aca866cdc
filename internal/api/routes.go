package api

import "bowhead/internal/engine"

// Routes returns the routes of the engine's operations. A test fails if one is neither here nor listed as local.
func Routes() []*Route {
	type s = engine.Service
	type e = engine.Engine
	return []*Route{
		op("List", "GET /memories", s.List, "List memories, newest first").paged(),
		op("Remember", "POST /memories", s.Remember, "Keep a note"),
		op("Update", "PATCH /memories", s.Update, "Edit, pin, confirm or mark notes"),
		op("Show", "GET /memories/{id}", s.Show, "Show a memory with the turns around its source"),
		op("History", "GET /memories/{id}/history", s.History, "List a note's versions"),
		op("Similar", "GET /memories/{id}/similar", s.Similar, "Find the notes most like one"),
		op("Forget", "POST /memories/forget", s.Forget, "Move memories to the trash"),
		op("Restore", "POST /memories/restore", s.Restore, "Bring memories back from the trash"),
		op("Reinstate", "POST /memories/reinstate", s.Reinstate, "Make earlier versions current again"),
		op("Move", "POST /memories/move", s.Move, "Move memories to another project"),

		op("Recall", "POST /recall", s.Recall, "Search notes and turns, best first"),
		op("Find", "GET /find", s.Find, "List the memories that hold some text, newest first"),
		op("Context", "POST /context", s.Context, "Build the block that an agent is shown with a prompt"),
		op("Capture", "POST /capture", s.Capture, "Keep the turns of a session"),
		op("Prepare", "POST /prepare", s.Prepare, "Load a project's index ahead of its first search"),
		op("Records", "GET /records", s.Records, "List recall records, newest first"),
		op("Undelivered", "POST /records/{id}/undelivered", s.Undelivered, "Note that a block of the session never reached the model"),
		op("Rate", "POST /records/rate", s.Rate, "Say that an entry helped, or was noise"),
		op("Why", "POST /why", s.Why, "Say why one memory was not shown"),
		op("Sessions", "GET /sessions", s.Sessions, "List sessions, latest first"),
		op("Session", "GET /sessions/{id}", s.Session, "Show a session's episodes and turns"),
		op("Blame", "POST /blame", s.Blame, "Find the episodes that wrote a file's lines"),
		op("Coverage", "GET /sessions/{session}/coverage", s.Coverage, "Say which stretch of a session has been captured"),
		op("Switch", "PUT /sessions/{session}/switch", s.Switch, "Switch memory on or off for a session"),

		op("Review", "GET /review", s.Review, "List what awaits a person's decision"),
		op("Decide", "POST /review/decide", s.Decide, "Approve or reject agents' writes"),
		op("UndoDecision", "POST /review/undo", s.UndoDecision, "Take back the latest decision that changed a note"),
		op("Settle", "POST /review/settle", s.Settle, "Settle a possible conflict"),

		op("Dreams", "GET /dreams", s.Dreams, "List what dreams, selections and reflections did, newest first"),
		op("Dream", "POST /dreams", s.Dream, "Queue a dream now"),
		op("UndoDream", "POST /dreams/{id}/undo", s.UndoDream, "Undo a dream, a selection or a reflection"),
		op("Tick", "POST /jobs/tick", s.Tick, "Queue the dreams that the night has made due"),
		op("Claim", "POST /jobs/claim", s.Claim, "Lease the next call to a model"),
		op("Finish", "POST /jobs/finish", s.Finish, "Hand in a model's reply"),
		op("Release", "POST /jobs/release", s.Release, "Give a lease back"),

		op("Projects", "GET /projects", s.Projects, "List projects"),
		op("RenameProject", "PATCH /projects/{project}", s.RenameProject, "Rename a project"),
		op("MergeProjects", "POST /projects/merge", s.MergeProjects, "Merge one project into another"),
		op("Members", "GET /members", s.Members, "List a project's members"),
		op("SetMember", "PUT /members/{user}", s.SetMember, "Give a user a role in a project, or with none remove them"),
		op("Join", "POST /projects/join", s.Join, "Make the caller's place part of a project that is shared with them"),

		op("Whoami", "GET /me", s.Whoami, "Show the signed-in user"),
		op("Accounts", "GET /users", s.Accounts, "List users"),
		op("AddAccount", "POST /users", s.AddAccount, "Add a user with a first token"),
		op("SetAccount", "PATCH /users/{name}", s.SetAccount, "Change or disable a user"),
		op("Tokens", "GET /tokens", s.Tokens, "List a user's tokens"),
		op("IssueToken", "POST /tokens", s.IssueToken, "Create a token"),
		op("RevokeToken", "DELETE /tokens/{id}", s.RevokeToken, "Revoke a token"),

		op("Import", "POST /import/batch", s.Import, "Import up to 1,000 memories in the form of an export"),
		op("Export", "POST /export/batch", s.Export, "Export one batch of memories"),

		op("Erase", "POST /memories/erase", s.Erase, "Remove memories for good, from every file"),
		op("Backups", "GET /backups", (*e).Backups, "List the store's backups, newest first"),
		op("BackUp", "POST /backups", (*e).BackUp, "Make a backup that is never rotated away"),
		op("RestoreBackup", "POST /backups/{backup}/restore", (*e).RestoreBackup, "Bring every project back to a backup"),
		op("Audit", "GET /audit", s.Audit, "List the log of changes, newest first"),
		op("AuditHead", "GET /audit/head", s.AuditHead, "Get the log's head, to keep somewhere else"),
		op("Verify", "POST /audit/verify", s.Verify, "Check the log, and every memory against it"),

		op("Growth", "GET /growth", s.Growth, "Count what each recent day added and spent"),
		op("CountTool", "POST /growth/tools", s.CountTool, "Count the tokens of a tool's answer"),
		op("Pulse", "GET /pulse", s.Pulse, "Get a text that changes whenever what the caller can see does"),
		op("Tags", "GET /tags", s.Tags, "Count the notes under each tag"),
		op("Load", "GET /load", (*e).Load, "Report what this server holds in memory"),
		op("Model", "GET /model", (*e).Model, "Report on the embedding model"),
		op("PullModel", "POST /model/pull", (*e).PullModel, "Start to download or repair the embedding model"),
		op("Status", "GET /status", s.Status, "Report on the store, the project and the session"),
	}
}
