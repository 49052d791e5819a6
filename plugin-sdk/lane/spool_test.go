package lane

import (
	"bytes"
	"os"
	"testing"
)

func TestASpoolGivesBackWhatItTookAndLeavesNoFile(t *testing.T) {
	for _, dir := range []string{t.TempDir(), ""} {
		contents := [][]byte{[]byte("small"), bytes.Repeat([]byte("x"), spoolAfter), nil, []byte("last")}
		task, s := &Task{}, &spool{dir: dir}
		for _, content := range contents {
			shard := Encoded{spooled: s.put(content)}
			if shard.spooled.size == 0 {
				shard.bytes = content
			}
			task.shards = append(task.shards, shard)
		}
		if inMemory := task.shards[3].bytes != nil; inMemory != (dir == "") {
			t.Errorf("with the folder %q, the last shard is in memory: %v", dir, inMemory)
		}
		if err := s.restore(task); err != nil {
			t.Fatal(err)
		}
		for i, content := range contents {
			if !bytes.Equal(task.shards[i].bytes, content) {
				t.Errorf("with the folder %q, shard %d came back changed", dir, i)
			}
		}
		s.close()
		if left, _ := os.ReadDir(dir); len(left) > 0 {
			t.Errorf("%v is left", left)
		}
	}
}
