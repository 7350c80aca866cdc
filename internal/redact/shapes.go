package redact

import (
	"slices"
	"strings"
)

// longestRun returns the length of the longest stretch of text whose bytes all pass.
func longestRun(text string, pass func(byte) bool) int {
	longest := 0
	for i := 0; i < len(text); i++ {
		end := skip(text, i, len(text), pass)
		longest, i = max(longest, end-i), end
	}
	return longest
}

// switches counts the changes between letters and digits, and from small letters to capitals.
// Names that people write have few; generated text has one every three or four characters.
func switches(text string) int {
	count := 0
	for i := 1; i < len(text); i++ {
		a, b := text[i-1], text[i]
		if isAlnum(a) && isAlnum(b) && (isDigit(a) != isDigit(b) || isLower(a) && isUpper(b)) {
			count++
		}
	}
	return count
}

// looksRandom reports whether a machine is likelier than a person to have made text up.
func looksRandom(text string) bool {
	count := switches(text)
	return count >= 3 && count*7 >= len(text) && !isIdentifier(text)
}

// isIdentifier reports whether text is made of words, as in snake_case or camelCase.
func isIdentifier(text string) bool {
	// One digit may number the name.
	if !all(text[:skipBack(text, len(text), 1, isDigit)], func(c byte) bool { return isLetter(c) || oneOf(c, "_-.") }) {
		return false
	}
	words := splitWords(text)
	unspeakable := 0
	for _, word := range words {
		if len(word) > 15 {
			return false
		}
		if len(word) < 2 || !strings.ContainsAny(word, "aeiouy") {
			unspeakable++
		}
	}
	// Random letters change case every two or three characters.
	return len(words) > 1 && unspeakable*3 <= len(words) && 2*len(text) >= 7*len(words) || len(words) == 2 && len(text) < 16
}

// readsAsWords reports whether text is a programmer's name, which may hold numbers, as "EncapsulationKey768" does.
func readsAsWords(text string) bool {
	words, spoken := splitWords(text), 0
	for _, word := range words {
		if len(word) >= 3 && len(word) <= 15 && strings.ContainsAny(word, "aeiouy") {
			spoken += len(word)
		}
	}
	return len(words) > 1 && has(text, isUpper) && has(text, isLower) && 4*spoken >= 3*len(text) && 2*spoken >= 7*len(words) && longestRun(text, isUpper) <= 4
}

// splitWords returns the words of a name in lower case: "dbPassword" and "DB_PASSWORD" give the same.
func splitWords(name string) []string {
	var words []string
	for i := 0; i < len(name); {
		end := skip(name, i, len(name), isUpper)
		if end-i > 1 && isLower(at(name, end)) {
			end-- // The last capital of "APIKey" starts the next word.
		} else {
			end = skip(name, end, len(name), isLower)
		}
		if end > i {
			words = append(words, strings.ToLower(name[i:end]))
		}
		i = max(end, i+1)
	}
	return words
}

// isPlaceholder reports whether value stands where a secret would, as in a template or an example.
func isPlaceholder(value string) bool {
	lower := strings.ToLower(value)
	if all(lower, func(c byte) bool { return oneOf(c, "x*._-#? ") || c > 0x7f && strings.ContainsAny(lower, "•●…") }) {
		return true
	}
	if containsAny(lower, "xxxxx", "****", "placeholder", "redacted", "_here", "-here", "replace_me", "replace-me", "replaceme") {
		return true
	}
	if prefixLength(lower, "your_", "your-", "your ", "yourpass", "yourtoken", "yourkey", "yourapi", "yoursecret", "你的", "您的") > 0 {
		return true
	}
	if ends := value[:1] + value[len(value)-1:]; listed(ends, " <> {} [] %% ") && !looksRandom(value) {
		return true
	}
	if containsAny(value, "[^", `\d+`, `\w+`, `[\x`) { // A regular expression.
		return true
	}
	return prefixLength(value, "[]byte", "${", "$(", "{{", "#{", "%(", "%{", "<%", "{%", "((", "(?", "/^", `\u`, `\U`, "%s:", markerStart) > 0 || listed(value, " %s %v %q ")
}

