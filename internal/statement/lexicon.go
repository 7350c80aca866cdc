package statement

import (
	"strings"
	"sync"
)

// role is the part that a word or a fixed phrase plays in a statement.
type role uint8

const (
	content role = iota
	filler
	determiner
	speaker     // we, I, you: a subject that names nothing
	anaphor     // it, they: a subject named earlier
	modal       // must, should, can
	copula      // is
	pastCopula  // was, has been
	verb        // a verb that statements of fact often use
	preposition // opens a phrase
	negation
	present   // now, from now on: marks a change
	ceased    // no longer
	changed   // switched, 改成: the new value follows
	moved     // like changed, for a place
	left      // moved off, 弃用: the old value follows
	replaced  // the old value and the new stand on either side
	insteadOf // the old value follows
	instead
	tentative // a plan, a guess, a condition or the past
	additive  // also
	joiner    // and, a comma: joins clauses or the items of a list
	divider   // but, because: always starts a clause
	colon
	stop // ends a sentence or an independent clause
)

// Entries are separated by spaces, and the words of an English phrase by underscores.
func roleEntries() map[role]string {
	return map[role]string{
		filler: `do does did has_got have_got just really very quite simply please still always usually actually
			currently officially finally already recently successfully completely entirely fully only
			there here then too_much ok okay yes yesterday today last_week last_month last_night this_week this_morning
			by_default about approximately exactly note_that fyi btw 's 're 've 'm 'd back over
			的 了 吧 啊 呀 哦 嘛 啦 都 就 已 已经 一律 统一 全部 所有 正式 目前 一直 总是 请 把 将其 被 得 地 个 一个 一下
			这个 那个 这些 那些 任何 只 昨天 今天 上周 刚刚 最近 其实 默认是否 仍然 依然 彻底 全面 先 再`,
		determiner: `the a an our my your their its his her all any each this_project's these those some`,
		speaker:    `we i you us me let's the_user the_team this_project the_project this_repo the_repo 我们 咱们 我 你 本项目 这个项目`,
		anaphor:    `it they them this that he she 它 它们 这 那`,
		modal:      `must should shall can have_to has_to need_to needs_to 必须 应该 应当 务必 一定要 要 可以 能`,
		copula: `is are am be = equals is_set_to are_set_to is_called is_named defaults_to default_to
			是 为 设为 设置为 定为 叫 等于 就是`,
		pastCopula: `was were been has_been have_been had_been got`,
		preposition: `in on at to for from with by behind under via through into onto after before during when
			every per within until inside as up_to since as_of 从 由 到 至 在 于 给 对 通过 每`,
		negation: `not never no n't cannot nobody none neither nor without avoid avoids forbidden prohibited disallowed
			不 没 没有 未 别 不要 不能 不得 不许 不准 不可 不可以 不允许 禁止 严禁 切勿 勿 不用再 无需 从不 绝不 避免 尚未`,
		present: `now nowadays these_days from_now_on going_forward as_of_today as_of_now henceforth from_today
			starting_today effective_immediately correction_: update_: 更正_: 纠正_: 更新_: 变了
			现在 如今 现已 现 从现在起 从现在开始 从今天起 从今天开始 从今以后 今后 即日起`,
		ceased: `no_longer anymore any_more any_longer stopped stop quit 不再 停止`,
		changed: `changed switched switched_over upgraded downgraded updated renamed bumped raised lowered increased
			decreased reduced extended shortened reverted rolled_back became cut rescheduled set_back
			推迟到 推迟至 延期到 延期至 提前到 提前至 上调到 上调至 上调为 下调到 下调至 下调为 提升到 扩容到 改回 换回
			改成 改为 改用 改到 改叫 改名为 更名为 重命名为 换成 换为 换用 换到 更换为 更换成 更改为 修改为 修改成 变成 变为 变更为
			调整为 调整到 调整成 调成 调到 更新为 更新到 升级到 升级为 升级至 升到 降到 降为 降级到 切换到 切换为 切换成 切到 转用
			提高到 增加到 减少到 降低到 延长到 延长至 缩短到 缩短为 替换为 替换成 改由`,
		moved: `moved migrated relocated 迁移到 迁移至 迁到 迁至 搬到 移到 挪到`,
		left: `moved_off moved_off_of moved_away_from migrated_off migrated_away_from switched_off_of switched_away_from
			dropped ditched abandoned retired decommissioned got_rid_of gave_up_on phased_out
			弃用 停用 废弃 放弃 迁出 迁离 抛弃 淘汰`,
		replaced:  `replaced replaces superseded supersedes 取代 替代 代替`,
		insteadOf: `instead_of rather_than in_place_of 而不是 而非`,
		instead:   `instead`,
		tentative: `will 'll won't would could might may maybe perhaps probably possibly if unless whether suppose assuming
			plan_to plans_to planned planning going_to intend_to intends_to hope_to hoping want_to wants_to
			consider considering considered thinking evaluating proposed proposal propose suggests suggested
			tried trying try_to almost nearly soon eventually someday tomorrow next_week next_month next_quarter
			next_year next_sprint temporarily for_now for_today for_the_moment used_to previously formerly once
			reportedly rumour rumor claims i_think i_wonder not_sure todo yet partly partially
			计划 打算 考虑 准备 可能 也许 或许 大概 如果 假如 要是 万一 是否 将 将会 将要 即将 下周 下个月 明天 明年 暂时 临时
			建议 提议 想 希望 曾经 曾 以前 之前是 据说 听说 吗 呢 尝试 试试 要不要 是不是 能不能 差点 部分`,
		additive: `also too as_well additionally in_addition another alongside besides 也 还 另外 同时 新增 此外 还有`,
		joiner:   `and or plus , & 、 和 与 及 以及 或 或者 并 并且 而且`,
		divider:  `but because so which while whereas although though however except — – ( ) 但 但是 不过 因为 所以 然后 否则 除了`,
		colon:    `:`,
		stop:     `. ; ! ? 。 …`,
		verb: `用 使用 采用 基于 依赖 需要 要求 支持 包含 包括 有 负责 喜欢 偏好 讨厌 监听 位于 部署在 部署到 运行在 跑在 放在 存在 存放在
			保存在 存储在 托管在 住在 发到 发送到 指向 允许`,
		// Ordinary words that hold a function word, listed so that they are not taken apart.
		content: `用户 应用 费用 作用 调用 引用 通用 专用 可用 启用 禁用 复用 占用 信用 用例 用途 用法 备用 常用 用量 在线 所在 行为 作为 因此
			认为 为了 成为 未来 别名 级别 类别 区别 识别 分别 特别 性别 不同 不错 不久 实现 发现 出现 现场 现金 表现 现有 地址 本地 地区 地方 目的
			个人 个数 主要 重要 摘要 必要 功能 性能 智能 能力 对象 对比 对话 对外 对接 绝对 路由 理由 自由 主从 从库 到期 得到 收到 遇到 至少 至多
			合并 并发 并行 及时 参与 饱和 有效 私有 公有 还原 请求 申请 邀请 只读 优先 首都 成都 就绪 每天 每周 每月 想法 了解 得分 关于 由于
			临时文件 临时目录 计划任务 don't_know`,
	}
}

