package wire

import (
	"testing"
	"time"
)

func TestTheLaneClockCountsOnlyTheLanesOwnTime(t *testing.T) {
	const ms = time.Millisecond
	for name, c := range map[string]struct {
		busy          bool
		cpuPerTick    time.Duration
		silent, spent time.Duration
	}{
		"asleep":                          {false, 0, 100 * time.Second, 100 * time.Second},
		"asleep, with a timer that wakes": {false, ms, 100 * time.Second, 100 * time.Second},
		"given a tenth of a core":         {true, 100 * ms, 0, 9950 * ms},
		"given no core at all":            {true, 0, 0, 5 * time.Second},
		"at work on four cores":           {true, 4 * time.Second, 0, 99050 * ms},
		"at work between the samples":     {false, time.Second, 0, 100 * time.Second},
	} {
		clock := laneClock{tick: time.Second, progress: 3 * time.Second}
		for i := range 100 {
			clock.advance(activity{c.busy, time.Duration(i) * c.cpuPerTick}, false, false)
		}
		if clock.silent != c.silent || clock.spent != c.spent {
			t.Errorf("%s: silent for %s of %s, want %s of %s", name, clock.silent, clock.spent, c.silent, c.spent)
		}
	}
}
