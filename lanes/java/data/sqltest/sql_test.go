// Package sqltest runs the fixtures of the SQL frameworks through the whole lane.
package sqltest

import (
	"path/filepath"
	"testing"

	"github.com/cascade-graph/cascade/lanes/java"
	"github.com/cascade-graph/cascade/plugin-sdk/lanetest"
)

func TestFacts(t *testing.T) { lanetest.Golden(t, java.New, "testdata") }

func TestIncrementalEqualsCold(t *testing.T) {
	for _, archive := range lanetest.Archives(t, "testdata") {
		t.Run(filepath.Base(archive), func(t *testing.T) {
			lanetest.New(t, java.New).RandomEdits(lanetest.Files(t, archive), 1, 8)
		})
	}
}
