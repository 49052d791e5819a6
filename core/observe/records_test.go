package observe

import (
	"os"
	"testing"
)

func TestRecordsPastMemoryComeBackFromTheFile(t *testing.T) {
	const count = 3*chunkBytes/recordBytes + 5
	var store recordStore
	for i := range uint64(count) {
		for trace := range uint64(2) {
			if err := store.add(trace, record{id: i, parent: trace, kind: querySpan, value: overCap}); err != nil {
				t.Fatal(err)
			}
		}
	}
	records, err := store.bucket(1)
	if err != nil || len(records) != count || len(store.buckets[1].last) != 5*recordBytes {
		t.Fatalf("got %d records, %d bytes of them in memory, and %v", len(records), len(store.buckets[1].last), err)
	}
	for id, r := range records {
		if r != (record{id: id, parent: 1, kind: querySpan, value: overCap}) {
			t.Fatalf("record %d came back as %+v", id, r)
		}
	}
	if err := store.close(); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(store.file.Name()); err == nil {
		t.Error("the temporary file was left behind")
	}
}

func TestACycleOfParentsEnds(t *testing.T) {
	_, loose := runsIn(map[uint64]record{1: {id: 1, parent: 2, kind: querySpan}, 2: {id: 2, parent: 1}}, nil)
	if loose[0] != 1 {
		t.Errorf("got %v, want one loose query", loose)
	}
}
