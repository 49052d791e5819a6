package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

func TestABurstOfSavesKeepsAServerUnderTwiceItsSize(t *testing.T) {
	t.Parallel()
	p := newToy(t, toyShop)
	// The graph must outweigh the executables, or a leak of graphs would not show.
	for file := range 100 {
		var text strings.Builder
		for function := range 200 {
			fmt.Fprintf(&text, "func f%dx%d\n  call load\n", file, function)
		}
		p.write(fmt.Sprintf("many/%d.toy", file), text.String())
	}
	s := p.serve()
	p.mentions(s.ask("code_search", "query", "load"), "symbol:load")
	p.eventually("the pack is written", func() bool {
		_, err := os.Stat(p.path(".cascade/pack"))
		return err == nil
	})
	resting, peak := residentPages(s.process.Pid), 0
	for i := range 300 {
		name := fmt.Sprint("saved", i)
		p.write("extra.toy", "func "+name)
		p.mentions(s.ask("file_outline", "file", "extra.toy"), "symbol:"+name)
		peak = max(peak, residentPages(s.process.Pid))
	}
	if resting == 0 || peak >= 2*resting {
		t.Errorf("the server grew from %d to %d pages", resting, peak)
	}
}

// residentPages returns the memory of a process without that of its lanes, or zero.
func residentPages(pid int) (pages int) {
	var size int
	content, _ := os.ReadFile(filepath.Join("/proc", strconv.Itoa(pid), "statm"))
	_, _ = fmt.Sscan(string(content), &size, &pages)
	return pages
}
