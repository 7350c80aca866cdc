package opencode

import (
	"database/sql"
	"os"
	"path/filepath"
	"testing"
)

func TestAnotherToolsDatabaseIsLeftAsItIs(t *testing.T) {
	path := filepath.Join(t.TempDir(), "memory.db")
	db, err := sql.Open("sqlite", path)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := db.Exec(`PRAGMA journal_mode = WAL; CREATE TABLE fact (content TEXT)`); err != nil || db.Close() != nil {
		t.Fatal(err)
	}
	if found, err := open(t.Context(), path); found != nil || err != nil {
		t.Fatal(found, err)
	}
	if files, err := os.ReadDir(filepath.Dir(path)); len(files) != 1 || err != nil {
		t.Errorf("the folder now holds %v, %v", files, err)
	}
}
