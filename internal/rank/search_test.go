package rank

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/agentcard/agentcard/card"
)

type agent = Agent[int]

func described(id, description string) agent {
	return agent{ID: id, Skills: []Skill{{Description: description}}}
}

func indexOf(t interface{ Fatal(...any) }, agents ...agent) *Index[int] {
	var x Index[int]
	if err := x.Put(agents...); err != nil {
		t.Fatal(err)
	}
	return &x
}

func search(t interface{ Fatal(...any) }, x *Index[int], q Query[int]) Result[int] {
	r, err := x.Search(q)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func searchOnce(t interface{ Fatal(...any) }, q Query[int], agents ...agent) []Hit[int] {
	x := ForQuery[int](q.Text)
	if err := x.Put(agents...); err != nil {
		t.Fatal(err)
	}
	return search(t, x, q).Hits
}

func order(r Result[int]) string {
	var ids []string
	for _, h := range r.Hits {
		ids = append(ids, h.Agent)
	}
	return strings.Join(ids, " ")
}

// Each text has the words that its query should match in brackets. A text
// without any must not be found. A query that ends in * is being typed.
func TestMatching(t *testing.T) {
	for _, c := range []struct {
		query, text string
		kind        Kind
	}{
		{"booking flights", "[Books] a [flight].", Exact},
		{"what is the tide", "What the [tide] is", Exact},
		{"die", "[Dying] plants", Exact},
		{"eclair", "[éclair] and [e\u0301clair]", Exact},
		{"weather", "get[Weather]Forecast", Exact},
		{"weather", "get_[weather]_v2", Exact},
		{"getWeather", "the [weather]", Exact},
		{"youtube", "[YouTube] clips", Exact},
		{"YouTube", "[youtube] clips", Exact},
		{"pdf", "[PDF]Reader for [PDFs]", Exact},
		{"oauth", "[OAuth2] tokens", ""},
		{"github", "api.[github].com", Exact},
		{"c++", "[C++], C# and C", Exact},
		{"US census", "the [US] [Census] for us", Exact},
		{"customer", "the [customer’s] order", Exact},
		{"cafe resume", "[Café] [résumé]", Exact},
		{"café", "[cafe\u0301] [CAFE]", Exact},
		{"strasse lodz", "[Straße] in [Łódź]", Exact},
		{"istanbul", "[İstanbul]", Exact},
		{"api", "[ＡＰＩ]", Exact},
		{"translation", "[trans\u00adlation]", Exact},
		{"ПОГОДА", "[погода]", Exact},
		{"погоду", "[погода]", ""},
		{"今天北京的天气怎么样", "查询城市[天气]预报", Exact},
		{"猫", "给[猫]咪看病", Exact},
		{"天气", "今日空气质量", ""},
		{"東京の天気を教えてください", "[天気]予報を調べます", Exact},
		{"予約してください", "翻訳してください", ""},
		{"ホテル", "ビジネス[ホテル]検索", Exact},
		{"データ", "[ﾃﾞｰﾀ]", Exact},
		{"pdf", "把[PDF]转换成文字", Exact},
		{"날씨", "오늘의 [날씨]를", Exact},
		{"อากาศ", "สภาพ[อากาศ]", Exact},
		{"e-mail", "Sends [email]", Related},
		{"analysis", "[Analyzes] logs", Related},
		{"crypto", "[cryptocurrency] prices", Related},
		{"wea*", "[Weather] reports", Prefix},
		{"runni*", "[Running] routes", Prefix},
		{"the*", "the [theme] parks", Prefix},
		{"wea", "Weather reports", ""},
		{"wea *", "Weather reports", ""},
		{"wether", "[Weather] reports", Typo},
		{"weahter", "[Weather] reports", Typo},
		{"weatther", "[Weather] reports", Typo},
		{"weathar", "[Weather] reports", Typo},
		{"convrsion", "Unit [conversion]", Typo},
		{"ewather", "[Weather] reports", Typo},
		{"on line", "[Online] reports", Related},
		{"tdie", "[Tide] tables", Typo},
		{"bread", "Surf break", ""},
		{"feather", "Weather reports", ""},
		{"knit 2 socks", "Forecast for 2 days", ""},
		{"explain a 404", "HTTP [404]", Exact},
		{"12346", "Order 12345", ""},
		{"please help me find a recipe", "Helps you find a tide table", ""},
		{"find", "[Finds] a tide table", Exact},
		{"the of", "The tide of the day", ""},
		{"", "Tides", ""},
		{"?! \x00 \xff*", "Tides \xff\xfe ?!", ""},
		{"tides", "a\xffB [tides] 天\xff气", Exact},
	} {
		text := strings.NewReplacer("[", "", "]", "").Replace(c.text)
		query, typing := strings.CutSuffix(c.query, "*")
		r := search(t, indexOf(t, described("a", text)), Query[int]{Text: query, Prefix: typing})
		if once := searchOnce(t, Query[int]{Text: query, Prefix: typing}, described("a", text)); !slices.Equal(once, r.Hits) {
			t.Errorf("%q in %q: an index for this query gives %v, a full one %v", c.query, text, once, r.Hits)
		}
		if found := len(r.Hits) > 0; found != (text != c.text) {
			t.Errorf("%q in %q: found = %v", c.query, text, found)
		} else if found {
			marked := text
			for _, m := range slices.Backward(r.Mark(text)) {
				marked = marked[:m.Start] + "[" + m.Text + "]" + marked[m.End:]
				if c.kind != "" && m.Kind != c.kind {
					t.Errorf("%q matches %q as %s, want %s", c.query, m.Text, m.Kind, c.kind)
				}
			}
			if marked != c.text {
				t.Errorf("%q marks %q, want %q", c.query, marked, c.text)
			}
		}
	}
}

func TestOrder(t *testing.T) {
	for _, c := range []struct {
		name, query, want string
		agents            []agent
	}{
		{"fields", "tide", "name tag description example agent about", []agent{
			{ID: "about", Description: "Tide", Skills: []Skill{{}}},
			{ID: "agent", Name: "Tide", Skills: []Skill{{}}},
			{ID: "example", Skills: []Skill{{Examples: []string{"Tide"}}}},
			described("description", "Tide"),
			{ID: "tag", Skills: []Skill{{Tags: []string{"tide"}}}},
			{ID: "name", Skills: []Skill{{Name: "Tide"}}},
		}},
		{"a rare word counts more", "harbour tide", "c a b",
			[]agent{described("a", "harbour"), described("b", "harbour"), described("c", "tide")}},
		{"an everyday word counts less", "latest tide", "b a", []agent{described("a", "latest"), described("b", "tide")}},
		{"the word itself beats a rarer form", "crypto", "b c a",
			[]agent{described("a", "cryptography"), described("b", "crypto"), described("c", "crypto")}},
		{"a known word is no typo", "wether", "b", []agent{described("a", "weather"), described("b", "wether")}},
		{"ties go by id", "tide", "a b c", []agent{described("c", "tide"), described("a", "tide"), described("b", "tide")}},
		{"repeats in a query count once", "wave wave wave tide", "a b", []agent{described("a", "tide"), described("b", "wave")}},
		{"stuffing loses", "weather", "honest stuffed", []agent{
			{ID: "honest", Skills: []Skill{{Name: "Weather forecast", Description: "Rain and wind for a city."}}},
			{ID: "stuffed", Name: "Weather", Description: "weather", Skills: []Skill{{
				Name: "weather weather weather", Description: strings.Repeat("weather ", 50),
				Tags: []string{"weather", "weather"}, Examples: []string{"weather", "weather"},
			}}},
		}},
	} {
		if got := order(search(t, indexOf(t, c.agents...), Query[int]{Text: c.query})); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestMatchesNameTheField(t *testing.T) {
	a := agent{ID: "a", Name: "Tides", Description: "Sea and tide", Skills: []Skill{
		{Name: "Waves"},
		{Name: "High tide", Description: "By harbour", Tags: []string{"sea", "tides"}, Examples: []string{"Dover harbor?"}},
	}}
	r := search(t, indexOf(t, a), Query[int]{Text: "tide harbour"})
	want := []Match{
		{Name, 0, 5, 9, "tide", "tide", Exact},
		{Description, 0, 3, 10, "harbour", "harbour", Exact},
		{Tags, 1, 0, 5, "tides", "tide", Exact},
		{Examples, 0, 6, 12, "harbor", "harbour", Related},
		{AgentName, 0, 0, 5, "Tides", "tide", Exact},
		{AgentDescription, 0, 8, 12, "tide", "tide", Exact},
	}
	if got := r.Matches(a, r.Hits[0].Skill); !slices.Equal(got, want) {
		t.Errorf("got %v\nwant %v", got, want)
	}
}

func TestLongestQuery(t *testing.T) {
	var text strings.Builder
	for r := '一'; text.Len()+3 <= MaxQueryBytes; r++ {
		text.WriteRune(r)
	}
	x := indexOf(t, described("all", text.String()), described("some", text.String()[:9]))
	if got := order(search(t, x, Query[int]{Text: text.String()})); !strings.Contains(got, "all") {
		t.Errorf("got %q", got)
	}
	if _, err := x.Search(Query[int]{Text: text.String() + "more"}); !errors.Is(err, ErrQueryTooLong) {
		t.Errorf("got %v, want ErrQueryTooLong", err)
	}
}

func TestAgentTextCostsEachSkillLittle(t *testing.T) {
	a := agent{ID: "a", Skills: make([]Skill, 100)}
	for i := range 2000 {
		a.Description += fmt.Sprint(i, " ")
	}
	postings := 0
	for _, term := range indexOf(t, a).terms {
		postings += len(term.postings)
	}
	if want := len(a.Skills) * maxAgentWords; postings != want {
		t.Errorf("%d postings, want %d", postings, want)
	}
}

func TestFromCardSharesLessAmongMoreSkills(t *testing.T) {
	for skills, want := range map[int]int{0: 2046, 128: 2046, 1024: 255, 50_000: 63} {
		a := FromCard("a", &card.Card{Name: "Tides", Description: strings.Repeat("潮", 1000), Skills: make([]card.Skill, skills)}, 0)
		if a.Name != "Tides" || len(a.Skills) != skills || len(a.Description) != want {
			t.Errorf("%d skills share %q and %d bytes, want %d", len(a.Skills), a.Name, len(a.Description), want)
		}
	}
}

// Whatever the bytes, marks are in order and in range, and a hit has some.
func FuzzMark(f *testing.F) {
	f.Add("getHTTPResponse_v2 c++ l'été", "response ete")
	f.Add("ﾃﾞｰﾀ\xffベース 天气a\u0301 날씨 ฯ", "データ 天")
	f.Add("\u00a8 ½ \ufdfa ǅ x\u200d", "1 \u037a")
	f.Fuzz(func(t *testing.T, text, query string) {
		r, err := indexOf(t, described("a", text)).Search(Query[int]{Text: query, Prefix: len(query)%2 == 0})
		if err != nil {
			t.Skip(err)
		}
		end := 0
		for _, m := range r.Mark(text) {
			if m.Start < end || m.End <= m.Start {
				t.Errorf("mark %d to %d after %d", m.Start, m.End, end)
			}
			end = m.End
		}
		if len(r.Hits) > 0 && end == 0 {
			t.Error("a hit without a mark")
		}
	})
}
