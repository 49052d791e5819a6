package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"testing"
)

// skipOutsideCI prints its reason, because go test shows a skip only with -v.
func skipOutsideCI(t *testing.T, reason string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("%s, and CI may not skip this test", reason)
	}
	fmt.Printf("SKIPPED %s: %s\n", t.Name(), reason)
	t.SkipNow()
}

// needProgram returns the path of a program that only some tests need.
func needProgram(t *testing.T, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		skipOutsideCI(t, name+" is not installed")
	}
	return path
}
