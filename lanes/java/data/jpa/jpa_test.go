package jpa_test

import (
	"testing"

	"github.com/cascade-graph/cascade/lanes/java"
	"github.com/cascade-graph/cascade/plugin-sdk/lanetest"
)

func TestFixtures(t *testing.T) { lanetest.Golden(t, java.New, "testdata") }

func TestIncrementalEqualsCold(t *testing.T) {
	for i, path := range lanetest.Archives(t, "testdata") {
		t.Run(path, func(t *testing.T) { lanetest.New(t, java.New).RandomEdits(lanetest.Files(t, path), uint64(i), 5) })
	}
}
