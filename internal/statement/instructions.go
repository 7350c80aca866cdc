package statement

import (
	"slices"
	"strings"
	"unicode"
)

// Instruction is a sentence in which the user asked for something.
type Instruction struct {
	// Text is word for word what the user wrote.
	Text string
	// Constraint is true when it limits how the work is done: never, must, only, 不要, 必须.
	Constraint bool
}

// commandVerbs open imperative sentences.
const commandVerbs = `add address adjust align allow analyse analyze answer append apply archive ask assume audit back benchmark
	build bump cache call cancel change check choose clean clear clone close collect combine comment commit compare compile
	compute configure confirm connect convert copy count cover create cut debug define delete deploy describe design disable
	document double-check download draft drop edit enable ensure exclude explain export extend extract fetch figure fill filter
	find finish fix focus follow forget format generate get give group handle help hide ignore implement import improve include
	indent inline insert inspect install introduce investigate keep launch leave limit lint list load log look make mark measure
	mention merge migrate mock modify move name open optimise optimize output parse patch pick pin polish port prefer prefix
	prepare preserve print profile publish pull push put raise read rebase rebuild redo reduce refactor regenerate release
	remember remove rename reorder repair replace reply report reproduce rerun reset resolve respond restart restore restrict
	retry return reuse revert review rewrite roll run save scan search send set ship show simplify skip sort speak split squash
	start stay stick stop store strip summarise summarize swap switch sync tag take talk target tell test tidy touch trace
	translate treat trim try turn undo update upgrade upload use validate verify wait watch wire work wrap write`

const (
	clauseStart = `(?:^|[,;:(—–] ?| - |\b(?:and|but|so|then|please|just|also|you|to|that) )`
	leadIn      = `(?:(?:ok|okay|yes|no|now|next|then|first|finally|also|and|but|so|just|please|pls|actually|great|thanks|` +
		`good|oh|well|alright|instead|quickly|carefully|from now on|going forward)\b[,.!:]? *)*`
)

