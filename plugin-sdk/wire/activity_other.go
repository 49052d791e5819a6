//go:build !linux

package wire

// activityOf takes every process for asleep, which leaves the watchdog with the wall clock.
func activityOf(string) activity { return activity{} }
