package engine

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"bowhead/internal/memory"
	"bowhead/internal/pgtest"
)

// newPostgresKit is newKit on a PostgreSQL of its own.
func newPostgresKit(t testing.TB) *kit {
	t.Helper()
	// Started first, so that it is stopped last.
	url := pgtest.Start(t).NewDatabase(t)
	k := newKit(t)
	k.databaseURL = url
	k.reopen()
	return k
}

func TestBothDatabasesRankAlike(t *testing.T) {
	// So few words make many ties, which is where an order of rows would show.
	words := strings.Fields("deploy Deploy staging cache redis Zebra éclair port 8080 tests flaky 部署 数据库 缓存 release branch")
	rankings := func(k *kit) (lines []string) {
		random := rand.New(rand.NewPCG(1, 2))
		phrase := func(length int) (text string) {
			for range length {
				text += words[random.IntN(len(words))] + " "
			}
			return text
		}
		for i := range 150 {
			k.wait(day)
			switch id := k.remember(phrase(4)); i % 10 {
			case 0:
				do(k, k.Forget, k.user, ForgetRequest{IDs: []string{id}})
			case 1:
				do(k, k.Remember, k.user, RememberRequest{Content: phrase(5), Supersedes: []string{id}, Tags: words[:2]})
			case 2:
				do(k, k.Remember, k.user, RememberRequest{Content: phrase(3), Level: memory.LevelUser})
			case 3:
				k.say(fmt.Sprint("session ", i%3), phrase(6), phrase(2))
			case 4:
				do(k, k.Recall, k.user, RecallRequest{Query: phrase(2)})
			}
		}
		for i := range 40 {
			if i == 20 {
				k.reopen()
			}
			query := phrase(1 + i%3)
			hits := do(k, k.Recall, k.user, RecallRequest{Query: query, Limit: 30, Peek: true}).Entries
			injected := do(k, k.Context, k.user, ContextRequest{Prompt: query, Peek: true}).Entries
			for _, hit := range hits {
				lines = append(lines, fmt.Sprintf("%s: %s %+v", query, hit.Content, *hit.Score))
			}
			lines = append(lines, contents(injected)...)
		}
		return lines
	}
	onSQLite, onPostgres := rankings(newKit(t)), rankings(newPostgresKit(t))
	if len(onSQLite) < 1000 || len(onSQLite) != len(onPostgres) {
		t.Fatalf("%d results on SQLite, %d on PostgreSQL", len(onSQLite), len(onPostgres))
	}
	for i := range onSQLite {
		wantTexts(t, onPostgres[i:i+1], onSQLite[i])
	}
}
