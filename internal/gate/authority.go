package gate

import "bowhead/internal/memory"

// These are the only ways in which the authority of a transaction changes. Each returns another Tx
// in the same transaction of the store, and leaves the first as it is.

// Unchecked returns a Tx that may read and change every account's memories. It is for work that
// was authorised as a whole, such as a merge of projects. Its writes are still redacted and logged.
func (tx *Tx) Unchecked() *Tx {
	other := *tx
	other.unchecked = true
	return &other
}

// Checked undoes Unchecked.
func (tx *Tx) Checked() *Tx {
	other := *tx
	other.unchecked = false
	return &other
}

// AsAgent returns a Tx that reads only what the caller's agent may read.
func (tx *Tx) AsAgent() *Tx { return tx.as(memory.WriterAgent) }

func (tx *Tx) as(writer memory.Writer) *Tx {
	other := *tx
	other.caller.Writer = writer
	return &other
}

// InSession returns a Tx that stands in another of the caller's sessions, and in no folder.
func (tx *Tx) InSession(session *memory.Session) *Tx {
	other := *tx
	other.session, other.caller.Session, other.caller.Place = session, session.ID, memory.Place{}
	return &other
}

// ForJob returns the Tx through which one of the caller's jobs works: in the job's session and
// project, and as the job's kind of writer. It fails with memory.NotFound if that project is gone.
func (tx *Tx) ForJob(job *memory.Job) (worker *Tx, err error) {
	worker = new(*tx)
	worker.session, worker.project = nil, memory.Project{}
	worker.caller = Caller{Account: tx.caller.Account, Writer: job.Kind, Project: string(job.Scope), Session: job.Session, Witnessed: true}
	// A job uses the branch of its turns, and not that of whoever runs it.
	worker.caller.Place, worker.job = memory.Place{Root: job.Root, Branch: job.Site.Branch, Package: job.Site.Package}, true
	if job.Scope == tx.project.ID {
		worker.project = tx.project
	} else if job.Scope != memory.Global {
		worker.project, err = tx.NamedProject(string(job.Scope))
	}
	return worker, err
}
