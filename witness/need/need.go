// Package need skips the tests whose programs are not installed, except in CI.
package need

import (
	"fmt"
	"os"
	"os/exec"
	"testing"
)

// SkipOutsideCI prints its reason, because go test shows a skip only with -v.
func SkipOutsideCI(t *testing.T, reason string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("%s, and CI may not skip this test", reason)
	}
	fmt.Printf("SKIPPED %s: %s\n", t.Name(), reason)
	t.SkipNow()
}

// Program returns the path of a program that only some tests need.
func Program(t *testing.T, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		SkipOutsideCI(t, name+" is not installed")
	}
	return path
}
