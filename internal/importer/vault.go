package importer

import (
	"bytes"
	"encoding/json"
	"path/filepath"

	"bowhead/internal/memory"
)

func vaultImporter() importer {
	return importer{
		format: Vault,
		// All of DSH's storages have this shape, and the unit says whose one is.
		isStore: func(top *record) bool {
			unit, _ := top.fields["unit"].(json.RawMessage)
			return bytes.Contains(unit, []byte(`"dsh_memory"`)) || top.has("tables") && !top.has("unit")
		},
		readStore: (*reader).readVault,
		onMachine: func(m Machine, _ Options) []string {
			return []string{filepath.Join(m.dshHome(), "storages", "dsh_memory.json")}
		},
	}
}

// readVault reads dsh-memory-vault's one store, which every project saw.
func (r *reader) readVault(store node) error {
	tables, ok := store.members()["tables"]
	if !ok {
		return r.damaged(lineAt(store.line), `vault's store has no "tables"; restore the file from a backup`)
	}
	if _, err := r.items(tables); err != nil {
		return err
	}
	return r.eachRecord(tables.members()["entries"], func(id string, f *record) Entry {
		var e Entry
		e.ID, e.Content, e.Tags = id, f.verbatim("content"), f.list("tags")
		e.Scope, e.Importance = memory.Global, defaultImportance
		e.CreatedAt, e.UpdatedAt = f.time("createdAt"), f.time("updatedAt")
		return e
	})
}
