package statement

import "slices"

// source returns the sentence of a turn that a note most likely comes from, prepared for patterns.
func source(turn, note string) string {
	about := concepts(read(note))
	best, most := "", 0.0
	for _, sentence := range ownSentences(turn, func(string) bool { return true }) {
		if share := overlap(about, concepts(read(sentence))); share > most {
			best, most = sentence, share
		}
	}
	return plain(best)
}

var (
	lastingWords = pattern(`\b(?:always|never|every|whenever|must|from now on|going forward|in (?:the )?future|prefer|rule|policy|convention|` +
		`remember|(?:in|for) this (?:project|repo|repository|codebase))\b|总是|始终|永远|一律|必须|每次|以后|今后|禁止|严禁|统一|规范|约定|记住|都要|都用|都不`)
	finishing = pattern(`\b(?:done|finished|completed?|fixed|merged|shipped|released|resolved|closed|solved|landed|implemented|deployed|` +
		`works now|now works?|pass(?:es)? now|now pass(?:es)?|cancell?ed|dropped|no longer needed|wrapped up)\b` +
		`|完成|做完|写完|改完|搞定|修好|已修复|修复了|解决了|已解决|已合并|合并了|上线了|已上线|已发布|结束了|取消了|不做了`)
	progress = pattern(`\b(?:i(?:'ll| will| am going to|'m going to)|let me|(?:it|that|this|everything)(?:'s| is) (?:fine|ok|okay|good) now)\b` +
		`|我(?:会|将|来|这就|马上|先去)|让我|现在(?:好了|正常了|没问题了)`)
	unfinished = pattern(`\b(?:not|never|yet|almost|nearly|partly|half|once|when|until|if|will|todo)\b|n't\b|没|未|尚|快要|等到|如果|一半`)
)

// Passing reports whether a note that was drawn from a turn is not worth keeping: a question,
// a pleasantry, too few words to stand alone, or a constraint for one task.
func Passing(turn, note string) bool {
	text := plain(note)
	return pleasantry().MatchString(text) || question().MatchString(text) || len(read(note).filter(word.meaningful)) < 2 ||
		oneTask().MatchString(text) || oneTask().MatchString(source(turn, note))
}

// Progress reports whether a note comes from the assistant's promise, or from its word that all is well now.
func Progress(assistantTurn, note string) bool {
	return progress().MatchString(plain(note)) || progress().MatchString(source(assistantTurn, note))
}

// Personal reports whether a note comes from something that the user said about themselves.
func Personal(userTurn, note string) bool { return personal().MatchString(source(userTurn, note)) }

// Standing reports whether a note comes from something that the user put as a rule, and not as a task.
func Standing(userTurn, note string) bool {
	sentence := source(userTurn, note)
	return lastingWords().MatchString(sentence) || fromNowOn().MatchString(sentence)
}

// Finishes reports whether a turn speaks of a topic, and says that something is finished.
func Finishes(turn, topic string) bool {
	const aboutTopic = 0.25
	sentences := ownSentences(turn, func(string) bool { return false })
	return Overlap(turn, topic) >= aboutTopic && !unfinished().MatchString(source(turn, topic)) &&
		slices.ContainsFunc(sentences, func(sentence string) bool {
			text := plain(sentence)
			// "It's done" is about whatever the turn is about.
			ofTopic := Overlap(sentence, topic) > 0 || len(concepts(read(finishing().ReplaceAllString(text, " ")))) == 0
			return ofTopic && finishing().MatchString(text) && !unfinished().MatchString(text) && !isQuestion(text)
		})
}

// Siblings reports whether two notes speak of like but different things: worker 1 and worker 2, staging and production.
func Siblings(a, b string) bool {
	marks := func(text string) set {
		settings := loadLexicon().settings
		found := read(text).filter(func(w word) bool { return settings[w.stem] })
		for _, c := range claimsOf(text[:min(len(text), longestFact)]) {
			found = append(found, c.subject.filter(word.literal)...)
		}
		return found.stems()
	}
	ofA, ofB := marks(a), marks(b)
	return !ofA.within(ofB) && !ofB.within(ofA)
}
