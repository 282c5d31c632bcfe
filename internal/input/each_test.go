package input_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/agentcard/agentcard/internal/input"
	"github.com/agentcard/agentcard/internal/settings"
)

func TestResultsKeepTheOrderOfTheFiles(t *testing.T) {
	dir := t.TempDir()
	var want []string
	for i := range 300 {
		name, text := fmt.Sprintf("%03d", i), `{"other": true}`
		if i%3 > 0 {
			want, text = append(want, name), `{"name": "`+name+`", "skills": []}`
		}
		if err := os.WriteFile(filepath.Join(dir, name+".json"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	reader := &input.Reader{Settings: &settings.Finder{}}
	sources, err := reader.Expand([]string{dir})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	passedOver := input.Each(reader, sources, func(in input.Input) string {
		runtime.Gosched()
		return in.Card.Name
	}, func(name string) { got = append(got, name) })
	if passedOver != 100 || !slices.Equal(got, want) {
		t.Errorf("passed over %d, and got %v", passedOver, got)
	}
}
