package redact

import (
	"slices"
	"strings"
)

// nearbyReach is how far, in bytes, a strong password may stand from talk of signing in.
const nearbyReach = 96

// strongPasswords finds words that obey a password policy (capitals, small letters, digits and a
// symbol) near talk of signing in, whatever the sentence or the command around them.
func (s *scan) strongPasswords() {
	inWord := func(c byte) bool { return c > ' ' && c < 0x7f && !oneOf(c, "\"'`,;:=/\\()[]{}<>|") }
	for i := 0; i < len(s.lower); i++ {
		end := skip(s.lower, i, len(s.lower), inWord)
		if end-i >= 7 && end-i <= maxName {
			v := value{text: strings.TrimRight(s.text[i:end], ".?"), start: i}
			v.end = i + len(v.text)
			// In a query, "…&scope" before "=" is a value and the next name.
			inQuery := at(s.text, end) == '=' && strings.Contains(v.text, "&")
			if !inQuery && v.isStrongPassword() && s.nearSignIn(v) {
				s.remove(v, kindPassword)
			}
		}
		i = end
	}
}

func (v value) isStrongPassword() bool {
	symbol := strings.IndexAny(v.text, "!@#$%^&*")
	if symbol < 0 || !has(v.text, isDigit) || !has(v.text, isUpper) || !has(v.text, isLower) {
		return false
	}
	if len(v.text)-symbol <= 3 && v.text[symbol] == '@' && all(v.text[:symbol], isLetter) {
		return false // A package and its version.
	}
	// A leading sign makes a mention or a variable, and a percent sign an escape in a URL.
	return symbol > 0 && v.text[symbol] != '%' && !isEmail(v.text) && !isTerm(v.text) && !strings.Contains(v.text, ".") && v.literal()
}

func (s *scan) nearSignIn(v value) bool {
	around := s.lower[max(0, v.start-nearbyReach):v.start] + " " + window(s.lower, v.end, nearbyReach)
	return containsAny(around, "passw", "pwd", "login", "log in", "logon", "sign in", "credential", "username", "administrator", "getconnection", "/user:", "protected", "unlock", "密码", "账号", "帐号", "登录")
}

// loginCalls finds the second string of calls such as login("ana", "…") and auth=("ana", "…").
func (s *scan) loginCalls() {
	for _, call := range [...]string{"login(", "auth(", "auth=(", "credential(", "credentials(", "authenticate(", "jwt.sign(", "jwt.verify(", "jwt.encode(", "jwt.decode(", "signwith("} {
		for i := range occurrences(s.lower, call) {
			user := s.valueAt(i+len(call), ",")
			if at(s.text, user.start) == '{' { // A token's claims.
				user.end = skip(s.text, user.start, maxValue, func(c byte) bool { return c != '}' })
			}
			comma := skip(s.text, user.end, 1, func(c byte) bool { return oneOf(c, `"'}`) })
			v := user
			if at(s.text, comma) == ',' {
				v = s.valueAt(skip(s.text, comma+1, 2, isBlank), "")
			} else if call != "auth(" || isSlug(v.text) { // Redis takes the password alone.
				continue
			}
			if v.quoted && v.literal() && (v.unwordly() || isAppPassword(v.text)) {
				s.remove(v, kindPassword)
			}
		}
	}
}

// isAppPassword reports whether text is four groups of four letters, as mail providers issue them.
func isAppPassword(text string) bool {
	groups := strings.Split(text, " ")
	return len(groups) == 4 && !slices.ContainsFunc(groups, func(group string) bool { return len(group) != 4 || !all(group, isLower) })
}
