package search

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"bowhead/internal/memory"
)

const (
	day      = 24 * time.Hour
	halfLife = 30 * day
)

// now is a Wednesday.
func now() time.Time { return time.Date(2026, time.April, 15, 12, 0, 0, 0, time.UTC) }

// store is one scope, whose memories are numbered from 0 in the order that they are added.
type store struct {
	Source
	texts []string
}

func newStore(notes ...string) *store {
	s := &store{Source: Source{NewIndex(), NewVectors()}}
	for _, note := range notes {
		s.add(memory.Memory{Content: note})
	}
	return s
}

func docOf(m memory.Memory) Doc {
	if m.Level == "" {
		m.Level = memory.LevelFact
	}
	if m.StatedAt.IsZero() {
		m.StatedAt = now()
	}
	if m.UsedAt.IsZero() {
		m.UsedAt = m.StatedAt
	}
	return Doc{
		Num: m.Num, Level: m.Level, Status: memory.StatusActive, Pinned: m.Pinned, Importance: m.Importance,
		Session: m.Session, Speaker: m.Speaker, Position: m.Position, StatedAt: m.StatedAt, UsedAt: m.UsedAt,
		Terms: Analyse(&m),
	}
}

func (s *store) add(m memory.Memory) {
	m.Num, m.Position = int64(len(s.texts)), int64(len(s.texts))
	s.texts = append(s.texts, m.Content)
	s.Index.Put(docOf(m))
}

func (s *store) say(session, speaker, text string) {
	s.add(memory.Memory{Content: text, Level: memory.LevelTurn, Speaker: speaker, Source: memory.Source{Session: session}})
}

func (s *store) search(q Query) []Hit {
	if q.Now.IsZero() {
		q.Now = now()
	}
	q.HalfLife = halfLife
	return Search([]Source{s.Source}, q)
}

func numsOf(hits []Hit) []int64 {
	var nums []int64
	for _, hit := range hits {
		nums = append(nums, hit.Num)
	}
	return nums
}

func (s *store) expect(t *testing.T, query string, want ...int64) {
	t.Helper()
	if got := numsOf(s.search(Query{Text: query})); !slices.Equal(got, want) {
		t.Errorf("%q finds %v, want %v", query, got, want)
	}
}

func (s *store) expectFirst(t *testing.T, query string, want int64) {
	t.Helper()
	if got := numsOf(s.search(Query{Text: query})); len(got) == 0 || got[0] != want {
		t.Errorf("%q finds %v, want %v first", query, got, want)
	}
}

func TestFindsWordsHoweverTheyAreWritten(t *testing.T) {
	cases := []struct{ note, queries string }{
		{"Set pool_idle_limit to 9.", "poolIdleLimit|POOL_IDLE_LIMIT|pool-idle-limit|poolidlelimit|pool idle limit"},
		{"Call parseHTTPHeader first.", "parse_http_header|http header"},
		{`See src\net\dial_unix.go for it.`, "src/net/dial_unix.go|dial_unix.go|dialUnix"},
		{"TKT-7731 is closed.", "tkt-7731|TKT7731|#7731|what's TKT-7731?"},
		{"TKT-7732 is closed.", "TKT-7732"},
		{"Reverted in 83fa0c19be77d2.", "83fa0c1|83FA0C19BE77D2"},
		{"Pinned at 1.23.4 since then.", "1.23.4|v1.23.4"},
		{"Pinned at 12.3.4 since then.", "12.3.4"},
		{"The bindings are in C++.", "c++"},
		{"The editor is in C#.", "C#"},
		{"Zoë's café is on Hauptstraße.", "zoe|CAFE|cafe\u0301|hauptstrasse|Zoë’s"},
		{"The children bought ﬁgs.", "child|buying|figs|ＦＩＧＳ"},
		{"GitHub hosts the mirror.", "github|Git\u200bHub"},
		{"A roadmap exists.", "road map"},
		{"The floor was wiped.", "floor"},
		{"The white board was wiped, with a lot of care.", "whiteboard wiped"},
		{"Сервер стоит в Москве.", "СЕРВЕР"},
		{"缓存用Memcached，过期时间十分钟。", "缓存|memcached|缓存多久过期？"},
		{"这把伞放在门口。", "伞|伞在哪里"},
		{"サーバーの再起動は毎晩です。", "ｻｰﾊﾞｰ|再起動はいつですか"},
		{"배포는 금요일에 한다.", "배포|배포를 언제 하나요?|금요일"},
		{"เซิร์ฟเวอร์อยู่ที่กรุงเทพ", "กรุงเทพ"},
	}
	s := newStore()
	for _, c := range cases {
		s.add(memory.Memory{Content: c.note})
	}
	for num, c := range cases {
		for query := range strings.SplitSeq(c.queries, "|") {
			s.expectFirst(t, query, int64(num))
		}
	}
}

