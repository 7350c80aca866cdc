package search

// The lists here weigh the words of a query. Rows do not depend on them.

// class is how much a word says about what a query is after.
type class uint8

const (
	// classGrammar words are not searched for.
	classGrammar class = iota
	// classChatter words keep a conversation going. They can be looked up, but make nothing relevant.
	classChatter
	// classGeneral words turn up in requests about anything.
	classGeneral
	classSpecific
)

// classOfWord classifies a folded English word.
func classOfWord(word string) class {
	if isStop(word) {
		return classGrammar
	}
	switch word {
	case "actually", "agreed", "ah", "ahead", "already", "alright", "anyway", "awesome", "brilliant", "bye",
		"carry", "cheers", "continue", "cool", "excellent", "fine", "good", "goodbye", "gotcha", "great",
		"hello", "hey", "hi", "hiya", "hmm", "know", "let", "lets", "lgtm", "looks", "lovely", "maybe", "nice",
		"nope", "noted", "now", "oh", "ok", "okay", "perfect", "perhaps", "please", "pls", "plz", "proceed",
		"really", "recall", "remember", "remind", "right", "said", "say", "sorry", "sounds", "still", "sure",
		"tell", "thank", "thanks", "thx", "told", "ty", "understood", "well", "wow", "yeah", "yep", "yes", "yup":
		return classChatter
	case "able", "day", "days", "hour", "hours", "minute", "minutes", "month", "months", "ones", "second", "seconds", "third",
		"three", "week", "weeks", "year", "years", "ideas",
		"add", "added", "adding", "afternoon", "allow", "allowed", "always", "another", "app", "around",
		"ask", "asked", "back", "best", "better", "bit", "call", "called", "came", "change", "changed",
		"changes", "changing", "check", "class", "code", "come", "create", "current", "currently", "decide",
		"decided", "delete", "describe", "difference", "different", "discuss", "discussed", "earlier", "error",
		"evening", "everything", "example", "explain", "file", "files", "find", "first", "fix", "fixed",
		"found", "function", "gave", "get", "gets", "getting", "give", "giving", "go", "goes", "going", "got",
		"handle", "handles", "happen", "happened", "happens", "help", "idea", "input", "keep", "kept", "kind",
		"kinds", "last", "later", "like", "likely", "line", "lines", "list", "little", "live", "lives",
		"located", "long", "look", "looked", "looking", "lot", "made", "make", "makes", "making", "many",
		"mean", "means", "mention", "mentioned", "method", "mind", "morning", "move", "moved", "much", "name",
		"named", "need", "needed", "needs", "never", "new", "next", "night", "nothing", "often", "old", "one",
		"open", "option", "options", "output", "part", "possible", "problem", "progress", "project", "put",
		"puts", "question", "quick", "quickly", "ran", "read", "recent", "recently", "remove", "require",
		"required", "requires", "return", "returns", "run", "running", "runs", "see", "set", "show", "showed",
		"shows", "simple", "small", "sort", "start", "status", "step", "steps", "stop", "stuff", "summarise",
		"summarize", "summary", "take", "taken", "takes", "talk", "talked", "thing", "things", "think", "time",
		"times", "today", "tried", "tries", "try", "trying", "two", "type", "types", "undo", "update", "use",
		"used", "uses", "using", "usually", "value", "variable", "wait", "want", "wanted", "wants", "way",
		"ways", "went", "work", "worked", "working", "works", "write", "writing", "written", "wrong", "wrote":
		return classGeneral
	}
	return classSpecific
}

// longestPhrase is the number of characters in the longest entry of classOfPhrase.
const longestPhrase = 5

// classOfPhrase classifies a Chinese, Japanese or Korean word.
func classOfPhrase(phrase string) class {
	switch phrase {
	case "あれ", "いつ", "この", "これ", "その", "それ", "でした", "です", "ですか", "どう", "どこ", "どの",
		"なぜ", "なに", "について", "ました", "ます", "ますか", "一下", "一个", "一些", "一点", "为什么", "什么",
		"什么样", "什麼", "他们", "但是", "你们", "关于", "可不可以", "可以", "咱们", "哪个", "哪些", "哪儿",
		"哪里", "因为", "多久", "多少", "如何", "如果", "就是", "已经", "帮忙", "帮我", "应该", "怎么", "怎么样",
		"怎样", "怎麼", "怎麼樣", "我们", "或者", "所以", "时候", "是不是", "是否", "有没有", "有点", "来着",
		"為什麼", "然后", "真的", "而且", "能不能", "要不要", "请问", "还是", "还有", "这个", "这些", "这样",
		"这里", "那个", "那些", "那样", "那里", "非常", "무슨", "무엇", "뭐야", "어느", "어디", "어떤", "어떻게",
		"언제", "우리":
		return classGrammar
	case "ありがとう", "おはよう", "お願い", "ください", "こんにちは", "ございます", "はい", "不错", "了解", "你好", "再见", "可以了", "告诉", "哈哈", "多谢",
		"好了", "好的", "您好", "感谢", "接着", "收到", "教えて", "早上好", "明白", "晚上好", "沒問題", "没错", "没问题", "现在", "知道", "続けて",
		"繼續", "继续", "謝謝", "记得", "谢谢", "辛苦", "麻烦", "감사합니다", "계속", "고마워", "안녕하세요", "알려줘", "주세요":
		return classChatter
	case "一次", "一般", "东西", "之前", "事情", "事项", "今天", "介绍", "代码", "以前", "使用", "修改", "允许",
		"再试", "决定", "函数", "删掉", "删除", "办法", "加上", "区别", "发生", "变量", "增加", "处理", "完成",
		"实现", "工作", "开始", "当前", "必须", "总结", "情况", "意思", "文件", "方式", "方法", "最近", "检查",
		"注意", "添加", "目前", "目的", "看看", "简单", "觉得", "解释", "讨论", "返回", "进行", "通常", "重新",
		"问题", "需要", "项目":
		return classGeneral
	}
	return classSpecific
}

const (
	// particles are hardly ever part of a word that matters.
	particles = "的了是吗嗎呢吧啊呀哦嗯啦嘛嘿哇我你您他她它们們这這那哪谁誰啥はがをにのでへね"
	// grammarCharacters say nothing alone, though some are part of a word: 在 of 在线.
	grammarCharacters = "ともかや在有和与與及或也都就还還又很太把被给給让讓从從对對为為个個么麼要会會能请請得地着过過不没沒何"
	// generalCharacters are verbs and positions that fit any subject.
	generalCharacters = "用做说說写寫看去来來到上下里裡中后後前一好想改加干聊叫再先该些"
)

// koreanEndings are particles and verb endings, the longer first.
func koreanEndings() []string {
	return []string{
		"에서는", "으로는", "입니까", "입니다", "합니까", "합니다", "습니까", "습니다", "하나요", "인가요",
		"되나요", "했나요", "에서", "으로", "에게", "부터", "까지", "보다", "처럼", "이나", "이야",
		"예요", "나요", "해요", "해줘", "하는", "한다", "해야", "은", "는", "이", "가", "을",
		"를", "의", "에", "로", "와", "과", "도", "만", "야", "요", "해",
	}
}
