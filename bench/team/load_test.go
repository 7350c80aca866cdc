package team

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"bowhead/internal/engine"
	"bowhead/internal/memory"
	"bowhead/internal/pgtest"
	"bowhead/internal/servetest"
)

const (
	notesPerProject, turnsPerProject = 300, 700
	projectsPerUser                  = 10
)

func projectName(p int) string { return fmt.Sprint("project-", p) }

// sentence draws made-up words, a few common and most rare, as in real text.
func sentence(random *rand.Rand, length int) string {
	const consonants, vowels = "bdfgklmnprtvz", "aiou"
	zipf := rand.NewZipf(random, 1.1, 8, 20_000)
	var text strings.Builder
	for range length {
		for n := zipf.Uint64() + 52; n > 0; n /= 52 {
			text.Write([]byte{consonants[n%13], vowels[n%52/13]})
		}
		text.WriteByte(' ')
	}
	return strings.TrimSpace(text.String()) + "."
}

// copyProject gives every other project the first one's rows. The copies are not in the log, so it would not verify.
const copyProject = `DO $$
DECLARE first text := (SELECT id FROM projects WHERE name = 'project-0'); target record; n bigint := 0;
BEGIN
	CREATE TEMP TABLE original AS SELECT * FROM memories WHERE scope = first;
	CREATE TEMP TABLE copy (LIKE original);
	FOR target IN SELECT project, account FROM members WHERE project <> first LOOP
		n := n + 1;
		TRUNCATE copy;
		INSERT INTO copy SELECT * FROM original;
		UPDATE copy SET num = num + n * 1000, id = id || '-' || n, scope = target.project, author = target.account,
			reader = CASE reader WHEN '' THEN '' ELSE target.account END, session = CASE session WHEN '' THEN '' ELSE session || '-' || n END;
		INSERT INTO memories SELECT * FROM copy;
		INSERT INTO counts SELECT scope, reader, level, status, COUNT(*) FROM copy GROUP BY 1, 2, 3, 4;
		COMMIT;
	END LOOP;
	UPDATE head SET last_num = (SELECT MAX(num) FROM memories);
END $$`

// load makes the users and the projects through the API, imports one project, and has PostgreSQL copy it.
func (t *team) load(database string) {
	s, start := t.servers[0], time.Now()
	users := max(*projects/projectsPerUser, 1)
	for user := range users {
		added := servetest.Do[engine.IssuedToken](s, servetest.OwnerToken, "AddAccount", engine.Caller{}, engine.AddAccountRequest{Name: fmt.Sprint("user", user)})
		t.tokens = append(t.tokens, added.Secret)
	}
	for p := range *projects {
		admin := engine.SetMemberRequest{Account: fmt.Sprint("user", p%users), Role: string(memory.RoleAdmin)}
		servetest.Do[engine.None](s, t.tokens[p%users], "SetMember", servetest.In(projectName(p)), admin)
	}
	random := rand.New(rand.NewPCG(1, 2))
	batch := make([]memory.Portable, notesPerProject+turnsPerProject)
	for i := range batch {
		m := &batch[i].Memory
		m.Content, m.CreatedAt = sentence(random, 20), start.Add(-time.Duration(len(batch)-i)*time.Hour)
		if i >= notesPerProject {
			m.Level, m.Session, m.Speaker = memory.LevelTurn, fmt.Sprint("past-", i/20), memory.SpeakerUser
			if i%2 == 1 {
				m.Content, m.Speaker = sentence(random, 60), memory.SpeakerAssistant
			}
		}
	}
	servetest.Do[engine.None](s, t.tokens[0], "Import", servetest.In(projectName(0)), engine.ImportRequest{Memories: batch})
	for _, statement := range []string{copyProject, "VACUUM ANALYZE", "CHECKPOINT"} {
		pgtest.Exec(t.b, database, statement)
	}

	conn, err := pgx.Connect(t.b.Context(), database)
	if err != nil {
		t.b.Fatal(err)
	}
	defer conn.Close(t.b.Context())
	var memories, mebibytes int
	if err := conn.QueryRow(t.b.Context(), `SELECT COUNT(*), pg_database_size(current_database()) >> 20 FROM memories`).Scan(&memories, &mebibytes); err != nil {
		t.b.Fatal(err)
	}
	fmt.Printf("%d memories, %d projects, %d users: %d MiB in PostgreSQL, loaded in %.0f s\n", memories, *projects, users, mebibytes, time.Since(start).Seconds())
}
