package period

import (
	"strings"
	"testing"
	"time"
	_ "time/tzdata"
)

// wednesday is late enough in Shanghai's morning to be still Tuesday in UTC.
func wednesday() time.Time {
	return time.Date(2026, time.April, 15, 7, 30, 0, 0, time.FixedZone("Shanghai", 8*60*60))
}

// describe gives each period's first and last day.
func describe(periods []Period) string {
	var described []string
	for _, p := range periods {
		first, last := p.From.Format(time.DateOnly), p.To.Add(-time.Second).Format(time.DateOnly)
		switch {
		case p.From.IsZero():
			described = append(described, ".."+last)
		case first == last:
			described = append(described, first)
		default:
			described = append(described, first+".."+last)
		}
	}
	return strings.Join(described, " ")
}

func TestFindsPeriodsAsPeopleWriteThem(t *testing.T) {
	for want, texts := range map[string][]string{
		"2026-04-15": {"today", "This morning", "今天", "今日", "오늘", "this Wednesday", "本周三"},
		"2026-04-14": {"what broke yesterday?", "last night", "a day ago", "昨天做了什么", "昨日", "어제"},
		"2026-04-13": {"the day before yesterday", "two days ago", "前天", "两天前", "last Monday", "what did I do on Monday"},
		"2026-04-12": {"3 days ago", "三天前", "大前天", "上周日", "3日前", "3일 전"},
		"2026-04-10": {"last Friday", "上周五", "上个星期五", "What did we ship on Friday?"},
		"2026-03-03": {
			"3 March", "March 3rd", "on the 3rd of March, 2026", "Mar. 3 2026", "2026-03-03", "2026/3/3", "3.3.2026",
			"3月3日", "三月三号", "二〇二六年三月三日", "2026 年 3 月 3 日", "上个月3号", "2026년 3월 3일",
		},
		"2025-12-24":             {"December 24", "24/12/2025", "12/24/2025", "去年12月24日", "十二月二十四日"},
		"2025-05-03":             {"on 3 May", "May 3"},
		"2026-04-06..2026-04-12": {"LAST WEEK", "a week ago", "上周", "上週", "上个礼拜", "先週", "지난주", "上周一共发了几版", "上周日志"},
		"2026-04-13..2026-04-19": {"this week", "本周", "这周", "今週", "이번 주"},
		"2026-03-30..2026-04-05": {"two weeks ago", "the week before last", "上上周", "两周前"},
		"2026-04-11..2026-04-12": {"last weekend", "上周末"},
		"2026-04-08..2026-04-15": {"in the past week", "in the last week", "the last 7 days", "最近七天", "过去一周", "近7天"},
		"2026-03-01..2026-03-31": {"last month", "in March", "March 2026", "2026-03", "上个月", "三月份", "2026年3月", "先月"},
		"2025-05-01..2025-05-31": {"in May", "last May", "May 2025", "May last year", "去年五月"},
		"2025-01-01..2025-12-31": {"last year", "in 2025", "去年", "2025年", "작년"},
		"2026-01-01..2026-03-31": {"last quarter", "Q1 2026", "in Q1", "上个季度"},
		"2025-06-01..2025-08-31": {"last summer", "the summer of 2025", "去年夏天"},
		"2026-03-01..2026-03-07": {"the first week of March"},
		"2026-03-25..2026-03-31": {"the last week of March", "in the last week of March 2026"},
		"2026-03-01..2026-03-11": {"early March", "三月初", "上个月上旬"},
		"2026-03-21..2026-03-31": {"the end of last month", "late March", "3月底"},
		"2026-03-01..2026-04-15": {"since March", "三月以来"},
		"..2026-03-03":           {"before 3 March", "3月3日之前"},
		"2026-02-24..2026-03-03": {"the week before March 3"},
		"2026-01-01..2026-02-28": {"from January to February", "between January and February", "一月到二月"},
		"2020-05-01..2020-06-30": {"between May and June 2020", "2020年5月到6月"},
		"2026-03-01..2026-03-05": {"2026-03-01 to 2026-03-05", "从2026-03-01到2026-03-05"},
		"2026-04-14 2026-04-15":  {"yesterday or today"},
	} {
		for _, text := range texts {
			if got := describe(Find(text, wednesday())); got != want {
				t.Errorf("%q is %q, want %q", text, got, want)
			}
		}
	}
}

func TestLeavesLookalikesAlone(t *testing.T) {
	for _, text := range []string{
		"", "we may upgrade", "step 3 may fail", "this may work", "march the troops", "port 2024", "in 2000 ms",
		"in Spring Boot", "release on Friday", "the last commit", "the last day of the sprint", "version 1.2.3",
		"last_week_total", "today_count", "3/4/2026", "2026-02-30", "2026-13-01", "build-2026-03-03",
		"2026-03-03T10:00:00Z INFO up", "2026-03-03 10:00:00 INFO up", "Mar 3 10:00:00 host sshd",
		"线上周期任务", "保留7天", "三个月", "每周一", "十三月", "版本周报", "99999999999 days ago",
	} {
		if got := describe(Find(text, wednesday())); got != "" {
			t.Errorf("%q is read as %q", text, got)
		}
	}
}

func TestDaysFollowTheClocksOfTheZone(t *testing.T) {
	for zone, now := range map[string]time.Time{
		"Europe/Berlin":    time.Date(2026, time.March, 30, 12, 0, 0, 0, time.UTC),
		"America/Santiago": time.Date(2026, time.September, 7, 15, 0, 0, 0, time.UTC), // It skips midnight itself.
	} {
		location, err := time.LoadLocation(zone)
		if err != nil {
			t.Fatal(err)
		}
		p := Find("yesterday", now.In(location))[0]
		if p.To.Sub(p.From) != 23*time.Hour || p.From.Day() != now.Day()-1 {
			t.Errorf("in %s, yesterday is %v to %v", zone, p.From, p.To)
		}
	}
}

func TestOffsetsMarkTheWords(t *testing.T) {
	text := "Édith: what changed since last week, 还有上个月?"
	var got []string
	for _, p := range Find(text, wednesday()) {
		got = append(got, text[p.Start:p.End])
	}
	if strings.Join(got, "|") != "since last week|上个月" {
		t.Errorf("got %q", got)
	}
}

func FuzzFind(f *testing.F) {
	for _, seed := range []string{"between 3 May and last week", "从去年3月到上上周五", "2026-03-", "in the last ", "几个月前", "q"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for _, p := range Find(text, wednesday()) {
			if p.Start < end || p.End <= p.Start || p.End > len(text) || !p.From.Before(p.To) {
				t.Fatalf("%+v after offset %d", p, end)
			}
			end = p.End
		}
	})
}
