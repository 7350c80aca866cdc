package importer

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

const (
	// maxNesting bounds the lists and quotes that open on one line. The parser's time grows with its square.
	maxNesting = 100
	// maxSnippet is the most bytes that a pair of tags keeps whole. Around more, they mark a section.
	maxSnippet = 8 << 10
)

// block is a block at the top of a Markdown document, or an item of a list there.
type block struct {
	ast.Node
	// line counts from 0.
	line int
	// lines run up to the next block.
	lines []string
}

// blocks parses lines as CommonMark. Notes keep their text as written, so inline markup is not parsed.
func blocks(lines []string) []block {
	var source []byte
	starts := make([]int, len(lines))
	for i, line := range lines {
		starts[i] = len(source)
		source = append(append(source, mended(line)...), '\n')
	}
	document := parser.New(parser.WithDefaultParsers(false), parser.WithBlockParsers(
		util.Prioritized(parser.NewSetextHeadingParser(), 1), util.Prioritized(parser.NewThematicBreakParser(), 2),
		util.Prioritized(parser.NewListParser(), 3), util.Prioritized(parser.NewListItemParser(), 4),
		util.Prioritized(parser.NewCodeBlockParser(), 5), util.Prioritized(parser.NewATXHeadingParser(), 6),
		util.Prioritized(parser.NewFencedCodeBlockParser(), 7), util.Prioritized(parser.NewBlockquoteParser(), 8),
		util.Prioritized[parser.BlockParser](&snippetParser{ends: snippetEnds(source)}, 9), util.Prioritized(parser.NewParagraphParser(), 10),
	)).Parse(source)

	var all []block
	add := func(n ast.Node) {
		at := n.Pos()
		if paragraph, ok := n.(*ast.Paragraph); ok { // goldmark gives one of a single line no position.
			at = paragraph.Source()[0].Start
		}
		line, atStart := slices.BinarySearch(starts, at)
		if !atStart {
			line--
		}
		all = append(all, block{Node: n, line: line})
	}
	for n := range document.Children() {
		if n.Kind() != ast.KindList {
			add(n)
			continue
		}
		for item := range n.Children() {
			add(item)
		}
	}
	end := len(lines)
	for i := range slices.Backward(all) {
		all[i].lines, end = lines[all[i].line:end], all[i].line
	}
	return all
}

// looseMark is the mark of an item or a heading as word processors, web pages and hasty hands write it.
var looseMark = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^( *)(?:•[ \x{a0}]|([-*+]|\d+[.)]|#+)[\x{a0}\x{3000}]|(#{2,6})(\pL))`)
})

// mended returns a line with its mark as CommonMark wants it.
func mended(line string) string {
	match := looseMark().FindStringSubmatch(line)
	if match == nil {
		return line
	}
	return match[1] + cmp.Or(match[2], match[3], "-") + " " + match[4] + line[len(match[0]):]
}

// nesting counts the marks of lists and quotes that start a line.
func nesting(line string) (depth int) {
	for {
		line = strings.TrimLeft(line, " \t")
		mark := strings.TrimLeft(line, "0123456789")
		switch {
		case strings.HasPrefix(line, ">"):
			line = line[1:]
		case len(mark) > 1 && strings.Contains("-*+.)", mark[:1]) && (mark[1] == ' ' || mark[1] == '\t'):
			line = mark[1:]
		case line == "": // A ruler such as "- - - -".
			return min(depth, 1)
		default:
			return depth
		}
		depth++
	}
}

// tagPattern is a comment's start or end, a closing tag, or an opening tag at the start of a line.
var tagPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^ {0,3}(<!--)|(-->)|</([A-Za-z][\w:-]*)>|^ {0,3}<([A-Za-z][\w:-]*)(?:[ \t][^<>\n]*)?>`)
})

// snippetEnds maps the start of each line that opens a comment or a tag to the end of what closes it.
func snippetEnds(source []byte) map[int]int {
	const comment = "!"
	ends, open := map[int]int{}, map[string][]int{}
	for _, at := range tagPattern().FindAllSubmatchIndex(source, -1) {
		name, closes := comment, at[4] >= 0 || at[6] >= 0
		if from := max(at[6], at[8]); from >= 0 {
			name = string(source[from:max(at[7], at[9])])
		}
		switch starts := open[name]; {
		case !closes && (name != comment || len(starts) == 0):
			open[name] = append(starts, at[0])
		case closes && len(starts) > 0:
			ends[starts[len(starts)-1]], open[name] = at[1], starts[:len(starts)-1]
		}
	}
	return ends
}

// snippetParser reads comments, and the likes of <example>…</example>, as one block each. It
// replaces CommonMark's HTML blocks, which end at a blank line and know no tag such as <bad_example>.
type snippetParser struct {
	ends map[int]int
	// end is where the open block ends.
	end int
}

func (*snippetParser) Trigger() []byte             { return []byte{'<'} }
func (*snippetParser) CanInterruptParagraph() bool { return true }
func (*snippetParser) CanAcceptIndentedLine() bool { return false }

func (*snippetParser) Close(ast.Node, text.Reader, parser.Context) {}

func (p *snippetParser) Open(parent ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	line, at := reader.PeekLine()
	end, paired := p.ends[at.Start]
	line = bytes.TrimSpace(line)
	isComment := bytes.HasPrefix(line, []byte("<!--"))
	switch {
	case parent.Kind() != ast.KindDocument:
		return nil, parser.NoChildren
	case paired && isComment && reader.Source()[end] == '\n':
	case paired && !isComment && end > at.Stop && end-at.Start <= maxSnippet:
	case loneTag().Match(line):
		end = at.Stop
	default:
		return nil, parser.NoChildren
	}
	p.end = end
	reader.AdvanceToEOL()
	return ast.NewHTMLBlock(ast.HTMLBlockKind7), parser.NoChildren
}

func (p *snippetParser) Continue(_ ast.Node, reader text.Reader, _ parser.Context) parser.State {
	if _, at := reader.PeekLine(); at.Start >= p.end {
		return parser.Close
	}
	reader.AdvanceToEOL()
	return parser.Continue | parser.NoChildren
}

// loneTag is a tag without attributes that has a line to itself.
var loneTag = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^<(/?)([A-Za-z][\w-]*)>$`) })
