package memory

import "strings"

// The reasons that no recall record holds, since the memory was no candidate. A person can ask for them.
const (
	MissNoWord       Miss = "no_word"
	MissArchived          = Miss(StatusArchived)
	MissTrashed           = Miss(StatusTrashed)
	MissSuperseded        = Miss(StatusSuperseded)
	MissStale             = Miss(StatusStale)
	MissOtherProject Miss = "other_project"
	// MissLater is a memory that did not exist yet, and MissChanged one that is no longer as it was then.
	MissLater   Miss = "later"
	MissChanged Miss = "changed"
	// MissUnrelated is a memory with no tie to the lines read or the error met.
	MissUnrelated Miss = "unrelated"
	// MissUndelivered is a memory in a block that the host dropped.
	MissUndelivered Miss = "undelivered"
	// MissTurn is a turn that matches, where a note would have been shown.
	MissTurn Miss = "turn"
)

// Explain says in a sentence why the hit was shown, or was not.
func (h RecordedHit) Explain() string {
	words := inQuotes(h.Score.Matched)
	switch shares := len(h.Score.Matched) > 0; {
	case h.Missed == "" && h.Reason != "":
		return "Shown because " + h.Reason.Clause() + "."
	case h.Missed == "" && shares:
		return "Shown because it shares " + words + "."
	case h.Missed == "" && h.Score.Meaning > 0:
		return "Shown because it is close in meaning."
	case h.Missed == "" && h.Score.Date > 0:
		return "Shown because it is from the time that was asked about."
	case h.Missed == "" && h.Score.Total > 0:
		return "Shown because the turns around it match."
	case h.Missed == "":
		return "Shown without a match, as rules and pinned notes are."
	case h.Missed == MissWeak && shares:
		return "Not shown: it shares only " + words + ", which is too little."
	}
	return "Not shown: " + map[Miss]string{
		MissWeak:         "it shares no word, and is not close enough in meaning",
		MissFaded:        "it has faded, and needs a stronger match",
		MissInView:       "the model already had it in view",
		MissLimit:        "better matches filled the count",
		MissBudget:       "the block had no tokens left for it",
		MissNoise:        "you marked it as noise on a like occasion",
		MissNoWord:       "it shares no word with the prompt",
		MissArchived:     "it is archived",
		MissTrashed:      "it is in the trash",
		MissSuperseded:   "a later version has superseded it",
		MissStale:        "it is marked as finished or outdated",
		MissOtherProject: "it belongs to another project",
		MissLater:        "it was written after that prompt",
		MissChanged:      "it has changed since, so the reason is no longer known; try the prompt again",
		MissUnrelated:    "it has no tie to the lines read or the error met",
		MissUndelivered:  "it was chosen, but the host never gave the block to the model",
		MissTurn:         "a turn of a conversation needs stronger evidence than a note",
	}[h.Missed] + "."
}

// inQuotes lists words as “a”, “b” and “c”.
func inQuotes(words []string) string {
	if last := len(words) - 1; last > 0 {
		return "“" + strings.Join(words[:last], "”, “") + "” and “" + words[last] + "”"
	}
	return "“" + strings.Join(words, "") + "”"
}
