package cli

import (
	"context"
	"time"

	"bowhead/internal/engine"
	"bowhead/internal/hook"
	"bowhead/internal/setup"
)

// examineAgents adds a line for each agent on this machine. Settings alone prove nothing, since an agent may skip its hooks.
func (a *app) examineAgents(ctx context.Context, diagnoses *engine.Diagnoses) {
	found, err := a.foundAgents(ctx)
	if err != nil {
		diagnoses.Add("agents", engine.GradeWarning, "could not look for agents: %v", err)
	}
	for _, which := range found {
		grade, message := engine.GradeWarning, ""
		switch heard := hook.LastHeard(a.env.Home, which.Name); {
		case which.err != nil:
			message = "has settings that setup cannot edit: " + which.err.Error()
		case which.state == setup.Absent:
			message = "is not connected; run: bowhead setup " + which.Name
		case which.state == setup.Outdated:
			message = "was set up by another version or copy of Bowhead; run setup again: bowhead setup " + which.Name
		case heard.IsZero():
			message = "is connected, but has not been heard from. " + which.NextStep
		default:
			grade, message = engine.GradeOK, "was last heard from at "+heard.Format(time.DateTime)
		}
		diagnoses.Add(which.Name, grade, "%s %s", which.Title, message)
	}
}
