package redact

import (
	"strings"
	"unicode/utf8"
)

// maxGap is how far, in bytes, a value may stand from its name: "password for the staging box is …".
const maxGap = 72

// sentence handles a name in running text.
func (s *scan) sentence(n name) {
	if s.valueBefore(n) || s.valueAfterPronoun(n) || n.kind == kindSecret && s.wordList(n) {
		return
	}
	if isLetter(s.text[n.end-1]) && oneOf(at(s.text, n.end), "@{})]/.=&%(>") || at(s.text, n.end) == '?' && isAlnum(at(s.text, n.end+1)) || strings.HasPrefix(s.text[n.end:], "学") {
		return // The name is part of something longer.
	}
	// A value may follow its name at once, or any linking word in the same clause.
	linked, direct := false, true
	for i := n.end; i < min(n.end+maxGap, len(s.text)); {
		i = skip(s.text, i, 8, isBlank)
		if length := s.linkAt(i); length > 0 {
			i, linked = i+length, true
			if at(s.text, i-1) == ':' || strings.HasSuffix(s.text[:i], "：") {
				i = skip(s.text, i, 4, isSpace)
			}
			continue
		}
		if s.namesAccount(n) && s.userAndPassword(i, "") {
			return
		}
		if aside := s.asideAt(i); aside.generated(20) {
			if (!n.vague || linked || direct) && !isHashOrUUID(aside.text) {
				s.remove(aside, n.kind)
			}
			return
		}
		v := s.valueAt(i, "")
		if (linked || direct) && s.statesSecret(n, v, linked, direct) {
			s.remove(v, n.kind)
			return
		}
		if i = s.pastGap(i, v, direct && !s.inOtherLanguage(n), linked); i < 0 {
			return
		}
		linked, direct = false, false
	}
}

// asideAt returns the one word in the brackets that open at i, if there is one.
func (s *scan) asideAt(i int) value {
	if length := prefixLength(s.text[i:], "(", "（"); length > 0 {
		if v := s.valueAt(i+length, ")"); prefixLength(s.text[v.end:], ")", "）") > 0 {
			return v
		}
	}
	return value{}
}

// linkAt returns the length of a word at i that leads from a name to its value, or 0.
func (s *scan) linkAt(i int) int {
	end := skip(s.lower, i, 16, isLetter)
	if listed(s.lower[i:end], " is was are be to now still just currently always set changed reset remains been has will should both ist lautet es est ") && (isSpace(at(s.text, end)) || at(s.text, end) == ':') {
		return end - i
	}
	return prefixLength(s.lower[i:], "'s ", "’s ", ":", "：", "= ", "->", "→", "- ", "— ", "è ", "é ", "là ", "是", "为", "為", "就是", "都是", "还是", "改成", "改为", "改為", "换成", "设成",
		"设为", "设置为", "设置成", "修改为", "重置为", "更新为", "已经", "已", "现在", "默认", "统一", "了", "用", "设的", "改的", "は", "を", "는", "은")
}

// pastGap returns the offset after a word that only says whose secret it is, or -1 if the clause
// ends there or has turned to something else.
func (s *scan) pastGap(i int, v value, first, linked bool) int {
	if r, size := utf8.DecodeRuneInString(s.text[i:]); r >= utf8.RuneSelf && !v.quoted {
		if strings.ContainsRune("。，；！？、", r) {
			return -1
		}
		return i + size
	}
	word := strings.ToLower(v.text)
	opensGap := listed(word, " for of on at in from i we you they that this code do da de du ") || strings.HasPrefix(word, "(")
	if v.text == "" || first && !linked && !opensGap || oneOf(at(s.text, v.end), ".,;") && !v.quoted {
		return -1
	}
	if linked && first && !listed(word, " the my our for ") && !strings.HasSuffix(word, "ed") {
		return -1
	}
	return skip(s.text, v.end, 3, func(c byte) bool { return oneOf(c, "\"'`)*") })
}

