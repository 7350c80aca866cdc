package period

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// chinesePhrase reads a period or a range. Japanese and Korean dates have the same shape.
func (p *parser) chinesePhrase() (span, bool) {
	p.sign("自从", "自從", "从", "從")
	s, ok := p.chinesePeriod()
	switch {
	case !ok:
		return s, false
	case p.sign("以来", "以來", "之后", "之後", "以后", "以後", "至今", "到现在", "以降", "이후"):
		return p.since(s.from), true
	case p.sign("之前", "以前", "이전"):
		return span{to: s.to}, true
	}
	end := p.at
	if p.sign("到", "至", "~", "から", "부터") {
		if last, ok := p.chinesePeriod(); ok {
			if last.from.After(add(s.from, year, 1)) && last.to.After(add(p.now, year, -1)) && !p.gaveYear(end) {
				// 2020年3月到5月 gives the year once.
				years := s.from.Year() - last.from.Year()
				last = span{add(last.from, year, years), add(last.to, year, years)}
			}
			return between(s, last), true
		}
	}
	p.at = end
	// A bare numeric date may go on in English.
	return s, !isASCII(p.text[end-1])
}

func isASCII(b byte) bool { return b < utf8.RuneSelf }

func (p *parser) gaveYear(from int) bool { return strings.ContainsAny(p.text[from:p.at], "年년-/") }

func (p *parser) chinesePeriod() (span, bool) {
	return p.first((*parser).numericDate, (*parser).chineseAgo, (*parser).chineseTrailing, (*parser).chineseDay,
		(*parser).chineseWeek, (*parser).chineseDate, (*parser).chineseMonth)
}

func (p *parser) chineseDay() (span, bool) {
	switch {
	case p.sign("今天", "今日", "今早", "今晚", "今朝", "오늘"):
		return p.calendar(day, 0), true
	case p.sign("昨天", "昨日", "昨晚", "昨夜", "きのう", "어제"):
		return p.calendar(day, -1), true
	case p.sign("大前天"):
		return p.calendar(day, -3), true
	case p.sign("前天", "一昨日", "おととい", "그저께", "그제"):
		return p.calendar(day, -2), true
	}
	return span{}, false
}

// chineseShift reads "this", "last" or "the one before last".
func (p *parser) chineseShift() (n int, ok bool) {
	// In 线上周期 and 以上月份, 上 ends the word before.
	previous, _ := utf8.DecodeLastRuneInString(p.text[:p.at])
	switch {
	case strings.ContainsRune("线線以加马馬晚早版脚文基成日样副", previous) && p.sign("上", "本"):
		return 0, false
	case p.sign("上上", "先々", "지지난"):
		n = -2
	case p.sign("上", "先", "지난", "저번"):
		n = -1
	case !p.sign("这", "這", "本", "今", "이번"):
		return 0, false
	}
	p.sign("一")
	p.sign("个", "個")
	return n, true
}

func (p *parser) chineseWeek() (span, bool) {
	n, ok := p.chineseShift()
	if !ok || !p.sign("周", "週", "星期", "礼拜", "禮拜", "주") || p.touching("期", "소") {
		return span{}, false
	}
	if p.touching("末", "말") {
		return p.calendar(weekend, n), true
	}
	end := p.at
	for weekday, name := range []string{"一", "二", "三", "四", "五", "六", "日", "天"} {
		// 上周一共 is "last week, in all", and 上周日志 is "last week's logs".
		if p.touching(name) && !p.touching("共", "直", "起", "些", "次", "个", "志", "报", "程", "气") {
			return p.weekday(n, min(weekday, 6)), true
		}
		p.at = end
	}
	return p.calendar(week, n), true
}

func (p *parser) chineseMonth() (span, bool) {
	n, ok := p.chineseShift()
	if ok && p.sign("季度") {
		return p.calendar(quarter, n), true
	}
	if !ok || !p.sign("月", "달") {
		return span{}, false
	}
	return p.chineseWithinMonth(p.calendar(month, n))
}

