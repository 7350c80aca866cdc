package pgtest

import (
	"testing"

	"github.com/jackc/pgx/v5"
)

func TestADatabaseOutlivesACrash(t *testing.T) {
	server := Start(t)
	url := server.NewDatabase(t)
	Exec(t, url, "CREATE TABLE kept (n int)")
	server.Stop()
	if _, err := pgx.Connect(t.Context(), url); err == nil {
		t.Fatal("a stopped server took a connection")
	}
	server.Resume()
	Exec(t, url, "SELECT n FROM kept")
}
