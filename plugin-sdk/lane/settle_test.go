package lane_test

import (
	"context"
	"slices"
	"testing"

	"github.com/cascade-graph/cascade/plugin-sdk/lane"
	"github.com/cascade-graph/cascade/plugin-sdk/lanetest"
)

// A relay lane hands a value along three units, one in each round. A late unit notes what it sees at the end.
type relay struct{ seen *[]int }

func (relay) Describe() lane.Description {
	return lane.Description{Name: "relay", Version: "0", Sources: []string{"*.txt"}}
}

func (r relay) Analyze(_ context.Context, run *lane.Run) error {
	record := lane.NewRecord("relay")
	before := map[string]string{"b": "a", "c": "b", "late": "c"}
	units := []lane.Unit{{Name: "a"}, {Name: "b"}, {Name: "c"}, {Name: "late", Late: true}}
	return record.Settle(run, "relay", units, func(task *lane.Task) {
		key := lane.NewKey(before[task.Name])
		task.Reads = record.NewReads([]lane.Key{key}, nil)
		switch given := len(record.Lookup(key)); {
		case task.Late:
			*r.seen = append(*r.seen, given)
		case task.Name == "a" || given > 0:
			task.Publish(lane.NewKey(task.Name), "")
		}
	})
}

func TestALateUnitRunsOnceTheOthersHaveSettled(t *testing.T) {
	var seen []int
	lanetest.New(t, func() relay { return relay{&seen} }).Analyze(map[string]string{})
	if !slices.Equal(seen, []int{1}) {
		t.Errorf("its runs saw %v values", seen)
	}
}