func (p *parser) chineseDate() (span, bool) {
	y := p.chineseYear()
	end := p.at
	if m := p.chineseNumber(); m > 0 && p.sign("月份", "月", "월") {
		s, ok := p.date(y, m, 0, month)
		if !ok {
			return s, false
		}
		return p.chineseWithinMonth(s)
	}
	p.at = end
	switch {
	case p.sign("上半年"):
		return p.inYear(y, time.January, 6), true
	case p.sign("下半年"):
		return p.inYear(y, time.July, 6), true
	case y == 0:
		return span{}, false
	}
	for i, season := range []string{"春", "夏", "秋", "冬"} {
		if p.touching(season+"天", season+"季") {
			return p.inYear(y, time.Month(3+3*i), 3), true
		}
	}
	return p.chineseThird(p.inYear(y, time.January, 12)), true
}

// chineseYear reads a year, or returns 0.
func (p *parser) chineseYear() int {
	switch {
	case p.sign("今年", "올해"):
		return p.now.Year()
	case p.sign("去年", "昨年", "작년"):
		return p.now.Year() - 1
	case p.sign("前年", "재작년"):
		return p.now.Year() - 2
	}
	start := p.at
	if y := p.chineseNumber(); isYear(y) && p.sign("年", "년") {
		return y
	}
	p.at = start
	return 0
}

// chineseWithinMonth reads the day or the part of a month that may follow it.
func (p *parser) chineseWithinMonth(s span) (span, bool) {
	end := p.at
	if d := p.chineseNumber(); d > 0 && p.sign("日", "号", "號", "일") {
		return p.date(s.from.Year(), int(s.from.Month()), d, day)
	}
	p.at = end
	return p.chineseThird(s), true
}

func (p *parser) chineseThird(s span) span {
	switch {
	case strings.HasPrefix(p.text[p.at:], "初始"), strings.HasPrefix(p.text[p.at:], "底层"):
		return s
	case p.touching("初", "上旬"):
		return s.third(0)
	case p.touching("中旬"):
		return s.third(1)
	case p.touching("底", "末", "下旬"):
		return s.third(2)
	}
	return s
}

func (p *parser) chineseAgo() (span, bool) {
	n, vague := p.chineseCount()
	if n == 0 {
		return span{}, false
	}
	u := p.chineseUnit()
	if u == 0 || n > 1000 || !p.sign("前", "之前", "以前", "전") {
		return span{}, false
	}
	if vague {
		return span{p.calendar(u, -n-1).from, p.calendar(u, -1).to}, true
	}
	return p.calendar(u, -n), true
}

func (p *parser) chineseTrailing() (span, bool) {
	if !p.sign("最近", "过去", "過去", "近", "这", "這", "前", "최근", "지난") {
		return span{}, false
	}
	p.sign("的")
	if p.sign("半年") {
		return p.trailing(month, 6), true
	}
	n, _ := p.chineseCount()
	u := p.chineseUnit()
	return p.trailing(u, n), n > 0 && u != 0
}

func (p *parser) chineseCount() (n int, vague bool) {
	if p.sign("几", "幾", "数", "數") {
		return 4, true
	}
	return p.chineseNumber(), false
}

func (p *parser) chineseUnit() unit {
	counted := p.sign("个", "個", "ヶ", "か", "개")
	switch {
	case p.sign("小时", "小時", "時間", "시간"):
		return hour
	case p.sign("天", "日間", "日", "일"):
		return day
	case p.sign("周", "週間", "週", "星期", "礼拜", "주일", "주"):
		return week
	case counted && p.sign("月", "월"), p.sign("달"): // Without a counter, 3月 is March.
		return month
	case p.sign("年", "년"):
		return year
	}
	return 0
}

// chineseNumber reads digits, 二十三 or 二〇二六, or returns 0.
func (p *parser) chineseNumber() int {
	if n, width := p.digits(); width > 0 {
		return n
	}
	if strings.HasSuffix(p.text[:p.at], "十") {
		return 0
	}
	tens, n := 0, 0
	for range 4 {
		r, size := utf8.DecodeRuneInString(p.text[p.at:])
		digit := slices.Index([]rune{'〇', '一', '二', '三', '四', '五', '六', '七', '八', '九', '零', '两', '兩'}, r)
		switch {
		case r == '十':
			tens, n = max(n, 1), 0
		case digit < 0:
			return 10*tens + n
		case digit > 10:
			n = 10*n + 2
		default:
			n = 10*n + digit%10
		}
		p.at += size
	}
	return 10*tens + n
}