// statesSecret judges a candidate. It is linked if a word such as "is" precedes it, and direct if
// nothing else stands between it and the name.
func (s *scan) statesSecret(n name, v value, linked, direct bool) bool {
	switch {
	case !v.literal() || strings.HasPrefix(v.text, "--"):
		return false
	case n.kind != kindPassword && n.vague:
		return v.generated(20) && !isHashOrUUID(v.text)
	case n.kind != kindPassword:
		return v.generated(12) && (linked && direct || !isHashOrUUID(v.text)) || linked && direct && v.unwordly() && len(v.text) >= 8 && has(v.text, isLetter) && !isSlug(v.text)
	case n.vague:
		return linked && direct && !strings.HasPrefix(s.lower[n.end:], " to ") && v.unwordly() && len(v.text) >= 6 && has(v.text, isLetter) && !isSlug(v.text)
	case v.unwordly():
		return linked && direct || len(v.text) >= 6 && (direct || v.quoted || !isSlug(v.text))
	case direct && v.quoted && strings.HasSuffix(strings.TrimSuffix(s.lower[:n.start], "the "), "with "):
		return len(v.text) >= 6 && !isOrdinaryWord(v.text) && !isTerm(v.text)
	case direct && listed(v.text, " admin root guest ") && s.endsClause(v.end):
		return true
	case !linked || len(v.text) < 4 || isEmail(v.text) || isOrdinaryWord(v.text) || isTerm(v.text) || listed(s.text[n.start:n.end], " pin Pin PIN PWD "):
		return false
	case v.quoted:
		return !v.repeats(s.text[n.start:n.end])
	}
	// A plain word counts only where it is all that the clause says of the password.
	previous := strings.TrimSpace(s.lower[n.end:v.start])
	return has(v.text, isLetter) && s.endsClause(v.end) && !strings.HasSuffix(v.text, "?") &&
		(direct && !listed(previous, " to : reset set changed ") || strings.HasPrefix(previous, "for ") && strings.HasSuffix(previous, " is"))
}

// valueBefore handles "X is the password" and "use X as the token".
func (s *scan) valueBefore(n name) bool {
	from := max(0, n.start-32)
	for _, link := range [...]string{" is the ", " is my ", " is our ", " as the ", " as my ", " as your ", " 是", " 作为"} {
		i := strings.LastIndex(s.lower[from:n.start], link)
		if i < 0 || n.vague || strings.Count(s.lower[from+i+len(link):n.start], " ") > 2 {
			continue
		}
		v := s.valueAt(skipBack(s.lower, from+i, maxValue, func(c byte) bool { return c > ' ' && c < 0x7f }), "")
		if v.generated(16) && !isHashOrUUID(v.text) || n.kind == kindPassword && v.literal() && v.unwordly() && len(v.text) >= 6 && (s.endsClause(n.end) || v.generated(8)) {
			s.remove(v, n.kind)
			return true
		}
	}
	return false
}

// valueAfterPronoun handles "the password was changed, it's X now".
func (s *scan) valueAfterPronoun(n name) bool {
	if n.kind != kindPassword || n.vague {
		return false
	}
	line, _, _ := strings.Cut(window(s.lower, n.end, maxGap), "\n")
	for _, link := range [...]string{" it's ", " it’s ", " it is ", " new one is ", " it's now ", " it is now "} {
		if i := strings.Index(line, link); i >= 0 {
			if v := s.valueAt(n.end+i+len(link), ""); v.literal() && v.unwordly() && len(v.text) >= 6 && has(v.text, isLetter) && !isSlug(v.text) {
				s.remove(v, n.kind)
				return true
			}
		}
	}
	return false
}

// userAndPassword handles "admin / hunter2" and "admin:hunter2" at i. The password ends at any of stops.
func (s *scan) userAndPassword(i int, stops string) bool {
	i = skip(s.text, i, 1, func(c byte) bool { return oneOf(c, "\"'`") })
	userEnd := skip(s.lower, i, maxName, func(c byte) bool { return isDotted(c) || c == '@' })
	length := prefixLength(s.text[userEnd:], " / ", "/", ":")
	if userEnd == i || length == 0 {
		return false
	}
	v := s.valueAt(userEnd+length, stops)
	if !v.literal() || !v.unwordly() || len(v.text) < 6 || strings.Contains(v.text, "/") || isSlug(v.text) {
		return false
	}
	s.remove(v, kindPassword)
	return true
}

// wordList handles a wallet's recovery phrase: twelve or more short words after its name.
func (s *scan) wordList(n name) bool {
	if called := s.lower[n.start:n.end]; !strings.HasSuffix(called, "phrase") && !strings.HasSuffix(called, "mnemonic") {
		return false
	}
	start := skip(s.text, n.end, 4, func(c byte) bool { return oneOf(c, ` :="'`) })
	start += prefixLength(s.text[start:], "is: ", `is "`, "is ")
	end, words := start, 0
	for i := start; words < 24; words++ {
		next := skip(s.text, i, 9, isLower)
		if next-i < 3 || next-i > 8 || listed(s.text[i:next], " the and for with are was not ") {
			break
		}
		end, i = next, skip(s.text, next, 1, isBlank)
	}
	if words >= 12 {
		s.add(start, end, kindSecret)
	}
	return words >= 12
}
