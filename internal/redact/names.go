package redact

import "strings"

// name is a word or identifier that says that a secret may follow.
type name struct {
	start, end int
	kind       string
	// vague is true for names such as "key" and "auth", which mostly name something else.
	vague bool
}

const maxName = 64

// namedValues finds secrets by what they are called, in settings, code and sentences.
func (s *scan) namedValues() {
	for _, cue := range [...]string{
		"pass", "pw", "psk", "secret", "token", "key", "cred", "auth", "pin", "sig", "login", "_pat", "mnemonic", "phrase", "salt", "bearer",
		"jwt", "seed", "_iv", "_ak", "_sk", "ak:", "sk:", "ak=", "sk=", "kennwort", "wachtwoord", "senha",
	} {
		done := 0
		for i := range occurrences(s.lower, cue) {
			if i < done {
				continue
			}
			n := s.nameAround(i)
			done = n.end
			if n.kind != "" {
				s.valueOf(n)
			}
		}
	}
	for i := range occurrences(s.lower, "recovery code") {
		s.sentence(name{start: i, end: skip(s.lower, i+len("recovery code"), 1, isLetter), kind: kindToken})
	}
	if all(s.text, func(c byte) bool { return c < 0x80 }) {
		return
	}
	for _, group := range [...]struct{ kind, cues string }{
		{kindPassword, "密码 密码短语 密碼 口令 パスワード 暗証番号 비밀번호 비번 пароль Пароль contraseña hasło Hasło khẩu şifre 解压码 提取码"},
		{kindKey, "密钥 密鑰 秘钥 金鑰 私钥 授权码 キー"},
		{kindToken, "令牌 凭证 凭据 トークン 토큰"},
	} {
		for cue := range strings.FieldsSeq(group.cues) {
			for i := range occurrences(s.text, cue) {
				s.valueOf(name{start: i, end: i + len(cue), kind: group.kind})
			}
		}
	}
}

func (s *scan) valueOf(n name) {
	if !s.table(n) && !s.assignment(n) {
		s.sentence(n)
	}
	if !n.vague {
		s.fallback(n)
		s.inserted(n)
	}
}

// otherLanguages has the word for a password in languages whose words for "of" and "for" are not known here.
const otherLanguages = " passwort kennwort wachtwoord senha passe contraseña hasło khẩu şifre "

func (s *scan) inOtherLanguage(n name) bool { return listed(s.lower[n.start:n.end], otherLanguages) }

// nameAround classifies the identifier that holds offset i. Its kind is empty if it names no secret.
func (s *scan) nameAround(i int) name {
	n := name{start: skipBack(s.lower, i, maxName, isWord), end: skip(s.lower, i, maxName, isWord)}
	if escapedSpace(s.lower, n.start-1) && n.start < i {
		n.start++
	}
	words := splitWords(s.text[n.start:n.end])
	for len(words) > 1 && listed(words[len(words)-1], " prod production dev staging test live old new value base b hex plain raw str string data ") {
		words = words[:len(words)-1]
	}
	if len(words) == 0 {
		return n
	}
	last, before := words[len(words)-1], ""
	if len(words) > 1 {
		before = words[len(words)-2]
	} else if at(s.lower, n.start-1) == ' ' || at(s.lower, n.start-1) == '.' {
		before = s.lower[skipBack(s.lower, n.start-1, maxName, isLetter) : n.start-1]
	}
	n.kind, n.vague = classify(before, last)
	if last == "pin" && !strings.Contains(s.text[n.start:n.end], "PIN") && !strings.HasPrefix(s.lower[n.end:], " code") {
		n.kind = ""
	}
	return n
}

// classify returns the kind of secret that a name ending in these two words holds.
func classify(before, last string) (kind string, vague bool) {
	ends := func(suffix string) bool { return strings.HasSuffix(last, suffix) }
	switch {
	case ends("password") || ends("passwd") || ends("passphrase") || listed(last, " passcode passwort kennwort wachtwoord senha passe pwd psk pin requirepass masterauth storepass keypass sshpass dbpass rootpw bindpw "):
		return kindPassword, false
	case last == "pass" || last == "pw":
		return kindPassword, !listed(before, " db database mysql pg redis smtp mail email ftp admin root user auth proxy ssh wifi mqtt default ")
	case last == "mnemonic" || last == "phrase" && listed(before, " seed recovery pass secret "):
		return kindSecret, false
	case ends("secret"):
		return kindSecret, false
	case ends("token"):
		if listed(before, " page next continuation cancellation pagination sync eos bos pad unk design idempotency ") {
			return "", false
		}
		return kindToken, false
	case ends("key"):
		qualifier := strings.TrimSuffix(last, "key")
		if qualifier == "" {
			qualifier = before
		}
		if listed(qualifier, " public pub primary foreign cache idempotency partition sort object row host publishable site gpg ssh hot dedup ") {
			return "", false
		}
		return kindKey, !listed(qualifier, " api secret private access app auth master signing encryption license licence account"+
			" client service subscription admin session shared preshared sharedaccess secretaccess role deploy webhook ")
	case listed(last, " credential credentials creds login ") || before == "basic" && last == "auth":
		return kindSecret, true
	case listed(last, " ak sk iv "):
		return kindKey, true
	case listed(last, " auth sig signature pat salt bearer jwt "), last == "seed" && listed(before, " otp totp mfa fa "):
		return kindToken, true
	}
	return "", false
}
