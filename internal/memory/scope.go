package memory

import (
	"strings"
	"time"
)

// Scope is Global or the id of one project.
type Scope string

// Global is the scope that every project sees.
const Global Scope = "global"

// NamesGlobal reports whether a tool's "project" argument asks for the global scope.
func NamesGlobal(name string) bool {
	name = strings.TrimSpace(name)
	return strings.EqualFold(name, "global") || name == "全局"
}

// Project is a scope with a name and the marks that it is recognised by.
type Project struct {
	ID        Scope     `json:"id"`
	Name      string    `json:"name"`
	Marks     []Mark    `json:"marks"`
	CreatedAt time.Time `json:"created_at,omitzero"`
}

// Mark is one way to recognise a project, written "kind:value".
type Mark string

// MarkKind orders marks: a lower kind is the stronger evidence.
type MarkKind int

// The kinds of mark.
const (
	MarkName MarkKind = iota
	MarkRemote
	MarkRepository
	MarkFolder
)

func markPrefixes() [4]string { return [4]string{"name:", "remote:", "repository:", "folder:"} }

// NewMark returns the mark of a kind with this value.
func NewMark(kind MarkKind, value string) Mark { return Mark(markPrefixes()[kind] + value) }

// Kind returns the mark's kind. An unknown kind counts as the weakest.
func (m Mark) Kind() MarkKind {
	for kind, prefix := range markPrefixes() {
		if strings.HasPrefix(string(m), prefix) {
			return MarkKind(kind)
		}
	}
	return MarkFolder
}

// Site returns the part of its project that p is in.
func (p Place) Site() Site { return Site{Branch: p.Branch, Package: p.Package} }

// Place is what a working directory says about its project, before any store is asked.
type Place struct {
	// Name is what a new project would be called.
	Name string `json:"name"`
	// Marks come strongest first. With none, the caller is in no project.
	Marks []Mark `json:"marks"`
	// Root is the project's top folder. It never travels, so a server opens no path that a client names.
	Root string `json:"-"`
	// Branch is the one that is checked out. It is empty outside Git and on a detached HEAD.
	Branch string `json:"branch,omitempty"`
	// Package is the nearest folder below Root that has a manifest of its own, as in Site.
	Package string `json:"package,omitempty"`
	// Excluded is true when the settings switch memory off for this project.
	Excluded bool `json:"excluded,omitempty"`
	// ExcludedBy is the rule that does so. It may name a client, so it never travels.
	ExcludedBy string `json:"-"`
}