// Verbs that statements of fact use and that are seldom nouns there.
const factVerbs = `use require need run listen live ship deploy host store keep go point expire prefer like love hate want
	support own cover hold contain include accept allow send write read retry start leave work take belong serve rotate
	cost last depend rely manage maintain handle lead speak target return happen meet open close lint format build
	publish sign resize convert save install connect poll sit stay reside answer reply respond indent have`

// irregular maps the forms that a stemmer misses.
func irregular() map[string]string {
	return map[string]string{
		"kept": "keep", "ran": "run", "goes": "go", "went": "go", "held": "hold", "sent": "send", "wrote": "write",
		"written": "write", "built": "build", "has": "have", "had": "have", "took": "take", "led": "lead", "made": "make",
		"使用": "use", "用": "use", "采用": "use", "基于": "use", "依赖": "depend", "需要": "need", "要求": "requir",
		"支持": "support", "包含": "contain", "包括": "includ", "有": "have", "负责": "own", "喜欢": "like", "偏好": "prefer",
		"讨厌": "hate", "监听": "listen", "位于": "live", "部署在": "deploy", "部署到": "deploy", "运行在": "run", "跑在": "run",
		"放在": "store", "存在": "store", "存放在": "store", "保存在": "store", "存储在": "store", "托管在": "host",
		"住在": "live", "发到": "send", "发送到": "send", "指向": "point", "允许": "allow",
		"从": "from", "由": "from", "到": "to", "至": "to", "在": "in", "into": "to", "onto": "to",
		"one": "1", "two": "2", "three": "3", "four": "4", "five": "5", "six": "6", "seven": "7", "eight": "8",
		"nine": "9", "ten": "10", "eleven": "11", "twelve": "12", "fifteen": "15", "twenty": "20", "thirty": "30",
		"sixty": "60", "ninety": "90", "postgresql": "postgr", "postgres": "postgr", "golang": "go", "node.js": "node",
		"s": "second", "sec": "second", "secs": "second", "min": "minut", "mins": "minut", "h": "hour", "hr": "hour", "hrs": "hour",
		"hourly": "hourly", "nightly": "nightly", "weekly": "weekly", "monthly": "monthly", "yearly": "yearly",
		"nodejs": "node", "db": "databas", "prod": "product", "repo": "repositori", "k8s": "kubernet",
	}
}