var (
	constraint = pattern(clauseStart + `(?:never|don'?t|do not|always|only|avoid|stop \w+ing|make sure|be sure|be careful|ensure|` +
		`stick (?:to|with)|stay (?:out|away|within|on|in)|refrain|hands off|under no circumstances|at most|at least)\b` +
		`|\b(?:must|mustn't|shall|should(?:n't| not| never| always| only| stay| remain)|(?:has|have|needs?) to (?:stay|remain|be)|` +
		`off[- ]limits|not allowed|forbidden|prohibited|not to be|may not|you (?:can't|cannot)|from now on|going forward|` +
		`i (?:don't|do not|never) want|no matter what|without (?:ask|chang|touch|break|add|modify|us)ing)\b` +
		`|^(?:please )?no (?:more |new |\w+(?: \w+){0,4}[.!]?$)|\b(?:leave|keep) .*\b(?:alone|untouched|unchanged|intact|as is|as it is|under|below)\b` +
		`|不要|不许|不准|不得|不能|不可以|不允许|禁止|严禁|切勿|请勿|必须|务必|一定要|千万|只能|只许|只准|只用|只改|只修改|始终|一律|避免|确保|保持|不用|无需` +
		`|(?:^|[,;:。 也可就先都请但你后万])别[^的人名处]`)
	notConstraint = pattern(`\b(?:i|we|they) (?:don'?t|do not|never) (?:know|understand|see|think|get|remember|mind|care|knew|saw|said)\b` +
		`|^` + leadIn + `(?:never ?mind|don'?t worry|no (?:worries|problem|idea|luck|thanks|rush|change|errors?))\b|\bmust(?: have|'ve) \w+(?:ed|en)\b`)
	request = pattern(`\b(?:please|pls|let's|let us|i(?: want| need| would like|'d like| prefer|'d prefer|'d rather)|` +
		`(?:can|could|would|will) (?:you|we)|you (?:can|may|should|need to|have to)|we (?:need|should|want|have to)|should|needs? to|` +
		`feel free|go ahead and|it's (?:ok|okay|fine) to|have a look|take a look|your (?:task|job|goal)|the (?:task|goal) is|instead)\b` +
		`|请[^求]|帮我|帮忙|麻烦|给我|我想|我要|我希望|需要|应该|可以|记得|记住|注意|把|改成|改为|改用|换成|一下|以后|今后` +
		`|(?:^|,)(?:先|再|然后|接着|现在|顺便|最后)?(?:用|使用|写|加|改|删|修|跑|查|看|做|实现|添加|增加|新增|创建|新建|运行|执行|检查|更新|升级|重构|` +
		`优化|整理|生成|部署|提交|合并|翻译|解释|总结|分析|移除|去掉|替换|重命名|安装|配置|补|保留|回复|回答|测试一)`)
	pleasantry = pattern(`^(?:(?:ok|okay|yes|yeah|yep|no|sure|please|thanks|thank you|great|good|nice|cool|perfect|hi|hello|and|now|then|just|` +
		`continue|carry on|go on|go ahead|keep going|keep it up|proceed|do it|try again|let's go|take care|take your time|` +
		`lgtm|thx|ty|k|kk|got it|(?:sounds|looks) (?:good|great|fine|right)|a lot|(?:so|very) much|awesome|cheers|right|fine|done|next|` +
		`收到|明白|知道|没问题|不错|很好|对|是的|多谢|感谢|` +
		`好的?|行|可以|嗯|谢谢你?|请|继续|吧|了|麻烦你?|辛苦)[ ,.!。]*)*$`)
	question = pattern(`(?:\?|[吗呢么][。?]?)$`)
	asksTo   = pattern(`^` + leadIn + `(?:(?:can|could|would|will) (?:you|we)|能不能|能否|可不可以|可以|你能|能帮|请[^问])`)
	opening  = pattern(`(?:^|[,;:] )` + leadIn + `([a-z-]+)\b ?([a-z']*)`)
)

// Instructions returns what the user asked for in a turn, in order, without pasted logs,
// code blocks, quoted output, questions or pleasantries.
func Instructions(userTurn string) []Instruction {
	var instructions []Instruction
	for _, sentence := range ownSentences(userTurn, func(s string) bool { return isRequest(plain(s)) }) {
		if text := plain(sentence); isRequest(text) {
			instructions = append(instructions, Instruction{Text: sentence, Constraint: isConstraint(text)})
		}
	}
	return instructions
}

func isRequest(text string) bool {
	if pleasantry().MatchString(text) || isQuestion(text) {
		return false
	}
	return isConstraint(text) || isImperative(text) || request().MatchString(text)
}

// isQuestion is false for a request that is only phrased as a question.
func isQuestion(text string) bool { return question().MatchString(text) && !asksTo().MatchString(text) }

func isConstraint(text string) bool {
	return constraint().MatchString(notConstraint().ReplaceAllString(text, " "))
}

func isImperative(text string) bool {
	commands := loadLexicon().commands
	for _, match := range opening().FindAllStringSubmatch(text, 8) {
		first, second := match[1], match[2]
		// In "Build is red" and "Test failed" the first word is a noun.
		isSubject := strings.Contains(" is are was were has have fails failed passes passed works worked looks seems ", " "+second+" ")
		if commands[first] && !isSubject {
			return true
		}
	}
	return false
}

// Substantial reports whether the user wrote more than pleasantries and pasted text.
func Substantial(userTurn string) bool {
	return slices.ContainsFunc(ownSentences(userTurn, func(string) bool { return false }), func(sentence string) bool {
		return strings.ContainsFunc(sentence, unicode.IsLetter) &&
			!pleasantry().MatchString(strings.TrimRightFunc(plain(sentence), func(r rune) bool { return !unicode.IsLetter(r) }))
	})
}
