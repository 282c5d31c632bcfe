//go:build unix

package serve_test

import (
	"syscall"
	"testing"
	"time"
)

func TestRunningOutOfDescriptorsLosesNoCardAndNoEdit(t *testing.T) {
	dir := write(t.TempDir(), map[string]string{"a.json": named("Old")})
	site, _ := open(dir)
	write(dir, map[string]string{"a.json": named("New")})
	func() {
		var limit syscall.Rlimit // of this test's own process
		check(syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit))
		check(syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Max: limit.Max}))
		defer func() { check(syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit)) }()
		if outcomes := must(site.Refresh()); len(outcomes) != 1 || outcomes[0].Err == nil {
			t.Errorf("reported: %+v", outcomes)
		}
		time.Sleep(1100 * time.Millisecond) // longer than a deleted card stays
		must(site.Refresh())
		wantName(t, site, "/a", "Old")
	}()
	must(site.Refresh())
	wantName(t, site, "/a", "New")
}
