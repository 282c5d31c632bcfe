package catalog

import "testing"

func TestRefreshesHaveJitterAndBackOff(t *testing.T) {
	for failures, intervals := range map[int]int{0: 1, 1: 1, 2: 2, 3: 4, 5: 16, 1000: 16} {
		waits := map[int]bool{}
		for range 50 {
			wait := patience(Health{Failures: failures})
			if waits[wait] = true; wait < 900*intervals || wait > 1100*intervals {
				t.Errorf("after %d failures the wait is %d thousandths, want about %d intervals", failures, wait, intervals)
			}
		}
		if len(waits) < 10 {
			t.Errorf("after %d failures, 50 agents are due at only %d times", failures, len(waits))
		}
	}
}