func TestFindsNothingWithoutARealWordInCommon(t *testing.T) {
	s := newStore("What is in the box is a cable.", "备份保存十天。", "회의는 오전에 한다.", "これはテストです。")
	for _, query := range []string{
		"", " ", "*", `"`, "x AND", "what is the", "giraffe", "天空是什么颜色", "的", "날씨는", "それは猫です", "\xff\xfe", "giraffes today",
	} {
		s.expect(t, query)
	}
}

func TestAHiddenMatchBringsNoWeakOnes(t *testing.T) {
	s := newStore("天空很蓝。", "备份保存十天。")
	if hits := s.search(Query{Text: "天空", Keep: func(m Meta) bool { return m.Num != 0 }}); len(hits) != 0 {
		t.Errorf("found %v", numsOf(hits))
	}
}

func TestTagsWeighMoreThanContent(t *testing.T) {
	s := newStore()
	s.add(memory.Memory{Content: "Rotate the keys.", Tags: []string{"security"}})
	s.add(memory.Memory{Content: "Security audits happen."})
	s.expect(t, "security", 0, 1)
}

func TestEveryFieldIsSearched(t *testing.T) {
	s := newStore()
	s.add(memory.Memory{Title: "alpha", Goal: "beta", Key: "gamma", Keywords: []string{"delta"}, Labels: []string{"epsilon"}})
	for _, query := range []string{"alpha", "beta", "gamma", "delta", "epsilon"} {
		s.expect(t, query, 0)
	}
}

func TestAnAnswerIsFoundByItsQuestion(t *testing.T) {
	s := newStore()
	s.say("a", "assistant", "Which broker should carry the events?")
	s.say("b", "user", "Something else entirely.")
	s.say("a", "user", "NATS, please.")
	s.expect(t, "event broker", 2, 0)
}

func TestANoteComesBeforeTheTurnThatSaysTheSame(t *testing.T) {
	s := newStore("We keep our invoices in the blue cabinet.")
	s.say("a", "user", "We keep our invoices in the blue cabinet.")
	s.say("a", "assistant", "Noted: invoices are in the blue cabinet.")
	s.expectFirst(t, "Where are the invoices?", 0)
}

func TestNamingASpeakerFavoursTheirTurns(t *testing.T) {
	s := newStore("Noor leads the platform team.")
	s.say("a", "Noor Haddad", "I adopted a parrot.")
	s.say("b", "Ben", "I adopted a parrot.")
	if got := numsOf(s.search(Query{Text: "Did Noor adopt a parrot?"})); !slices.Contains(got, 0) || got[0] != 1 {
		t.Errorf("found %v", got)
	}
}

func TestPeriodsAreReckonedInTheUsersZone(t *testing.T) {
	s := newStore()
	sundayNight := time.Date(2026, time.April, 12, 22, 0, 0, 0, time.UTC)
	s.add(memory.Memory{Content: "Tuned the cache.", StatedAt: sundayNight.Add(-20 * day)})
	s.add(memory.Memory{Content: "Tuned the cache.", StatedAt: sundayNight.Add(-3 * day)})
	s.add(memory.Memory{Content: "Renamed the queue.", StatedAt: sundayNight})
	s.add(memory.Memory{Content: "Tuned the cache.", StatedAt: now()})
	s.expect(t, "what did we do last week?", 2, 1)
	s.expect(t, "上周做了什么", 2, 1)
	s.expectFirst(t, "cache in March", 0)

	inTokyo := s.search(Query{Text: "上周", Now: now().In(time.FixedZone("Tokyo", 9*60*60))})
	if !slices.Equal(numsOf(inTokyo), []int64{1}) || inTokyo[0].Score.Relevance <= InjectAbove {
		t.Errorf("in Tokyo, found %+v", inTokyo)
	}
}

func TestAMemoryBelongsToTheDayThatItTellsOf(t *testing.T) {
	s := newStore()
	s.add(memory.Memory{Content: "The disk filled up ten days ago.", StatedAt: now()})
	s.expect(t, "What happened on 5 April?", 0)
	s.expect(t, "What happened on 6 April?")
}

func TestFadingCostsAtMostFifteenPercent(t *testing.T) {
	s, longAgo := newStore(), now().Add(-3000*day)
	for _, m := range []memory.Memory{{}, {UsedAt: longAgo}, {UsedAt: longAgo, Pinned: true}, {UsedAt: longAgo, Level: memory.LevelRules}} {
		m.Content = "Lint before pushing."
		s.add(m)
	}
	hits := s.search(Query{Text: "lint"})
	if !slices.Equal(numsOf(hits), []int64{3, 2, 0, 1}) || math.Abs(hits[3].Score.Total/hits[0].Score.Total-0.85) > 1e-6 {
		t.Errorf("found %+v", hits)
	}
}