// isReference reports whether value says where a secret is: a variable, a file or a vault's path.
func isReference(value string) bool {
	lower := strings.ToLower(value)
	if prefixLength(lower, "./", "../", "~/", "$env:", "env:", "file:", "vault:", "arn:", "ssm:", "secretsmanager:", "enc[", "enc(", `c:\`) > 0 || listed(lower, " !vault !secret !ref !sub !env ") {
		return true
	}
	if scheme, _, found := strings.Cut(value, "://"); found && all(scheme, isDotted) {
		return true
	}
	isName := func(c byte) bool { return isAlnum(c) || c == '_' }
	switch rest := value[1:]; value[0] {
	case '$':
		return all(rest, isName) && (!has(rest, isLower) || !has(rest, isDigit)) && (len(rest) < 3 || has(rest, isLetter))
	case '/':
		return strings.Contains(rest, "/") && !looksRandom(rest)
	}
	if all(value, isName) && !has(value, isLower) && strings.Contains(value, "_") && switches(value) < 2 {
		return true
	}
	extension := lower[strings.LastIndexByte(lower, '.')+1:]
	object := strings.Contains(value, "/") && listed(extension, " png jpg jpeg gif webp svg pdf csv zip gz tgz mp4 parquet log bin js ")
	return object || extension != lower && listed(extension, " env pem key json yaml yml toml txt md ini conf cfg crt pub kdbx gpg local ")
}

// isCode reports whether an unquoted value is an expression: a call, an index or a field.
func isCode(value string) bool {
	value = strings.TrimLeft(value, "&*@:$!(")
	name := value[:skip(value, 0, len(value), func(c byte) bool { return isAlnum(c) || oneOf(c, "_.:?") })]
	// A name that holds digits is still code if it is called or ends in a field made of words.
	field := name[strings.LastIndexByte(name, '.')+1:]
	if called := oneOf(at(value, len(name)), "({"); called && longestRun(name, isLower) >= 5 || field != name && (called || isIdentifier(field) && len(field) >= 8 && has(field, isUpper) && len(name) < 48) {
		return true
	}
	namesSecret := slices.ContainsFunc([]string{"Key", "Token", "Secret", "Password"}, func(word string) bool { return strings.HasSuffix(field, word) })
	if field != name && (namesSecret || prefixLength(name, "self.", "this.") > 0) {
		return true
	}
	if isApplied(name, value[len(name):]) || isGeneratedName(value) {
		return true
	}
	if readsAsWords(name) && (oneOf(at(value, len(name)), "([{<") || field != name) {
		return true
	}
	if name == "" || looksRandom(name) || switches(name) > 1 && has(name, isDigit) {
		return false
	}
	if rest := value[len(name):]; rest != "" {
		return oneOf(rest[0], "([<") && !looksRandom(value) || strings.HasPrefix(rest, "->")
	}
	return containsAny(name, ".", "::") && isLetter(name[0]) && !has(name, isDigit)
}

// isApplied reports whether rest is a function's arguments or an index. A bare value ends where a string begins.
func isApplied(name, rest string) bool {
	if name == "" || !isLower(name[0]) || !oneOf(at(rest, 0), "([") {
		return false
	}
	inside := skip(rest, 1, maxName, func(c byte) bool { return isLetter(c) || oneOf(c, "_.") })
	return inside == len(rest) || oneOf(rest[inside], ")]") || inside > 5 && rest[inside] == '('
}

// isGeneratedName reports whether value is a name such as bundlers make, with "$" between its words.
func isGeneratedName(value string) bool {
	return len(value) >= 18 && strings.Contains(value, "$") && all(value, func(c byte) bool { return isWord(c) || c == '$' }) && readsAsWords(value)
}

// isTerm reports whether value is a word of the trade that holds digits, such as "argon2id".
func isTerm(value string) bool {
	lower := strings.ToLower(value)
	if prefixLength(lower, "sha1", "sha2", "sha5", "sha-", "md5", "aes-", "aes1", "aes2", "argon2", "pbkdf2", "base64", "base32",
		"utf-8", "utf8", "oauth2", "1password", "ed25519", "rsa-", "rsa2", "rsa4", "hs256", "rs256", "es256", "scram-", "hmac-", "wpa2", "wpa3") > 0 {
		return len(lower) < 20
	}
	// A type of number, or a small constant.
	if bare := strings.TrimLeft(lower, "*&[]-"); listed(strings.TrimRight(bare, "123468"), " int uint float i u f ") && len(bare) < 8 ||
		strings.HasPrefix(bare, "0x") && len(bare) <= 10 && all(bare[2:], isHex) {
		return true
	}
	number := skip(lower, 0, len(lower), func(c byte) bool { return isDigit(c) || oneOf(c, "-+.:/") })
	if unit := lower[number:]; number > 0 && unit != "" {
		return listed(unit, " bit bits byte bytes char chars character characters digit digits day days hour hours min ms fa ")
	}
	// A date, a range or a version.
	return number == len(lower) && len(lower) <= 10 && !all(lower, isDigit)
}

// isOrdinaryWord reports whether word is likelier to describe a password than to be one.
func isOrdinaryWord(word string) bool {
	word = strings.ToLower(word)
	for _, ending := range [...]string{"ed", "ing", "ly", "able", "ible", "tion", "sion", "ive", "less", "ous", "ful", "ment", "ity", "ory", "-specific", "-only", "-side"} {
		if len(word) > len(ending)+2 && strings.HasSuffix(word, ending) {
			return true
		}
	}
	return listed(word, ordinaryWords)
}

const ordinaryWords = " true false null nil none undefined yes no on off empty blank unset string str text int bool boolean bytes" +
	" varchar char any object secretstr optional default same wrong incorrect correct right invalid valid weak strong long short" +
	" safe unsafe secure insecure secret private public unknown known lost stolen gone old new fine good bad okay easy hard simple" +
	" complex different identical random unique there here elsewhere somewhere below above inside what that this these those which" +
	" where when with without from into only also just still never always often again too not now set reset sent kept held read" +
	" written hidden given shown forgotten broken taken chosen used stale fresh current temporary permanent important enough" +
	" mine yours ours theirs case-sensitive plaintext plain cleartext bcrypt scrypt hash field input prompt policy manager login" +
	" password passwords passwd pass token keychain keyring vault bitwarden lastpass keepass env environment todo tbd n/a ask" +
	" see use check must should will the and for error failure mismatch value example omit auto needs dynamic static numeric" +
	" alphanumeric better worse longer shorter stronger weaker best done ready present absent back out down over expiry expires" +
	" work works username user email something anything nothing whatever because before after redact sensitive confidential" +
	" required enabled disabled hashed encrypted masked omitted removed missing dir option options flag flags abgelaufen falsch "

// isUnspeakable reports whether text is a long run of letters with too few vowels for any words.
func isUnspeakable(text string) bool {
	vowels := 0
	for i := range len(text) {
		if oneOf(text[i]|0x20, "aeiou") {
			vowels++
		}
	}
	return len(text) >= 16 && all(text, isLetter) && vowels*4 <= len(text) && !isIdentifier(text)
}

func isEmail(text string) bool {
	_, host, found := strings.Cut(text, "@")
	domain := host[strings.LastIndexByte(host, '.')+1:]
	return found && all(host, isDotted) && domain != host && len(domain) >= 2 && all(domain, isLower)
}
