package rpc

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"bowhead/internal/engine"
	"bowhead/internal/memory"
)

// vaultPath is the route of dsh-memory-vault, kept in its shapes for the scripts that use it.
// Vault has one store for all projects, so the route lists every project's notes and adds global ones.
const vaultPath = "/dsh-memory/entries"

// maxVaultBody leaves room for the largest note and its tags, however they are escaped.
const maxVaultBody = 1 << 20

// vaultTime is how JavaScript writes a time.
const vaultTime = "2006-01-02T15:04:05.000Z"

type vaultEntry struct {
	ID        string   `json:"id"`
	Content   string   `json:"content"`
	Tags      []string `json:"tags"`
	CreatedAt string   `json:"createdAt"`
	UpdatedAt string   `json:"updatedAt"`
	Source    string   `json:"source"`
}

type vaultAction struct {
	Action  string   `json:"action"`
	ID      string   `json:"id"`
	Content string   `json:"content"`
	Tags    []string `json:"tags"`
}

type object = map[string]any

type vault struct {
	engine engine.Service
	caller engine.Caller
}

func (s *Server) serveVault(w http.ResponseWriter, r *http.Request) {
	service, err := s.Engine(r.Context())
	v := vault{service, engine.Caller{Writer: memory.WriterUser, Project: "global"}}
	var answer object
	status := http.StatusOK
	switch {
	case err != nil:
	case r.Method == http.MethodGet:
		answer, err = v.list(r.Context())
	case r.Method == http.MethodPost:
		answer, err = v.act(w, r)
	default:
		w.Header().Set("Allow", "GET, POST")
		status, answer = http.StatusMethodNotAllowed, object{"error": "use GET or POST"}
	}
	if err != nil {
		if answer == nil {
			answer = object{}
		}
		status, answer["error"] = vaultStatus(err), err.Error()
	}
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(answer) // This fails only when the caller is gone.
}

func vaultStatus(err error) int {
	switch {
	case errors.Is(err, memory.Invalid):
		return http.StatusBadRequest
	case errors.Is(err, memory.TooLarge):
		return http.StatusRequestEntityTooLarge
	default:
		return http.StatusInternalServerError
	}
}

func (v vault) list(ctx context.Context) (object, error) {
	page, err := v.engine.List(ctx, v.caller, engine.ListRequest{AllProjects: true})
	if err != nil {
		return nil, err
	}
	entries := make([]vaultEntry, page.Count)
	for i, note := range page.Entries.Entries {
		entries[i] = vaultEntry{
			ID: note.ID, Content: note.Content, Tags: append([]string{}, note.Tags...), Source: "tool",
			CreatedAt: note.CreatedAt.UTC().Format(vaultTime), UpdatedAt: note.UpdatedAt.UTC().Format(vaultTime),
		}
		if note.Writer == memory.WriterUser {
			entries[i].Source = "ui"
		}
	}
	return object{"entries": entries}, nil
}

func (v vault) act(w http.ResponseWriter, r *http.Request) (object, error) {
	var req vaultAction
	err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxVaultBody)).Decode(&req)
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return nil, memory.Errorf(memory.TooLarge, "the body is larger than %d MiB; send one note at a time", maxVaultBody>>20)
	}
	if err != nil {
		return nil, memory.Errorf(memory.Invalid, `the body is not a JSON object with an "action": %w`, err)
	}
	switch req.Action {
	case "add":
		return v.add(r.Context(), req)
	case "delete":
		return v.delete(r.Context(), strings.TrimSpace(req.ID))
	default:
		return nil, memory.Errorf(memory.Invalid, `the action %.40q is unknown; use "add" or "delete"`, req.Action)
	}
}

func (v vault) add(ctx context.Context, req vaultAction) (object, error) {
	note, err := v.engine.Remember(ctx, v.caller, engine.RememberRequest{Content: req.Content, Tags: req.Tags, Global: new(true)})
	if err != nil {
		return object{"added": false}, err
	}
	all, err := v.engine.List(ctx, v.caller, engine.ListRequest{AllProjects: true, Limit: 1})
	return object{"added": true, "id": note.ID, "count": all.Total}, err
}

// delete moves a note to the trash. As in vault, only a whole id names one.
func (v vault) delete(ctx context.Context, id string) (object, error) {
	note, err := v.engine.Show(ctx, v.caller, engine.IDRequest{ID: id})
	switch code := memory.CodeOf(err); {
	case err == nil && note.ID == id:
		trashed, err := v.engine.Forget(ctx, v.caller, engine.ForgetRequest{IDs: []string{id}})
		return object{"deleted": trashed.Count > 0}, err
	case err == nil, code == memory.NotFound, code == memory.Ambiguous, code == memory.Invalid:
		return object{"deleted": false}, nil
	default:
		return nil, err
	}
}
