package redact

import (
	"slices"
	"strings"
	"sync"
)

// provider describes the tokens that start with some prefixes.
type provider struct {
	kind string
	// prefixes are parted by spaces.
	prefixes string
	// minBody is the least length after the prefix. It is below the real one, for tokens cut short.
	minBody int
	// extra holds the characters that a body has besides letters, digits, "_" and "-".
	extra string
}

func providers() []provider {
	return []provider{
		{"bowhead-token", "bwh_", 20, ""},
		{"github-token", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", 16, ""},
		{"gitlab-token", "glpat- gldt- glrt- glptt- glcbt- gloas- glsoat- glft- glagent- GR1348941", 16, "."},
		{"anthropic-key", "sk-ant-", 20, ""},
		{"openai-key", "sk-proj- sk-svcacct- sk-admin-", 16, ""},
		{"stripe-key", "sk_live_ sk_test_ rk_live_ rk_test_ whsec_", 12, ""},
		{"slack-token", "xoxb- xoxp- xoxa- xoxr- xoxs- xoxc- xoxd- xoxe- xoxe. xapp-", 16, "."},
		{"aws-key", "AKIA ASIA ABIA ACCA", 16, ""},
		{"aws-key", "ABSK IQoJb3JpZ2lu FwoGZXIvYXdz", 40, "+/="},
		{"google-key", "AIza GOCSPX-", 24, ""},
		{"google-key", "ya29. 1//0", 30, "."},
		{"alibaba-key", "LTAI", 12, ""},
		{"tencent-key", "AKID", 28, ""},
		{"volcengine-key", "AKLT", 28, ""},
		{"npm-token", "npm_", 30, ""},
		{"pypi-token", "pypi-AgE", 30, ""},
		{"huggingface-token", "hf_ api_org_", 28, ""},
		{"docker-token", "dckr_pat_ dckr_oat_", 20, ""},
		{"sendgrid-key", "SG.", 40, "."},
		{"vault-token", "hvs. hvb. hvr.", 20, ""},
		{"digitalocean-token", "dop_v1_ doo_v1_ dor_v1_", 32, ""},
		{"shopify-token", "shpat_ shpca_ shppa_ shpss_", 24, ""},
		{kindPrivateKey, "AGE-SECRET-KEY-1", 40, ""},
		// A PEM key's first line, and an OpenSSH key's magic bytes, once more in base64.
		{kindPrivateKey, "LS0tLS1CRUdJTiBSU0EgUFJJVkFURS LS0tLS1CRUdJTiBQUklWQVRFIEtFWS LS0tLS1CRUdJTiBFQyBQUklWQVRF", 20, "+/="},
		{kindPrivateKey, "LS0tLS1CRUdJTiBPUEVOU1NIIFBSSVZBVEU b3BlbnNzaC1rZXktdjE", 20, "+/="},
		{kindKey, "sk- sk_ gsk_ xai- pplx- r8_ nvapi- tvly- csk- pcsk_ lsv2_ jina_ fw_", 20, ""},
		{kindKey, "lin_api_ ntn_ PMAK- NRAK- xkeysib- sq0atp- sq0csp- sbp_ sb_secret_ rubygems_ phx_ figd_", 20, ""},
		{kindKey, "key- re_ secret_ dapi", 30, ""},
		{kindToken, "glsa_ glc_ sntrys_ sntryu_ ATATT ATBB pscale_tkn_ pscale_pw_ tskey- nfp_ pul- bkua_ CCIPAT_", 20, "="},
		{kindToken, "dp.pt. dp.st. dp.sa. ops_eyJ fo1_ fm2_ HRKU- cfut_ vcp_ rnd_ sqp_ squ_ AKCp pat-na1- pat-eu1-", 20, ".+/="},
	}
}

type prefixed struct {
	prefix string
	provider
}

// providersByInitial lists prefixes under their first byte, in the order of the table.
var providersByInitial = sync.OnceValue(func() *[256][]prefixed {
	var index [256][]prefixed
	for _, p := range providers() {
		for prefix := range strings.FieldsSeq(p.prefixes) {
			index[prefix[0]] = append(index[prefix[0]], prefixed{prefix, p})
		}
	}
	return &index
})

const (
	minToken = 16
	// tokenSample is how much of a candidate is judged, so that a long run is not read once a prefix.
	tokenSample = 80
)

// providerTokens finds tokens that their own shape gives away.
func (s *scan) providerTokens() {
	isTokenByte := func(c byte) bool { return isDotted(c) || oneOf(c, "+/=:~") }
	for i := 0; i < len(s.lower); {
		runEnd := skip(s.lower, i, len(s.lower), isTokenByte)
		for ; i+minToken <= runEnd; i++ {
			if !isAlnum(s.text[i]) || !startsWord(s.text, i) {
				continue
			}
			if end, kind := tokenAt(s.text[i:runEnd]); end > 0 && !isSnakeCase(s.text[i:i+end]) {
				s.add(i, i+end, kind)
				s.pairedSecret(i+end, kind)
				i += end
			}
		}
		i = runEnd + 1
	}
}

// isSnakeCase reports whether what looks like a token is a name of several words, such as sk_X509_NAME_free.
func isSnakeCase(text string) bool {
	parts := strings.Split(text, "_")
	return len(parts) > 3 && !slices.ContainsFunc(parts, func(part string) bool {
		return switches(part) > 3 || len(part) >= 16 && (has(part, isDigit) || has(part, isLower) && has(part, isUpper))
	})
}

// tokenAt returns the length and kind of the token that starts run, or 0.
func tokenAt(run string) (length int, kind string) {
	for _, p := range providersByInitial()[run[0]] {
		if !strings.HasPrefix(run, p.prefix) {
			continue
		}
		inBody := func(c byte) bool { return isWord(c) || oneOf(c, p.extra) }
		body := run[len(p.prefix):skip(run, len(p.prefix), tokenSample, inBody)]
		if len(body) >= p.minBody && p.accepts(body) {
			return len(strings.TrimRight(run[:skip(run, len(p.prefix), len(run), inBody)], ".")), p.kind
		}
	}
	if strings.HasPrefix(run, "eyJ") {
		return jwtLength(run), kindJWT
	}
	return unprefixedToken(run)
}

func (p prefixed) accepts(body string) bool {
	if isPlaceholder(body) {
		return false
	}
	if p.kind == "aws-key" && p.extra == "" {
		return len(body) == p.minBody && all(body, isAlnum) && !has(body, isLower)
	}
	mixedCase := has(body, isUpper) && has(body, isLower)
	return (mixedCase || longestRun(body, isAlnum) >= 16) && !isIdentifier(body) || looksRandom(body)
}

// jwtLength accepts a token whose signature was cut off, since its claims may be private too.
func jwtLength(run string) int {
	const maxHeader = 512
	header := skip(run, 0, maxHeader, isWord)
	if header < 10 || at(run, header) != '.' || skip(run, header+1, 10, isDotted) < header+11 {
		return 0
	}
	return len(strings.TrimRight(run[:skip(run, header, len(run), isDotted)], "."))
}

// unprefixedToken recognises tokens by the lengths of their parts.
func unprefixedToken(run string) (length int, kind string) {
	head := run[:skip(run, 0, tokenSample, isAlnum)]
	end := skip(run, len(head)+1, tokenSample, isWord)
	tail := window(run, len(head)+1, end-len(head)-1)
	switch separator := at(run, len(head)); {
	case separator == ':' && len(head) >= 8 && all(strings.TrimPrefix(head, "bot"), isDigit) && len(tail) >= 32 && strings.HasPrefix(tail, "AA"):
		return end, "telegram-token"
	case separator == '.' && len(head) == 32 && all(head, isHex) && len(tail) == 16 && has(tail, isUpper):
		return end, "zhipu-key"
	case separator == '.' && len(head) >= 24 && len(head) <= 28 && oneOf(head[0], "MNO") && len(tail) == 6 && at(run, end) == '.':
		if last := skip(run, end+1, tokenSample, isWord); last-end > 27 && looksRandom(run[:last]) {
			return last, "discord-token"
		}
	case separator == '-' && len(head) == 32 && all(head, isHex) && len(tail) <= 4 && strings.HasPrefix(tail, "us"):
		return end, "mailchimp-key"
	case len(head) == 34 && strings.HasPrefix(head, "SK") && all(head[2:], isHex):
		return len(head), "twilio-key"
	}
	return 0, ""
}

// pairedSecret finds the secret half of a cloud's access key, which has no shape of its own but
// is pasted soon after the id that ends at i.
func (s *scan) pairedSecret(i int, kind string) {
	if kind != "aws-key" && kind != "alibaba-key" && kind != "tencent-key" {
		return
	}
	for limit := min(i+80, len(s.lower)); i < limit; i++ {
		end := skip(s.lower, i, 64, func(c byte) bool { return isBase64(c) && c != '=' })
		if half := s.text[i:end]; len(half) >= 30 && len(half) <= 40 && has(half, isUpper) && looksRandom(half) {
			s.add(i, end, kind)
			return
		}
		i = end
	}
}
