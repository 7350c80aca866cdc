// Package settings reads what the user configures: the environment and one settings file.
// The file's keys are also the keys of the DSH plugin's config.
package settings

import (
	"encoding/json"
	"errors"
	"strings"
	"time"

	"bowhead/internal/memory"
)

// Settings is the whole settings file.
type Settings struct {
	Preferences

	Exclude  []string          `json:"exclude" toml:"exclude" comment:"Projects with no memory at all: folders, Git remotes or project names, with wildcards if need be."`
	Projects map[string]string `json:"projects" toml:"projects" comment:"Folder = project name. Overrides what Git says for the folder and all below it."`

	MaxNotes   int `json:"maxNotes" toml:"maxNotes" comment:"Active notes per project; the coldest go to the archive."`
	MaxTurns   int `json:"maxTurns" toml:"maxTurns" comment:"Turns per project; the oldest are dropped."`
	MaxRecords int `json:"maxRecords" toml:"maxRecords" comment:"Recall records; the oldest are dropped."`

	RedactPatterns []string `json:"redactPatterns" toml:"redactPatterns" comment:"Regular expressions for secrets of your own."`

	BackgroundAgent string `json:"backgroundAgent" toml:"backgroundAgent" comment:"claude or codex: with no chat.url, background work runs through that agent's command, on its account."`

	Embedding Embedding `json:"embedding" toml:"embedding" comment:"The model for recall by meaning: a name, a folder or \"none\", or an OpenAI-compatible endpoint."`
	Chat      Endpoint  `json:"chat" toml:"chat" comment:"An OpenAI-compatible endpoint for selection, reflection and dreams without DSH."`
}

// Preferences are the settings that follow one user, so the plugin's config may override them
// and a team server takes them from each client.
type Preferences struct {
	Enabled  bool `json:"enabled" toml:"enabled" comment:"false switches memory off for every agent."`
	StartOff bool `json:"startOff" toml:"startOff" comment:"true makes sessions start with memory off, until /memory on."`

	RecallLimit   int  `json:"recallLimit" toml:"recallLimit" comment:"Most results of memory_recall, 1 to 50."`
	InjectLimit   int  `json:"injectLimit" toml:"injectLimit" comment:"Newest notes to add to a session's opening block, 0 to 30."`
	HitTopK       int  `json:"hitTopK" toml:"hitTopK" comment:"Most hits injected with one prompt, 0 to 10."`
	MidTurn       bool `json:"midTurn" toml:"midTurn" comment:"Remind the agent in mid-turn, when it reads a file or a command fails."`
	OpeningTokens int  `json:"openingTokens" toml:"openingTokens" comment:"Budget of the opening block and of the block after compaction."`
	HitTokens     int  `json:"hitTokens" toml:"hitTokens" comment:"Budget of the block of hits that comes with a later prompt."`

	HalfLifeDays float64 `json:"halfLifeDays" toml:"halfLifeDays" comment:"Days of disuse that halve a note's freshness; 0 stops fading."`
	TimeZone     string  `json:"timeZone" toml:"timeZone" comment:"IANA zone for dates and for \"last week\"; empty is the system's."`
	ProjectDir   string  `json:"projectDir" toml:"projectDir" comment:"Where, inside a workspace, to look for a meow-memory store to import."`

	SelectTurns  int   `json:"selectTurns" toml:"selectTurns" comment:"Turns between selections of what is worth keeping; 0 switches selection off."`
	Reflect      bool  `json:"reflect" toml:"reflect" comment:"Extract lessons after a long run of tool steps."`
	ReflectTurns int   `json:"reflectTurns" toml:"reflectTurns" comment:"Consecutive tool steps that start a reflection."`
	DailyTokens  int   `json:"dailyTokens" toml:"dailyTokens" comment:"Most model tokens a day for selection, reflection and dreams."`
	ModelContext int   `json:"modelContext" toml:"modelContext" comment:"Tokens that the background model's context holds; 0 finds that out from its answers."`
	Dream        Dream `json:"dream" toml:"dream"`
}

// Dream says when sessions consolidate their memories.
type Dream struct {
	Enabled      bool   `json:"enabled" toml:"enabled"`
	WindowStart  int    `json:"windowStart" toml:"windowStart" comment:"The hour at which the night window opens."`
	WindowEnd    int    `json:"windowEnd" toml:"windowEnd" comment:"The hour at which it closes."`
	IdleMinutes  int    `json:"idleMinutes" toml:"idleMinutes"`
	CheckMinutes int    `json:"checkMinutes" toml:"checkMinutes"`
	LiveHours    int    `json:"liveHours" toml:"liveHours" comment:"Skip a session that has had no agent for longer; 0 skips none."`
	TimeZone     string `json:"timeZone" toml:"timeZone" comment:"IANA zone of the window; empty follows the timeZone above."`
}

// Endpoint names a model, and the OpenAI-compatible server that runs it, if any.
type Endpoint struct {
	Model string `json:"model" toml:"model"`
	URL   string `json:"url" toml:"url"`
	// KeyVariable keeps the key itself out of the file.
	KeyVariable string `json:"keyVariable" toml:"keyVariable" comment:"The environment variable that holds the API key."`
}

// Embedding names the model for recall by meaning.
type Embedding struct {
	Endpoint
	QueryPrefix    string `json:"queryPrefix" toml:"queryPrefix" comment:"What an endpoint's model expects before a query, such as \"search_query: \"."`
	DocumentPrefix string `json:"documentPrefix" toml:"documentPrefix" comment:"What it expects before a stored text, such as \"search_document: \"."`
}

// Default returns the settings of a user who has changed nothing.
func Default() Settings {
	return Settings{
		Preferences: Preferences{
			Enabled:       true,
			RecallLimit:   10,
			HitTopK:       3,
			MidTurn:       true,
			OpeningTokens: 2000,
			HitTokens:     600,
			HalfLifeDays:  30,
			ProjectDir:    ".dsh-meow",
			SelectTurns:   6,
			Reflect:       true,
			ReflectTurns:  7,
			DailyTokens:   200_000,
			Dream:         Dream{Enabled: true, WindowEnd: 7, IdleMinutes: 30, CheckMinutes: 15, LiveHours: 24},
		},
		MaxNotes:   50_000,
		MaxTurns:   200_000,
		MaxRecords: 20_000,
	}
}

// Overlay returns p with the keys of a JSON object laid over it. It ignores keys that it does
// not know, so that a config written for vault or meow can be kept as it is.
func (p Preferences) Overlay(config json.RawMessage) (Preferences, error) {
	if len(config) == 0 {
		return p, nil
	}
	err := json.Unmarshal(config, &p)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		err = explain(strings.Split(wrong.Field, "."))
	}
	if err != nil {
		return p, memory.Errorf(memory.Invalid, "correct the plugin's config: %w", err)
	}
	return p, p.Validate()
}

// HalfLife is HalfLifeDays as a duration.
func (p Preferences) HalfLife() time.Duration {
	return time.Duration(p.HalfLifeDays * float64(24*time.Hour))
}

// Location is the user's time zone.
func (p Preferences) Location() *time.Location {
	// Validate has refused unknown zones, and LoadLocation would take "" for UTC.
	if zone, err := time.LoadLocation(p.TimeZone); err == nil && p.TimeZone != "" {
		return zone
	}
	return time.Local
}
