package web

import "bowhead/internal/engine"

// routes is the API. A test fails if an operation of the engine is neither here nor listed as local.
func routes() []*route {
	type e = engine.Engine
	return []*route{
		op("List", "GET /memories", (*e).List, "List memories, newest first").paged(),
		op("Remember", "POST /memories", (*e).Remember, "Keep a note"),
		op("Update", "PATCH /memories", (*e).Update, "Edit, pin, confirm or mark notes"),
		op("Show", "GET /memories/{id}", (*e).Show, "Show a memory with the turns around its source"),
		op("History", "GET /memories/{id}/history", (*e).History, "List a note's versions"),
		op("Similar", "GET /memories/{id}/similar", (*e).Similar, "Find the notes most like one"),
		op("Forget", "POST /memories/forget", (*e).Forget, "Move memories to the trash"),
		op("Restore", "POST /memories/restore", (*e).Restore, "Bring memories back from the trash"),
		op("Reinstate", "POST /memories/reinstate", (*e).Reinstate, "Make earlier versions current again"),
		op("Move", "POST /memories/move", (*e).Move, "Move memories to another project"),

		op("Recall", "POST /recall", (*e).Recall, "Search notes and turns, best first"),
		op("Context", "POST /context", (*e).Context, "Build the block that an agent is shown with a prompt"),
		op("Capture", "POST /capture", (*e).Capture, "Keep the turns of a session"),
		op("Prepare", "POST /prepare", (*e).Prepare, "Load a project's index ahead of its first search"),
		op("Records", "GET /records", (*e).Records, "List recall records, newest first"),
		op("Sessions", "GET /sessions", (*e).Sessions, "List sessions, latest first"),
		op("Switch", "PUT /sessions/{session}/switch", (*e).Switch, "Switch memory on or off for a session"),

		op("Review", "GET /review", (*e).Review, "List what awaits a person's decision"),
		op("Decide", "POST /review/decide", (*e).Decide, "Approve or reject agents' writes"),
		op("Settle", "POST /review/settle", (*e).Settle, "Settle a possible conflict"),

		op("Projects", "GET /projects", (*e).Projects, "List projects"),
		op("RenameProject", "PATCH /projects/{project}", (*e).RenameProject, "Rename a project"),
		op("MergeProjects", "POST /projects/merge", (*e).MergeProjects, "Merge one project into another"),

		op("Erase", "POST /memories/erase", (*e).Erase, "Remove memories for good, from every file"),
		op("Audit", "GET /audit", (*e).Audit, "List the log of changes, newest first"),
		op("AuditHead", "GET /audit/head", (*e).AuditHead, "Get the log's head, to keep somewhere else"),
		op("Verify", "POST /audit/verify", (*e).Verify, "Check the log, and every memory against it"),

		op("Status", "GET /status", (*e).Status, "Report on the store, the project and the session"),
	}
}