// families are sets of alternatives: a project that takes one up usually gives another up.
func families() []string {
	return []string{
		`npm yarn pnpm bun`, `pip poetry uv pipenv conda pdm`, `maven gradle bazel`, `tabs spaces`,
		`postgres mysql mariadb sqlite mongodb oracle cockroachdb dynamodb tidb`, `redis memcached valkey`,
		`heroku fly.io render vercel netlify railway aws gcp azure hetzner digitalocean cloudflare`,
		`jest vitest mocha jasmine ava`, `pytest unittest nose`, `cypress playwright selenium puppeteer`,
		`webpack vite rollup esbuild parcel rspack turbopack`, `react vue svelte angular preact`,
		`eslint biome oxlint tslint`, `flake8 ruff pylint`, `jenkins circleci travis buildkite`,
		`nginx apache caddy traefik haproxy`, `kafka rabbitmq nats sqs pulsar rocketmq`, `django flask fastapi`,
		`vim neovim emacs vscode zed helix`, `bash zsh fish`, `docker podman`, `terraform pulumi opentofu`,
		`jira linear trello asana`, `grpc graphql rest soap`, `camelcase snake_case kebab-case pascalcase`,
		`ubuntu debian alpine centos fedora`, `celsius fahrenheit`, `rebase merge squash`,
	}
}

// opposites are states of which only one holds at a time.
func opposites() []string {
	return []string{
		`enabled disabled off`, `public private internal`, `open closed`, `required optional mandatory`, `up down`,
		`flaky stable fixed broken`, `slow fast`, `green red passing failing`, `read-only writable`, `true false`,
		`synchronous asynchronous sync async`, `manual automatic automated`, `light dark`, `locked unlocked frozen`,
		`online offline`, `free paid`, `active inactive paused`, `hourly daily nightly weekly monthly quarterly yearly`,
		`monday tuesday wednesday thursday friday saturday sunday`, `empty full`, `ready live done`, `bigger larger smaller`,
		`faster slower`, `safe secure unsafe`, `healthy unhealthy`,
	}
}

// units are grouped by what they measure.
func units() []string {
	return []string{
		`ms millisecond s sec second min minute h hr hour d day week month year 毫 秒 分 钟 小 时 天 日 周 月 年`,
		`b byte kb mb gb tb kib mib gib 兆`, `% percent`, `px pixel`, `am pm 点 半`, `usd eur dollar euro 元`,
		`january february march april june july august september october november december`,
	}
}

type lexicon struct {
	roles map[string]role
	// prefixes holds every proper beginning of a phrase, so that matching stops early.
	prefixes  map[string]bool
	irregular map[string]string
	verbs     set
	// Each of these maps a stem to its group, counted from 1.
	family, state, unit, synonym map[string]int
	// settings tell siblings apart; light words add nothing to a subject.
	settings, light set
	// oneValue verbs take a single value at a time, manyValues verbs any number, and usage
	// verbs say that something is in use.
	oneValue, manyValues, usage set
	// placing verbs say where or when something is, which a move changes.
	placing  set
	commands set
}

var loadLexicon = sync.OnceValue(func() *lexicon {
	l := &lexicon{roles: map[string]role{}, prefixes: map[string]bool{}, irregular: irregular()}
	for r, entries := range roleEntries() {
		for entry := range strings.FieldsSeq(entries) {
			l.addPhrase(entry, r)
		}
	}
	l.verbs = l.stems(factVerbs)
	l.family, l.state, l.unit = l.groups(families()), l.groups(opposites()), l.groups(units())
	l.synonym = l.groups(synonyms())
	l.settings = l.stems(`staging production development dev test testing qa local ci preview sandbox ios android
		linux windows macos mobile desktop frontend backend weekdays weekends`)
	l.light = l.stems(`new current value setting 新`)
	l.oneValue = l.stems(`listen live ship deploy host store keep go point expire start leave cost last sit stay reside
		write resize rotate happen meet indent lead`)
	l.manyValues = l.stems(`support own cover hold contain include accept allow like love hate speak have handle manage maintain`)
	l.usage = l.stems(`use require need run live ship deploy host store keep go depend rely build manage serve write
		lint format publish send prefer install`)
	l.placing = l.stems(`in live run ship deploy host store keep go point listen sit stay reside start leave happen meet`)
	l.commands = fieldSet(commandVerbs)
	return l
})

func (l *lexicon) addPhrase(entry string, r role) {
	key := ""
	for _, piece := range scan(strings.ReplaceAll(entry, "_", " ")) {
		if key != "" {
			l.prefixes[key] = true
		}
		key = extend(key, piece)
	}
	l.roles[key] = r
}

func (l *lexicon) stems(words string) set {
	stems := set{}
	for w := range strings.FieldsSeq(words) {
		stems[l.stem(w)] = true
	}
	return stems
}

func (l *lexicon) groups(lists []string) map[string]int {
	groups := map[string]int{}
	for i, list := range lists {
		for stem := range l.stems(list) {
			groups[stem] = i + 1
		}
	}
	return groups
}

type set map[string]bool

func fieldSet(words string) set {
	s := set{}
	for w := range strings.FieldsSeq(words) {
		s[w] = true
	}
	return s
}

func (s set) within(other set) bool {
	for key := range s {
		if !other[key] {
			return false
		}
	}
	return true
}

func (s set) equal(other set) bool { return len(s) == len(other) && s.within(other) }
