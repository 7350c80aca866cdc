package redact

import "strings"

// maxCommand is how far, in bytes, a flag may stand from its program.
const maxCommand = 256

// commands finds passwords that only a program's own syntax reveals. Flags that say what they
// hold, such as --password, are assignments.
func (s *scan) commands() {
	for _, flag := range [...]struct {
		text, programs string
		// joined is true when the value follows with no space, as in mysql -pX.
		joined bool
	}{
		{" -p", "mysql mariadb 7z sshpass unrar", true},
		{" -p ", "sshpass mongo login rabbitmqadmin cqlsh cypher-shell unlock-keychain create-keychain", false},
		{" /p:", "xfreerdp wfreerdp", true},
		{" /pass:", "cmdkey", true},
		{" -c ", "snmpwalk snmpget snmpset snmpbulk", false},
		{" -P ", "sqlcmd bcp zip mosquitto_ ipmitool", false}, //nolint:misspell // The broker spells it so.
		{" -a ", "redis-cli valkey-cli", false},
		{" -w ", "ldap add-generic-password", false},
	} {
		for i := range occurrences(s.text, flag.text) {
			if !s.runs(i, flag.programs) {
				continue
			}
			v := s.valueAt(i+len(flag.text), "")
			isPort := flag.joined && !has(v.text, isLetter) && strings.Contains(v.text, ":") || !flag.joined && s.runs(i, "run") && !has(v.text, isLetter)
			if v.literal() && len(v.text) >= 3 && v.text[0] != '-' && !isPort && (v.unwordly() || !isOrdinaryWord(v.text)) {
				s.remove(v, kindPassword)
			}
		}
	}
	for _, flag := range [...]string{" -u", " --user", " --proxy-user", " --auth", " -a"} {
		for i := range occurrences(s.text, flag) {
			if s.runs(i, "curl http wget") {
				s.userColonPassword(skip(s.text, i+len(flag), 3, func(c byte) bool { return oneOf(c, ` ="'\`) }))
			}
		}
	}
	for i := range occurrences(s.lower, "echo ") {
		v := s.valueAt(i+len("echo "), "|")
		line, _, _ := strings.Cut(window(s.text, v.end, maxCommand), "\n")
		if !strings.HasPrefix(strings.TrimLeft(line, ` "'`), "|") || !v.literal() {
			continue
		}
		if strings.Contains(line, "chpasswd") {
			s.userColonPassword(v.start)
		} else if containsAny(line, "sudo -S", "--password-stdin", "passwd --stdin", "--with-token") {
			s.remove(v, kindPassword)
		}
	}
	for _, flag := range [...]struct{ text, programs, afterUser string }{{" -U ", "smb rpcclient", "%"}, {" -u ", "lftp", ","}} {
		for i := range occurrences(s.text, flag.text) {
			v := s.valueAt(i+len(flag.text), "")
			if user, password, _ := strings.Cut(v.text, flag.afterUser); (value{text: password}).literal() && s.runs(i, flag.programs) {
				s.add(v.start+len(user)+1, v.end, kindPassword)
			}
		}
	}
	for _, phrase := range [...]string{"identified by ", "_password by ", " with password ", " encrypted password ", "convertto-securestring "} {
		for i := range occurrences(s.lower, phrase) {
			if v := s.valueAt(i+len(phrase), ""); v.quoted && (at(s.text, v.start-1) == '\'' || v.unwordly()) && v.literal() && !isOrdinaryWord(v.text) {
				s.remove(v, kindPassword)
			}
		}
	}
}

// runs reports whether the command that holds offset i names one of programs.
func (s *scan) runs(i int, programs string) bool {
	start := i
	for start > max(0, i-maxCommand) && !oneOf(s.text[start-1], "|;") && !strings.HasSuffix(s.text[:start], "&& ") {
		if s.text[start-1] == '\n' && !strings.HasSuffix(strings.TrimRight(s.text[max(0, start-3):start], "\r\n"), `\`) {
			break
		}
		start--
	}
	for program := range strings.FieldsSeq(programs) {
		for offset := range occurrences(s.lower[start:i], program) {
			if startsWord(s.lower, start+offset) {
				return true
			}
		}
	}
	return false
}

// userColonPassword handles curl's "user:password", and "key:" where the key is the user.
func (s *scan) userColonPassword(i int) {
	v := s.valueAt(i, "")
	user, password, _ := strings.Cut(v.text, ":")
	switch {
	case password == "" && at(s.text, v.end) == ':' && v.generated(16):
		s.remove(v, kindKey)
	case (value{text: password, quoted: true}).literal() && !isOrdinaryWord(password):
		s.add(v.start+len(user)+1, v.end, kindPassword)
	}
}
