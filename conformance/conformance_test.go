package conformance_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/cascade-graph/cascade/conformance"
)

// The test binary is the toy lane when it is started through a link, and the
// link's folder names its fault.
func TestMain(m *testing.M) {
	if dir, name := filepath.Split(os.Args[0]); name == "cascade-lane-toy" {
		serveToy(filepath.Base(dir))
		return
	}
	os.Exit(m.Run())
}

func toyWith(t *testing.T, fault string) string {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	link := filepath.Join(t.TempDir(), fault, "cascade-lane-toy")
	if err := os.Mkdir(filepath.Dir(link), 0o750); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(self, link); err != nil {
		t.Fatal(err)
	}
	return link
}

func TestEachCheckPassesASoundLaneAndFailsAFaultyOne(t *testing.T) {
	checks := 0
	for sound := range conformance.Run(t.Context(), toyWith(t, "none"), conformance.Options{}) {
		checks++
		t.Run(sound.Check, func(t *testing.T) {
			if sound.Err != nil {
				t.Fatalf("the sound lane failed: %v", sound.Err)
			}
			options := conformance.Options{Only: sound.Check}
			if sound.Check == "exit-with-host" {
				options.Patience = 3 * time.Second
			}
			var last conformance.Result
			for last = range conformance.Run(t.Context(), toyWith(t, sound.Check), options) {
				t.Log(last)
			}
			if last.Check != sound.Check || last.Err == nil {
				t.Errorf("the faulty lane ended with %+v", last)
			}
		})
	}
	if checks != 19 {
		t.Errorf("ran %d checks, want 19", checks)
	}
}
