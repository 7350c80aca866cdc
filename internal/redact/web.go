package redact

import "strings"

// urls finds the credentials in URLs and connection strings, and webhooks, whose path is the secret.
func (s *scan) urls() {
	for _, slashes := range [...]string{"://", `:\/\/`} {
		for i := range occurrences(s.lower, slashes) {
			s.userInfo(i + len(slashes))
		}
	}
	for _, driver := range [...]string{"@tcp(", "@unix("} {
		for i := range occurrences(s.lower, driver) {
			s.userInfo(skipBack(s.lower, i, maxValue, inURL))
		}
	}
	for i := range occurrences(s.lower, "oracle:thin:") {
		s.userAndPassword(i+len("oracle:thin:"), "@")
	}
	for _, hook := range [...]string{
		"hooks.slack.com/services/", "hooks.slack.com/workflows/", "hooks.slack.com/triggers/", "/api/webhooks/",
		"/open-apis/bot/v2/hook/", ".webhook.office.com/webhookb2/", "hooks.zapier.com/hooks/catch/",
	} {
		for i := range occurrences(s.lower, hook) {
			if v := s.valueAt(i+len(hook), "?"); v.generated(12) {
				s.remove(v, kindWebhook)
			}
		}
	}
}

func inURL(c byte) bool { return c > ' ' && !oneOf(c, "\"'`") }

// userInfo handles the "user:password@" at start. People leave "@", "/" and "#" unescaped in
// passwords, so the password runs to the last "@" before the host's path.
func (s *scan) userInfo(start int) {
	url := s.text[start:skip(s.lower, start, maxValue, inURL)]
	end := strings.IndexByte(url, '@')
	if end < 0 {
		return
	}
	host := url[end:skip(url, end, len(url), func(c byte) bool { return !oneOf(c, "/?,") })]
	if strings.Contains(host, "#") { // No host's name has one, so the password goes on.
		host = url[end:]
	}
	end += strings.LastIndexByte(host, '@')
	user, password, found := strings.Cut(url[:end], ":")
	if strings.ContainsAny(user, "/?[") {
		return
	}
	if (value{text: user}).generated(20) && !strings.Contains(user, "@") {
		s.add(start, start+len(user), kindToken)
	}
	port := skip(password, 0, 5, isDigit)
	if !found || port > 0 && oneOf(at(password, port), "/?,") || listed(strings.ToLower(password), " password pass passwd pwd pw token x-oauth-basic 密码 ") {
		return
	}
	if (value{text: password, quoted: true}).literal() {
		s.add(start+len(user)+1, start+end, kindPassword)
	}
}

// headers finds the values of Authorization and Cookie headers, and bearer tokens anywhere.
func (s *scan) headers() {
	for i := range occurrences(s.lower, "authorization") {
		start, sign := s.signAfter(name{start: i, end: i + len("authorization")})
		if sign == "" {
			continue
		}
		start = skip(s.text, start, 4, func(c byte) bool { return oneOf(c, "\"'`\\[") })
		scheme := prefixLength(s.lower[start:], "bearer ", "basic ", "token ", "bot ", "apikey ", "api-key ", "key ", "negotiate ", "ntlm ", "oauth ", "ssws ")
		v := s.valueAt(skip(s.text, start+scheme, 4, isBlank), "")
		if strings.HasSuffix(v.text, "=") && at(s.text, v.end) == '"' && isAlnum(at(s.text, v.end+1)) { // A parameter's name.
			continue
		}
		if v.generated(12) || scheme > 0 && v.literal() && len(v.text) >= 6 && (v.unwordly() || s.endsLine(v.end) && !isOrdinaryWord(v.text) && len(v.text) > 11) {
			s.remove(v, kindAuthorization)
		}
	}
	for _, scheme := range [...]string{"bearer ", "ssws "} {
		for i := range occurrences(s.lower, scheme) {
			if v := s.valueAt(i+len(scheme), ""); v.generated(12) {
				s.remove(v, kindAuthorization)
			}
		}
	}
	done := 0
	for i := range occurrences(s.lower, "cookie") {
		if i >= done {
			done = s.cookies(i + len("cookie"))
		}
	}
	for _, cookie := range [...]string{"sessionid=", "sessid=", "connect.sid=", "_session=", "sessdata="} {
		for i := range occurrences(s.lower, cookie) {
			if v := s.valueAt(i+len(cookie), ";&"); v.generated(16) && !isHashOrUUID(v.text) {
				s.remove(v, kindCookie)
			}
		}
	}
}

// cookies handles the pairs that follow the word "cookie" at i, and returns their end.
// Preferences such as theme=dark stay.
func (s *scan) cookies(i int) int {
	i = skip(s.text, i, 8, func(c byte) bool { return oneOf(c, `:= "'\`) })
	i = skip(s.text, i+prefixLength(s.text[i:], "is ", "是", "："), 2, func(c byte) bool { return oneOf(c, " \"'`") })
	for {
		nameEnd := skip(s.lower, i, maxName, isDotted)
		if nameEnd == i || at(s.text, nameEnd) != '=' {
			if v := s.valueAt(i, ";"); v.generated(20) {
				s.remove(v, kindCookie)
			}
			return i
		}
		v := s.valueAt(nameEnd+1, ";")
		if v.generated(12) || v.literal() && v.unwordly() && containsAny(s.lower[i:nameEnd], "sess", "sid", "auth", "token") {
			s.remove(v, kindCookie)
		}
		end := skip(s.lower, v.end, maxValue, func(c byte) bool { return c == masked || c == '"' })
		if at(s.text, end) != ';' {
			return end
		}
		i = skip(s.text, end+1, 2, isBlank)
	}
}
