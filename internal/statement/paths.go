package statement

import (
	"io/fs"
	"slices"
	"strings"
)

const mostPaths = 16

var (
	pathLike = pattern(`[\w.@~$:/\\+-]+`)
	position = pattern(`(?::\d+(?:-\d+)?)*[.:]*$`)
	fileName = pattern(`(?:^|/)(?:[\w.@+-]*[\w+-]\.[A-Za-z][A-Za-z0-9]{0,9}|\.[a-z][\w.-]+|[A-Z]\w*file|LICENSE|README|CODEOWNERS)$`)
	notAFile = pattern(`(?i)^(?:[\w-]+\.)+(?:com|org|net|io|dev|ai|cn|co|edu|gov|app|internal|local)(?:/|$)|^(?:e\.g|i\.e|a\.m|p\.m|node\.js|v?\d+\.x)$`)
)

// CitedPaths returns the relative file paths that a note seems to cite, with forward slashes,
// and at most 16. None leads out of the project. Whether a file exists is for the caller to see.
func CitedPaths(text string) []string {
	var paths []string
	for _, candidate := range pathLike().FindAllString(text, -1) {
		if !strings.ContainsAny(candidate, `./\`) && !strings.HasSuffix(candidate, "file") || len(candidate) > 255 {
			continue
		}
		path := position().ReplaceAllString(strings.ReplaceAll(candidate, `\`, "/"), "")
		path = strings.TrimPrefix(strings.TrimPrefix(path, "@"), "./")
		isAddress := strings.Contains(path, "@") && !strings.Contains(path, "/")
		if !fs.ValidPath(path) || strings.ContainsAny(path, ":~$") || isAddress || strings.HasPrefix(path, "-") {
			continue
		}
		if fileName().MatchString(path) && !notAFile().MatchString(path) && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
		if len(paths) == mostPaths {
			break
		}
	}
	return paths
}
