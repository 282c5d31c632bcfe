package route

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/rank"
)

type skill struct {
	ID          string   `json:"id"`
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Examples    []string `json:"examples"`
}

func source(t *testing.T, name string, skills ...skill) Source {
	t.Helper()
	data, err := json.Marshal(map[string]any{"name": name, "skills": skills})
	if err != nil {
		t.Fatal(err)
	}
	c, err := card.Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	return Source{name + ".json", c}
}

func selfTest(t *testing.T, within int, sources ...Source) Report {
	t.Helper()
	report, err := New(sources).SelfTest(within)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func summary(r Report) []string {
	lines := []string{fmt.Sprintf("%d of %d", r.Reached, r.Total)}
	for _, m := range r.Misses {
		line := fmt.Sprintf("%s: %s", m.Query, m.Outcome)
		if m.Winner != nil {
			line += " by " + m.Winner.String()
		}
		lines = append(lines, line)
	}
	return lines
}

func wantSummary(t *testing.T, r Report, want ...string) {
	t.Helper()
	if got := summary(r); !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestRouteSaysWhy(t *testing.T) {
	r := New([]Source{source(t, "Sea", skill{"tide", "High Tide", "Tides by harbor and harbour", nil}, skill{"wave", "Waves", "", nil})})
	results, err := r.Route("tides in the harbour", 5)
	if err != nil || len(results) != 1 {
		t.Fatal(results, err)
	}
	if want := (Ref{"Sea", "tide", "Sea.json"}); results[0].Ref != want || !slices.Equal(results[0].Matched, []string{"tide", "harbour"}) {
		t.Errorf("got %+v", results[0])
	}
	if got := results[0].Reasons()[0].Fields; !slices.Equal(got, []rank.Field{rank.Name, rank.Description}) {
		t.Errorf("tide is in %v", got)
	}
}

func TestSelfTestLeavesTheExampleOut(t *testing.T) {
	report := selfTest(t, 1, source(t, "Sea",
		skill{"tide", "Tide", "", []string{"tide at Dover", "is it low water", "Is it low water ", ""}},
		skill{"wave", "Waves", "", []string{"swell at Dover", "swell height"}},
		skill{"wind", "Wind", "", nil}))
	wantSummary(t, report, "3 of 4", "is it low water: unreached")
	if got, want := report.Misses[0].Advice, `Put "water" in the description or tags of Sea/tide, if the skill is about that.`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if len(report.Untested) != 1 || report.Untested[0].Skill != "wind" {
		t.Errorf("untested: %v", report.Untested)
	}
}

func TestSelfTestFindsConflicts(t *testing.T) {
	sources := []Source{
		source(t, "Billing", skill{"refund", "Refund", "A payment.", []string{"cancel the payment"}}),
		source(t, "Orders", skill{"cancel", "Cancel", "", []string{"refund my parcel", "refunds"}}),
	}
	report := selfTest(t, 1, sources...)
	wantSummary(t, report, "0 of 3", "cancel the payment: taken by Orders/cancel", "refund my parcel: taken by Billing/refund", "refunds: taken by Billing/refund")
	if len(report.Conflicts) != 1 {
		t.Fatalf("conflicts: %+v", report.Conflicts)
	}
	if c := report.Conflicts[0]; c.Skill.Skill != "cancel" || c.Lost != 2 || c.Took != 1 || !slices.Equal(c.Words, []string{"cancel", "refund"}) {
		t.Errorf("got %+v", c)
	}
	wantSummary(t, selfTest(t, 2, sources...), "3 of 3")
}

func TestATieMissesInEitherOrder(t *testing.T) {
	own, twin := source(t, "A", skill{"s", "Tide", "", []string{"tide"}}), source(t, "B", skill{"s", "Tide", "", nil})
	wantSummary(t, selfTest(t, 1, own, twin), "0 of 1", "tide: tied by B/s")
	wantSummary(t, selfTest(t, 1, twin, own), "0 of 1", "tide: tied by B/s")
}

func TestSelfTestNamesASharedExample(t *testing.T) {
	report := selfTest(t, 1, source(t, "Sea", skill{"tide", "Tide", "", []string{"Dover water"}}, skill{"wave", "Waves", "", []string{"dover water"}}))
	if len(report.Misses) != 2 || !strings.HasPrefix(report.Misses[0].Advice, "Sea/wave has this very request") {
		t.Errorf("got %+v", report.Misses)
	}
}

func TestSelfTestLimits(t *testing.T) {
	long := strings.Repeat("tide ", rank.MaxQueryBytes)
	report := selfTest(t, 1, source(t, "Sea",
		skill{"many", "Tide", "", slices.Repeat([]string{"wave"}, MaxExamples+1)}, skill{"long", "Tide", "", []string{long}}))
	wantSummary(t, report, "0 of 2", "wave: untried", long+": untried")
}

// The self-test edits its indexes in place, on several workers. Its verdicts must be those of
// cards that never had the example.
func TestSelfTestAgreesWithEditedCards(t *testing.T) {
	skills := make([]skill, 2*skillsPerWorker)
	for i := range skills {
		word := func(modulus int) string { return fmt.Sprintf("w%dx%d ", modulus, i%modulus) }
		skills[i] = skill{fmt.Sprint(i), word(150), word(7) + word(31), []string{word(150) + word(11), word(31) + word(13) + word(11)}}
	}
	report := selfTest(t, 1, source(t, "A", skills...))
	if report.Reached == 0 || len(report.Misses) == 0 {
		t.Fatalf("%d of %d reached: the cards test only one side", report.Reached, report.Total)
	}
	for i := 0; i < len(skills); i += 23 {
		for n, example := range skills[i].Examples {
			edited := slices.Clone(skills)
			edited[i].Examples = []string{skills[i].Examples[1-n]}
			want, err := New([]Source{source(t, "A", edited...)}).Check([]Expectation{{0, example, []string{skills[i].ID}}}, 1)
			if err != nil {
				t.Fatal(err)
			}
			got := slices.DeleteFunc(slices.Clone(report.Misses), func(m Miss) bool { return m.Query != example || m.expected != i })
			if !reflect.DeepEqual(got, want.Misses) {
				t.Errorf("skill %d, %q:\n got %+v\nwant %+v", i, example, got, want.Misses)
			}
		}
	}
}

func TestCheck(t *testing.T) {
	expectations, err := ParseExpectations(lines(t, strings.Join([]string{
		"# the sea", "", "high tide => tide", "a => b, tide => Sea/tide", "tide => wave | tide", "a cake => (none)",
		"waves => tide", "waves => (none)", "a cake => tide", "tide => gone", "wind => wind", "wind and dust => Land/wind",
	}, "\r\n")))
	if err != nil {
		t.Fatal(err)
	}
	report, err := New([]Source{
		source(t, "Sea", skill{"tide", "Tide", "", nil}, skill{"wave", "Waves", "", nil}, skill{"wind", "Wind", "", nil}),
		source(t, "Land", skill{"wind", "Wind", "Dust", nil}),
	}).Check(expectations, 1)
	if err != nil {
		t.Fatal(err)
	}
	wantSummary(t, report, "5 of 10",
		"waves: taken by Sea/wave", "waves: unwanted by Sea/wave", "a cake: unreached", "tide: untried", "wind: untried")
	if got := report.Misses[0].Line; got != 7 {
		t.Errorf("the first miss is on line %d, want 7", got)
	}
}

func TestBadExpectations(t *testing.T) {
	for _, line := range []string{"no arrow", "=> tide", "tide =>", "tide => a |  | b", "tide => a | (none)"} {
		_, err := ParseExpectations(lines(t, "fine => tide\n"+line))
		wantRefusal(t, err, card.InputMalformed, 2)
	}
}

func lines(t *testing.T, text string) []Line {
	t.Helper()
	lines, err := ReadLines(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return lines
}

func wantRefusal(t *testing.T, err error, code card.Code, line int) {
	t.Helper()
	if r, ok := errors.AsType[*card.Refusal](err); !ok || r.Code != code || r.Line != line {
		t.Errorf("got %v, want %s at line %d", err, code, line)
	}
}

func TestReadLines(t *testing.T) {
	for _, text := range []string{"é\n\nb", "\ufeffé \r\n\r\n\tb\r\n", "é\r\rb\r", "\xff\xfe\xe9\x00\n\x00\n\x00b\x00"} {
		if got, want := lines(t, text), []Line{{1, "é", false}, {3, "b", false}}; !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
	damaged := lines(t, "# caf\xe9\ncaf\xe9 => a\n\ufefffine\ufffd\nn\x00l")
	if want := []Line{{1, "# caf\ufffd", true}, {2, "caf\ufffd => a", true}, {3, "fine\ufffd", false}, {4, "n\ufffdl", true}}; !slices.Equal(damaged, want) {
		t.Errorf("got %v, want %v", damaged, want)
	}
	_, err := ParseExpectations(damaged)
	wantRefusal(t, err, card.InputEncodingInvalid, 2)
	_, err = ReadLines(strings.NewReader(strings.Repeat("a", maxFileBytes+1)))
	wantRefusal(t, err, card.InputTooLarge, 0)
}
