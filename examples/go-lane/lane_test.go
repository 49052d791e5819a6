package main

import (
	"testing"

	"github.com/cascade-graph/cascade/plugin-sdk/lanetest"
)

func TestFacts(t *testing.T) { lanetest.Golden(t, newGoLane, "testdata") }

func TestIncrementalEqualsCold(t *testing.T) {
	lanetest.New(t, newGoLane).RandomEdits(lanetest.Files(t, "testdata/service.txtar"), 1, 200)
}
