package java

import (
	"strings"
	"testing"

	"github.com/cascade-graph/cascade/plugin-sdk/lanetest"
)

func TestSamples(t *testing.T) {
	for _, sample := range New().Samples() {
		lanetest.New(t, New).Expect(sample.Files, strings.Join(sample.Expected, "\n"))
	}
}

func TestStubsAreValidJava(t *testing.T) {
	if err := New().linker.Library().Check(); err != nil {
		t.Error(err)
	}
}
