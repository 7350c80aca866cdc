package search

// The lists here decide what rows store, so changing one needs a new Analyser.
// They are switches, which cost nothing at start-up.

// isStop reports whether a folded English word only does grammar's work. These are not indexed.
func isStop(word string) bool {
	switch word {
	case "a", "about", "above", "after", "again", "against", "all", "also", "am", "an", "and", "any", "anybody",
		"anyone", "anything", "are", "as", "at", "be", "because", "been", "before", "being", "below", "between",
		"both", "but", "by", "can", "cannot", "could", "did", "do", "does", "doing", "done", "down", "during",
		"each", "either", "else", "ever", "every", "few", "for", "from", "further", "had", "has", "have",
		"having", "he", "her", "here", "hers", "herself", "him", "himself", "his", "how", "i", "if", "in",
		"into", "is", "it", "its", "itself", "just", "may", "me", "might", "more", "most", "much", "must", "my",
		"myself", "neither", "no", "nor", "not", "of", "off", "on", "once", "only", "onto", "or", "other",
		"our", "ours", "ourselves", "out", "over", "own", "per", "same", "shall", "she", "should", "so", "some",
		"somebody", "someone", "something", "such", "than", "that", "the", "their", "theirs", "them",
		"themselves", "then", "there", "these", "they", "this", "those", "though", "through", "to", "too",
		"under", "until", "up", "upon", "us", "very", "via", "was", "we", "were", "what", "whatever", "when",
		"where", "whether", "which", "while", "who", "whom", "whose", "why", "will", "with", "within",
		"without", "would", "yet", "you", "your", "yours", "yourself", "dont", "doesnt", "didnt", "isnt",
		"cant", "wont", "im", "ive", "whats", "thats":
		return true
	}
	return false
}

// tellsTime reports whether a folded word places an event in time.
func tellsTime(word string) bool {
	switch word {
	case "yesterday", "today", "tonight", "tomorrow", "ago", "last", "next", "recently", "since", "week",
		"weeks", "weekend", "month", "months", "year", "years", "monday", "tuesday", "wednesday", "thursday",
		"friday", "saturday", "sunday", "january", "february", "march", "april", "june", "july", "august",
		"september", "october", "november", "december":
		return true
	}
	return false
}

// timeCharacters place an event in time in Chinese and Japanese.
const timeCharacters = "年月日周週昨"

// regular returns the base of an irregular English form, which the stemmer cannot reach.
func regular(word string) string {
	switch word {
	case "arose", "arisen":
		return "arise"
	case "awoke":
		return "awake"
	case "beaten":
		return "beat"
	case "became":
		return "become"
	case "began", "begun":
		return "begin"
	case "bent":
		return "bend"
	case "bitten":
		return "bite"
	case "blew", "blown":
		return "blow"
	case "broke", "broken":
		return "break"
	case "brought":
		return "bring"
	case "built":
		return "build"
	case "burnt":
		return "burn"
	case "bought":
		return "buy"
	case "caught":
		return "catch"
	case "chose", "chosen":
		return "choose"
	case "came":
		return "come"
	case "dealt":
		return "deal"
	case "dug":
		return "dig"
	case "drew", "drawn":
		return "draw"
	case "dreamt":
		return "dream"
	case "drank", "drunk":
		return "drink"
	case "drove", "driven":
		return "drive"
	case "ate", "eaten":
		return "eat"
	case "fell", "fallen":
		return "fall"
	case "fed":
		return "feed"
	case "felt":
		return "feel"
	case "fought":
		return "fight"
	case "found":
		return "find"
	case "flew", "flown":
		return "fly"
	case "forbade", "forbidden":
		return "forbid"
	case "forgot", "forgotten":
		return "forget"
	case "froze", "frozen":
		return "freeze"
	case "got", "gotten":
		return "get"
	case "gave", "given":
		return "give"
	case "went", "gone", "goes":
		return "go"
	case "grew", "grown":
		return "grow"
	case "hung":
		return "hang"
	case "heard":
		return "hear"
	case "hid", "hidden":
		return "hide"
	case "held":
		return "hold"
	case "kept":
		return "keep"
	case "knew", "known":
		return "know"
	case "led":
		return "lead"
	case "learnt":
		return "learn"
	case "lent":
		return "lend"
	case "lost":
		return "lose"
	case "made":
		return "make"
	case "meant":
		return "mean"
	case "met":
		return "meet"
	case "paid":
		return "pay"
	case "rebuilt":
		return "rebuild"
	case "rewrote", "rewritten":
		return "rewrite"
	case "rode", "ridden":
		return "ride"
	case "ran":
		return "run"
	case "said":
		return "say"
	case "saw", "seen":
		return "see"
	case "sought":
		return "seek"
	case "sold":
		return "sell"
	case "sent":
		return "send"
	case "shook", "shaken":
		return "shake"
	case "shot":
		return "shoot"
	case "shown":
		return "show"
	case "sang", "sung":
		return "sing"
	case "sat":
		return "sit"
	case "slept":
		return "sleep"
	case "spoke", "spoken":
		return "speak"
	case "spent":
		return "spend"
	case "stood":
		return "stand"
	case "stole", "stolen":
		return "steal"
	case "stuck":
		return "stick"
	case "swam", "swum":
		return "swim"
	case "took", "taken":
		return "take"
	case "taught":
		return "teach"
	case "told":
		return "tell"
	case "thought":
		return "think"
	case "threw", "thrown":
		return "throw"
	case "understood":
		return "understand"
	case "woke", "woken":
		return "wake"
	case "wore", "worn":
		return "wear"
	case "won":
		return "win"
	case "wrote", "written":
		return "write"
	case "children":
		return "child"
	case "feet":
		return "foot"
	case "indices":
		return "index"
	case "men":
		return "man"
	case "mice":
		return "mouse"
	case "people":
		return "person"
	case "teeth":
		return "tooth"
	case "wives":
		return "wife"
	case "women":
		return "woman"
	}
	return word
}
