package redact

import "strings"

// positions finds secrets that only their place reveals: in a command, a call or a file's line.
func (s *scan) positions() {
	for _, command := range [...]struct {
		cue string
		// before counts the words, other than flags, between the cue and the password.
		before int
	}{
		{"htpasswd -b", 2}, {"htpasswd -cb", 2}, {"htpasswd -nb", 1}, {"net user ", 1}, {"wpa_passphrase ", 1},
		{"ctl add_user ", 1}, {"ctl change_password ", 1}, {"mc alias set ", 3}, {"> AUTH ", 0}, {"wandb login ", 0},
	} {
		for i := range occurrences(s.text, command.cue) {
			afterCue := skip(s.text, i+len(command.cue)-1, 4, isLetter)
			if v := s.argument(afterCue, command.before); v.literal() && v.unwordly() && len(v.text) >= 6 {
				s.remove(v, kindPassword)
			}
		}
	}
	for i := range occurrences(s.lower, "sqlplus ") {
		s.userAndPassword(s.argument(i+len("sqlplus"), 0).start, "@")
	}
	s.pgpassLines()
	s.passwordHashes()
	s.keyArguments()
}

// argument returns the word of a command line that follows so many others after offset i, flags aside.
func (s *scan) argument(i, before int) value {
	const maxWords = 8
	for range maxWords {
		start := skip(s.text, i, 4, isBlank)
		v := s.valueAt(start, "")
		if start == i || v.text == "" {
			break
		}
		if v.text[0] != '-' {
			if before == 0 {
				return v
			}
			before--
		}
		i = skip(s.text, v.end, 2, func(c byte) bool { return !isSpace(c) })
	}
	return value{start: i, end: i}
}

// pgpassLines handles PostgreSQL's "host:port:database:user:password".
func (s *scan) pgpassLines() {
	for i := range occurrences(s.text, ":5432:") {
		i += len(":5432")
		for field := 0; field < 2 && at(s.text, i) == ':'; field++ {
			i = skip(s.text, i+1, maxName, func(c byte) bool { return isDotted(c) || c == '*' })
		}
		if at(s.text, i) != ':' {
			continue
		}
		if v := s.valueAt(i+1, ""); v.literal() && !isOrdinaryWord(v.text) && !all(v.text, isDigit) {
			s.remove(v, kindPassword)
		}
	}
}

// passwordHashes handles the forms of crypt(3), from which a weak password can be recovered.
func (s *scan) passwordHashes() {
	const minHash = 30
	for i := range occurrences(s.lower, "$") {
		if prefixLength(s.lower[i:], "$1$", "$5$", "$6$", "$y$", "$2a$", "$2b$", "$2y$", "$apr1$", "$argon2id$", "$argon2i$") == 0 {
			continue
		}
		end := skip(s.lower, i, maxValue, func(c byte) bool { return isBase64(c) || oneOf(c, "$.,") })
		hash := strings.TrimRight(s.text[i:end], ".,")
		if len(hash) >= minHash && longestRun(hash, func(c byte) bool { return c != '$' }) >= 20 && looksRandom(hash) {
			s.add(i, i+len(hash), kindPassword)
		}
	}
}

// keyArguments handles calls that take a key, or a database's password, without naming it.
func (s *scan) keyArguments() {
	for _, call := range [...]string{"aes.new(", "hmac.new(", "createhmac(", "secretkeyspec(", "fernet(", "openai(", "stripe(", "client("} {
		for i := range occurrences(s.lower, call) {
			for n, v := range s.stringArguments(i + len(call)) {
				// A client's first argument is as often its public id.
				if v.generated(16) && (call != "client(" || n == 1 && !isHashOrUUID(v.text)) {
					s.remove(v, kindKey)
				}
			}
		}
	}
	for i := range occurrences(s.lower, "connect(") {
		if args := s.stringArguments(i + len("connect(")); len(args) >= 3 && args[2].literal() && args[2].unwordly() && has(args[2].text, isLetter) {
			s.remove(args[2], kindPassword)
		}
	}
}

// stringArguments returns the strings, three at most, that open the arguments at i.
func (s *scan) stringArguments(i int) (args []value) {
	for len(args) < 3 {
		v := s.valueAt(s.pastDeclaration(skip(s.text, i, 16, isSpace)), "")
		if !v.quoted {
			break
		}
		if args, i = append(args, v), v.end+len(`",`); at(s.text, i-1) != ',' {
			break
		}
	}
	return args
}
