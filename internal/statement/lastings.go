package statement

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"bowhead/internal/memory"
)

// Lasting is something that the user plainly asked to have kept beyond the session.
type Lasting struct {
	// Text is the user's own wording, without an opening "remember that".
	Text  string
	Level memory.Level
}

var (
	rememberThat = pattern(`(?i)(?:^|[,;] (?:and|but|also) )` + leadIn + `(?:(?:i want you to |i need you to |can you |could you )?(?:please )?` +
		`(?:remember|memori[sz]e|keep in mind|bear in mind|make a note|don['’]t forget)` +
		`(?: (?:this|for (?:the future|next time|later)))?(?: that\b|[:,])|(?:note )?for (?:future reference|the record|next time|the future[:,])[:,]?` +
		`|remember (?:to )?(?P<kept>(?:always|never|i|i['’]m|my|we|our|the (?:\S+ ){1,3}(?:is|are|uses|must)) ))\s*` +
		`|^(?:好的?[，,]|另外[，,]?|还有[，,]?|对了[，,]?)?(?:请你?|帮我|你要|麻烦你?)?(?:记住|牢记|记一下|记下来?)(?:这一?点|一下)?[：:，, ]*`)
	// rememberIt comes after what is to be remembered.
	rememberIt = pattern(`(?i)(?:^|[,;—–-] +)(?:so |please )*(?:remember (?:that|this|it)|keep (?:that|this) in mind)(?:,? please| for (?:next time|the future))?[.!]*$` +
		`|(?:^|[，,])(?:请你?|你要)?记住(?:这一?点)?[了啊哦]?[。！!]*$`)
	fromNowOn = pattern(`^` + leadIn + `(?:from now on|from here on|going forward|in (?:the )?future|henceforth|from today on|` +
		`in (?:all|every) (?:future )?(?:sessions?|projects?|conversations?))\b|\b(?:from now on|going forward|in future sessions)[.!]?$` +
		`|^(?:好的?,|另外,?|还有,?|对了,?)?(?:请|你|我们)?(?:以后|今后|往后|从现在起|从现在开始|从今以后|从今天起|从今往后)`)
	musing = pattern(`\b(?:maybe|might|perhaps|we may|i may|someday|we could|i wonder)\b` +
		`|^(?:time|day|bug|one|thing|when|how|what)\b|再说|再看|再做|再聊|再考虑|再处理|可能|也许|或许|有空|有机会|^了` +
		`|^in (?:the )?future,? (?:we|i|it|this|there)(?: will|'ll| plan| hope)|^(?:密码|账号|用户名|登录状态|我)的?(?:功能|按钮|选项|复选框)`)
	constraint = pattern(`(?:^|[,;:] ?|\b(?:and|but|please|you|to) )(?:never|don'?t|do not|always|only|avoid|make sure|no)\b[^,]|\b(?:must|should|from now on)\b` +
		`|不要|不许|不准|不得|不能|禁止|严禁|必须|务必|一定要|只能|只用|始终|一律|避免|以后|别再`)
	imperative = pattern(`^` + leadIn + `(?:use|run|write|keep|put|add|ask|check|follow|prefer|skip|leave|update) `)
)

// Lastings returns what a turn plainly asks to have remembered: "remember that…", "from now on…",
// "记住…", "以后…". Questions, reminiscence, pasted text and constraints for one task are left out.
func Lastings(userTurn string) []Lasting {
	var lastings []Lasting
	announced := false // by a sentence that is only "Remember this:"
	sentences := ownSentences(userTurn, announcesLasting)
	for i, sentence := range sentences {
		body, asked := cutRememberThat(sentence)
		if at := rememberIt().FindStringIndex(sentence); at != nil {
			body, asked = sentence[:at[0]], true
		} else if i+1 < len(sentences) && rememberIt().FindString(sentences[i+1]) == sentences[i+1] {
			asked = true
		}
		if asked && !strings.ContainsFunc(body, unicode.IsLetter) {
			announced = endsInColon(sentence)
			continue
		}
		asked, announced = asked || announced, false
		text := plain(body)
		standing := fromNowOn().MatchString(text)
		if !asked && !standing || isQuestion(plain(sentence)) || oneTask().MatchString(text) || musing().MatchString(text) {
			continue
		}
		said := len(read(body).terms())
		if said < 2 && !personal().MatchString(text) && (said == 0 || !Standing(text) && !imperative().MatchString(text)) || endsInColon(body) {
			continue
		}
		lastings = append(lastings, Lasting{Text: strings.TrimRight(body, "?？"), Level: levelOf(text, standing)})
	}
	return lastings
}

func announcesLasting(sentence string) bool {
	return rememberThat().MatchString(sentence) || fromNowOn().MatchString(plain(sentence))
}

func cutRememberThat(sentence string) (body string, found bool) {
	match := rememberThat().FindStringSubmatchIndex(sentence)
	if match == nil {
		return sentence, false
	}
	start := match[1]
	if kept := match[2*rememberThat().SubexpIndex("kept")]; kept >= 0 {
		start = kept
	}
	return capitalise(sentence[start:]), true
}

// capitalise raises the first letter only of a function word: "npm" must stay as it is.
func capitalise(text string) string {
	first, _, _ := strings.Cut(text, " ")
	if roles()[first] == term {
		return text
	}
	r, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(r)) + text[size:]
}

func levelOf(text string, standing bool) memory.Level {
	switch {
	case personal().MatchString(text):
		return memory.LevelUser
	case standing || Standing(text) || imperative().MatchString(text):
		return memory.LevelRules
	}
	return memory.LevelFact
}
