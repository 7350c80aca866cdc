package care

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"time"

	"bowhead/internal/backup"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/spool"
)

// Grade says how a check came out.
type Grade string

// The grades. Only GradeFailed means that something does not work.
const (
	GradeOK      Grade = "ok"
	GradeWarning Grade = "warning"
	GradeFailed  Grade = "failed"
)

// Diagnosis is the outcome of one check. Unless it is good, Message ends with what to do.
type Diagnosis struct {
	Check   string `json:"check"`
	Grade   Grade  `json:"grade"`
	Message string `json:"message"`
}

// Diagnoses collects diagnoses.
type Diagnoses []Diagnosis

// Add appends a diagnosis.
func (d *Diagnoses) Add(check string, grade Grade, format string, args ...any) {
	*d = append(*d, Diagnosis{check, grade, fmt.Sprintf(format, args...)})
}

// Failed adds err, if there is one, and reports whether there was. Bowhead's errors name their next step.
func (d *Diagnoses) Failed(check string, err error) bool {
	if err != nil {
		d.Add(check, GradeFailed, "%v", err)
	}
	return err != nil
}

// Examine checks the store, its log and its backups, and reports whether the store can be used.
// It is for whoever has the home itself, and works when the store does not open.
func Examine(ctx context.Context, config gate.Config) (diagnoses Diagnoses, usable bool) {
	config = config.WithDefaults()
	home := backup.Folder{Home: config.Home}
	where := "PostgreSQL"
	var g *gate.Gate
	var err error
	if config.DatabaseURL == "" {
		where, err = home.Database(), checkFile(ctx, home)
	}
	if err == nil {
		g, err = gate.Open(ctx, config)
	}
	if err == nil {
		defer Close(g) //nolint:errcheck // The checks have their answers.
		err = g.Probe(ctx)
	}
	if usable = !diagnoses.Failed("store", err); usable {
		diagnoses.Add("store", GradeOK, "%s can be read and written", where)
		diagnoses.Failed("spool", New(g).fold(ctx))
		New(g).examineLog(ctx, &diagnoses)
	}
	if config.DatabaseURL == "" {
		examineBackups(ctx, home, &diagnoses)
		examineLocation(config.Home, &diagnoses)
	}
	examineSpools(config, &diagnoses)
	// Windows has no such bits, and a profile's folders are private there.
	if info, err := os.Stat(home.Database()); err == nil && runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
		diagnoses.Add("privacy", GradeWarning, "the store's mode lets other users read it; run: chmod -R go-rwx %q", config.Home)
	}
	for _, path := range home.Damaged() {
		diagnoses.Add("privacy", GradeWarning, "%s was set aside by a restore, and no erase reaches it; delete it once you no longer need it", path)
	}
	return diagnoses, usable
}

func examineSpools(config gate.Config, diagnoses *Diagnoses) {
	own, err := config.Spool()
	for _, folder := range spool.All(config.Home) {
		switch waiting, _ := folder.IDs(); {
		case len(waiting) == 0:
		case err == nil && folder == own:
			diagnoses.Add("spool", GradeWarning, "%d events that hooks heard are not in the store yet; the next write stores them", len(waiting))
		default:
			diagnoses.Add("spool", GradeWarning, "%d events wait in %s for another store, and no erase of this one reaches them; "+
				"run `bowhead doctor` with BOWHEAD_DATABASE_URL as the hooks had it, or delete that folder", len(waiting), folder.Path())
		}
	}
}

func (room *Room) examineLog(ctx context.Context, diagnoses *Diagnoses) {
	verified, err := room.Verify(ctx, atHome, VerifyRequest{})
	switch {
	case diagnoses.Failed("log", err):
		return
	case verified.Intact:
		diagnoses.Add("log", GradeOK, "intact up to entry %d", verified.Entries)
	default:
		diagnoses.Add("log", GradeFailed, "%s; `bowhead audit verify` lists every fault, and `bowhead backup restore` goes back to a copy that verifies",
			verified.Faults[0].Message)
	}
	if err := room.finishScrub(ctx); err != nil {
		diagnoses.Add("erase", GradeFailed, "erased text may still be in the files: %v", err)
	}
	last, err := room.Audit(ctx, atHome, AuditRequest{AllProjects: true, Limit: 1})
	if !diagnoses.Failed("log", err) && last.Count > 0 && last.Entries[0].At.Sub(room.gate.Now()) > time.Hour {
		diagnoses.Add("clock", GradeWarning, "the last change is dated %s, in the future; check this machine's clock and BOWHEAD_NOW",
			last.Entries[0].At.Format(time.RFC3339))
	}
}

func examineBackups(ctx context.Context, home backup.Folder, diagnoses *Diagnoses) {
	folder, err := home.Lock(ctx)
	if diagnoses.Failed("backups", err) {
		return
	}
	defer folder.Unlock()
	if backups, err := folder.List(); err == nil && len(backups) == 0 {
		diagnoses.Add("backups", GradeWarning, "there is none yet; the next write makes one, and so does `bowhead backup create`")
		return
	}
	var chosen RestoredBackup
	if _, err = chooseBackup(ctx, folder, "", &chosen); errors.Is(err, memory.NotFound) {
		diagnoses.Add("backups", GradeFailed, "none verifies; once the store is sound, run `bowhead backup create`")
	} else if !diagnoses.Failed("backups", err) {
		diagnoses.Add("backups", GradeOK, "a restore would use backup %d, of %s", chosen.From.Number, chosen.From.At.Local().Format(time.DateTime))
	}
}
