package prose

import (
	"slices"
	"strings"
)

// Asks reports whether a text holds a question. People often leave out the question mark.
func Asks(text string) bool { return len(Questions(text)) > 0 }

// Questions returns the sentences of a text that ask something.
func Questions(text string) (questions []string) {
	for _, sentence := range AllSentences(text) {
		first, _, _ := strings.Cut(strings.ToLower(sentence), " ")
		first = strings.TrimSuffix(strings.TrimSuffix(first, "'s"), "’s")
		opens := slices.Contains([]string{"what", "whats", "why", "who", "whos", "how", "which", "where", "did", "does", "have", "didn't", "didnt"}, first)
		isRequest := slices.Contains([]string{"can", "could", "would", "please"}, first) && strings.Contains(sentence[:min(len(sentence), 12)], " you ") || first == "shall"
		inChinese := slices.ContainsFunc([]string{"什么", "怎么", "为啥", "多少", "哪", "谁", "吗", "来着"}, func(cue string) bool {
			return strings.Contains(sentence, cue)
		})
		if !isRequest && (opens || inChinese || strings.HasSuffix(sentence, "?") || strings.HasSuffix(sentence, "？")) {
			questions = append(questions, sentence)
		}
	}
	return questions
}

// AsksWhy reports whether a text asks for a reason.
func AsksWhy(text string) bool { return why().MatchString(text) }

var why = pattern(`(?i)\bwhy\b|为啥|为什么`)

// LooksBack reports whether a text asks what was done or decided before.
func LooksBack(text string) bool {
	text = " " + strings.ToLower(text)
	return Asks(text) && (earlierDay().MatchString(text) || slices.ContainsFunc([]string{
		" did we ", " have we ", " did i ", " didn't we ", " we decided", " we tried", " were we", " was i ", "之前", "当时", "来着",
	}, func(cue string) bool { return strings.Contains(text, cue) }))
}

// PointsBack reports whether a text, question or not, speaks of an earlier day or of what its writer was doing.
func PointsBack(text string) bool {
	return earlierDay().MatchString(text) || mayBePast().MatchString(text) || LooksBack(text)
}

var (
	earlierDay = pattern(`(?i)\b(?:yesterday|(?:last|previous|earlier) (?:session|chat|conversation|time|week|night))\b|昨[天晚]|上[周次回]`)
	// mayBePast is too unsure to lower the bar for a question: "can we ship on Friday?"
	mayBePast = pattern(`(?i)\b(?:i was|we were|on (?:mon|tues|wednes|thurs|fri)day)\b`)
)
