//revive:disable:exported

package engine

import (
	"bowhead/internal/background"
	"bowhead/internal/brief"
	"bowhead/internal/capture"
	"bowhead/internal/care"
	"bowhead/internal/gate"
	"bowhead/internal/meaning"
	"bowhead/internal/notebook"
	"bowhead/internal/problem"
	"bowhead/internal/recall"
	"bowhead/internal/sessions"
	"bowhead/internal/team"
	"bowhead/internal/transfer"
)

// The rooms' requests and results, so that a transport imports only this package.
type (
	Background    = background.Background
	Claimed       = background.Claimed
	DreamRequest  = background.DreamRequest
	DreamsRequest = background.DreamsRequest
	FinishRequest = background.FinishRequest
	Finished      = background.Finished
	LiveSession   = background.LiveSession
	Report        = background.Report
	Reports       = background.Reports
	TickRequest   = background.TickRequest
	Ticked        = background.Ticked
	TurnEnd       = background.TurnEnd
	Work          = background.Work

	ContextRequest = brief.ContextRequest
	Injection      = brief.Injection
	View           = brief.View
	Why            = brief.Why
	WhyRequest     = brief.WhyRequest

	CaptureRequest = capture.CaptureRequest
	Captured       = capture.Captured
	Coverage       = capture.Coverage
	CapturedTurn   = capture.CapturedTurn
	ToolCall       = capture.ToolCall

	Audit                = care.Audit
	AuditHead            = care.AuditHead
	AuditRequest         = care.AuditRequest
	Diagnoses            = care.Diagnoses
	Diagnosis            = care.Diagnosis
	EraseRequest         = care.EraseRequest
	Erased               = care.Erased
	RescanRequest        = care.RescanRequest
	Rescanned            = care.Rescanned
	RestoreBackupRequest = care.RestoreBackupRequest
	RestoredBackup       = care.RestoredBackup
	Scrubbed             = care.Scrubbed
	Verified             = care.Verified
	VerifyRequest        = care.VerifyRequest

	Caller     = gate.Caller
	Config     = gate.Config
	IDRequest  = gate.IDRequest
	IDsRequest = gate.IDsRequest
	None       = gate.None
	Redacted   = gate.Redacted
	Unchanged  = gate.Unchanged

	ModelState  = meaning.ModelState
	ModelStatus = meaning.ModelStatus

	DecideRequest    = notebook.DecideRequest
	ForgetRequest    = notebook.ForgetRequest
	MoveRequest      = notebook.MoveRequest
	Moved            = notebook.Moved
	Patch            = notebook.Patch
	ReinstateRequest = notebook.ReinstateRequest
	RememberRequest  = notebook.RememberRequest
	Remembered       = notebook.Remembered
	Review           = notebook.Review
	ReviewRequest    = notebook.ReviewRequest
	SettleRequest    = notebook.SettleRequest
	UpdateRequest    = notebook.UpdateRequest
	Updated          = notebook.Updated

	Problem = problem.Problem

	CountToolRequest = recall.CountToolRequest
	Day              = recall.Day
	Detail           = recall.Detail
	Entries          = recall.Entries
	Entry            = recall.Entry
	FindRequest      = recall.FindRequest
	Growth           = recall.Growth
	GrowthRequest    = recall.GrowthRequest
	ListRequest      = recall.ListRequest
	Page             = recall.Page
	Pulse            = recall.Pulse
	RateRequest      = recall.RateRequest
	RecallRequest    = recall.RecallRequest
	Records          = recall.Records
	RecordsRequest   = recall.RecordsRequest
	SimilarRequest   = recall.SimilarRequest
	Tags             = recall.Tags
	TagsRequest      = recall.TagsRequest

	BlameRequest    = sessions.BlameRequest
	Blamed          = sessions.Blamed
	EpisodeSummary  = sessions.EpisodeSummary
	SessionDetail   = sessions.SessionDetail
	SessionSummary  = sessions.SessionSummary
	Sessions        = sessions.Sessions
	SessionsRequest = sessions.SessionsRequest
	SwitchRequest   = sessions.SwitchRequest
	Switched        = sessions.Switched

	Accounts          = team.Accounts
	AddAccountRequest = team.AddAccountRequest
	IssueTokenRequest = team.IssueTokenRequest
	IssuedToken       = team.IssuedToken
	Joined            = team.Joined
	Members           = team.Members
	MembersRequest    = team.MembersRequest
	MergeRequest      = team.MergeRequest
	Projects          = team.Projects
	RenameRequest     = team.RenameRequest
	SetAccountRequest = team.SetAccountRequest
	SetMemberRequest  = team.SetMemberRequest
	Tokens            = team.Tokens
	TokensRequest     = team.TokensRequest

	ExportRequest = transfer.ExportRequest
	Exported      = transfer.Exported
	ImportRequest = transfer.ImportRequest
	Imported      = transfer.Imported
)

// The rooms' constants that transports need.
const (
	TeammatesHeading = brief.TeammatesHeading

	GradeFailed  = care.GradeFailed
	GradeOK      = care.GradeOK
	GradeWarning = care.GradeWarning

	SessionOff = gate.SessionOff

	ModelDamaged     = meaning.ModelDamaged
	ModelDownloading = meaning.ModelDownloading
	ModelFailing     = meaning.ModelFailing
	ModelMissing     = meaning.ModelMissing
	ModelReady       = meaning.ModelReady

	TrashLifetime = notebook.TrashLifetime

	MaxImportBatch = transfer.MaxImportBatch
)

// The errors by which a write says that it is queued, or was delivered before.
var (
	ErrDelivered = gate.ErrDelivered
	ErrQueued    = gate.ErrQueued
)