func TestAScoreExplainsItself(t *testing.T) {
	s := newStore()
	s.say("a", "user", "Raise idle_limit on the proxies, 顺便清理缓存。")
	s.say("a", "assistant", "The proxy is done.")
	score := s.search(Query{Text: "Which proxy had idleLimit raised today? 缓存呢"})[0].Score
	if want := (score.Words + score.Context + score.Meaning + score.Date) * score.Prior * score.Freshness; math.Abs(score.Total-want) > 1e-9 ||
		score.Words <= 0 || score.Context <= 0 || score.Date <= 0 {
		t.Errorf("the parts do not add up: %+v", score)
	}
	if want := []string{"proxy", "idleLimit", "raised", "缓存"}; !slices.Equal(score.Matched, want) {
		t.Errorf("matched %q, want %q", score.Matched, want)
	}
}

func TestAFilterReachesPastAnyNumberOfBetterMatches(t *testing.T) {
	s := newStore("Among many other long and winding remarks, this one mentions the linker.")
	for i := range 3000 {
		s.say(fmt.Sprint(i/10), "user", "linker linker")
	}
	notes := s.search(Query{Text: "linker", Limit: 3, Keep: func(m Meta) bool { return m.Level != memory.LevelTurn }})
	session := s.search(Query{Text: "linker", Limit: 50, Keep: func(m Meta) bool { return m.InSession(KeyOfSession("7")) }})
	if all := s.search(Query{Text: "linker"}); len(notes) != 1 || len(session) != 10 || len(all) != 3001 {
		t.Errorf("found %d notes, %d of a session and %d in all", len(notes), len(session), len(all))
	}
}

func TestACommonWordStillFindsWhenTheRareOneIsFilteredOut(t *testing.T) {
	s := newStore("linker quokka")
	for i := range 3000 {
		s.say(fmt.Sprint(i/10), "user", "linker")
	}
	s.expectFirst(t, "linker quokka", 0)
	if hits := s.search(Query{Text: "linker quokka", Limit: 3, Keep: func(m Meta) bool { return m.Num != 0 }}); len(hits) != 3 {
		t.Errorf("found %v", numsOf(hits))
	}
}

func TestAnyNumberOfScopesIsSearched(t *testing.T) {
	var sources []Source
	for num := range int64(300) {
		sources = append(sources, Source{Index: NewIndex()})
		sources[num].Index.Put(docOf(memory.Memory{Num: num, Content: fmt.Sprint("crate ", 1000+num)}))
	}
	if hits := Search(sources, Query{Text: "crate 1299", Limit: 1}); hits[0].Num != 299 {
		t.Errorf("found %v", numsOf(hits))
	}
}

func TestScopesAreRankedAsOne(t *testing.T) {
	together, apart := NewIndex(), []Source{{Index: NewIndex()}, {Index: NewIndex()}, {}}
	for num, note := range labelledNotes(t) {
		doc := docOf(memory.Memory{Num: int64(num), Content: note.text})
		together.Put(doc)
		apart[min(num%9, 1)].Index.Put(doc)
	}
	q := Query{Text: "Where do the tests and builds run?", Now: now(), Limit: 10}
	if got, want := fmt.Sprint(Search(apart, q)), fmt.Sprint(Search([]Source{{Index: together}}, q)); got != want || got == "[]" {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAQuestionIsFoundAtEitherEndOfALongPaste(t *testing.T) {
	s := newStore(append([]string{"The mirror is hosted in Oslo."}, fillerNotes(t, 300)...)...)
	const question = "Where is the mirror hosted?\n"
	for _, prompt := range []string{question + pastedLog(250), pastedLog(250) + question, pastedLog(5000) + question} {
		hits := s.search(Query{Text: prompt, Limit: 3})
		if at := slices.Index(numsOf(hits), 0); at < 0 || hits[at].Score.Relevance <= InjectAbove {
			t.Errorf("in %d bytes, found %+v", len(prompt), hits)
		}
	}
}

func FuzzSearch(f *testing.F) {
	for _, seed := range []string{"a_b/c.d's HTTPServer2 c++", "上周の배포는ｶﾞ", "don't é\u0301 -- x..y", "last week?", "\xff'a"} {
		f.Add(seed, seed)
	}
	f.Fuzz(func(t *testing.T, text, query string) {
		s := newStore(text, query)
		s.say("a", text, query)
		s.say("a", query, text)
		for _, hit := range s.search(Query{Text: query}) {
			if score := hit.Score; !(score.Total > 0 && score.Total < 100 && score.Relevance >= 0 && score.Relevance <= 1) {
				t.Fatalf("%+v", hit)
			}
		}
		s.Index.Put(Doc{Num: 9, Terms: []byte(text)})
		Similar([]Source{s.Source}, []byte(query), nil, 3, nil)
		if _, err := ReadIndex(snapshot(t, s.Index)); err != nil {
			t.Fatal(err)
		}
	})
}
