package project

import (
	"path"
	"strings"
)

// NormaliseRemote turns every spelling of a Git URL into "host/path" in lower case, without
// credentials, port or query. It does not use net/url, which refuses the scp form and the
// unescaped passwords that Git accepts.
func NormaliseRemote(url string) string {
	url = strings.ReplaceAll(strings.ToLower(strings.TrimSpace(url)), `\`, "/")
	scheme, rest, hasScheme := strings.Cut(url, "://")
	if !hasScheme {
		rest = url
	}
	if local := scheme == "file" || strings.HasPrefix(rest, "/") || strings.Index(rest, ":/") == 1; !local {
		rest, _, _ = strings.Cut(rest[strings.LastIndex(rest, "@")+1:], "?")
		host, folder, _ := strings.Cut(rest, "/")
		host, afterColon, _ := strings.Cut(host, ":")
		if !hasScheme {
			folder = afterColon + "/" + folder
		}
		rest = host + "/" + strings.TrimLeft(folder, "/")
	} else if rest != "" {
		// "git clone ." records a path that ends in a dot.
		rest = path.Clean(rest)
	}
	return strings.TrimRight(strings.TrimSuffix(strings.TrimRight(rest, "/"), ".git"), "/")
}
