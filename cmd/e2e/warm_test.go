package e2e

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

// warmingServer returns a server whose warm-up stands still until it is released.
func warmingServer(t *testing.T) (s *toyServer, release func()) {
	t.Helper()
	p, signal := newToy(t, toyShop), filepath.Join(t.TempDir(), "go")
	release = func() { must(t, os.WriteFile(signal, nil, 0o644)) }
	p.write("slow.toy", "!await "+signal)
	release()
	p.run("analyze")
	must(t, os.Remove(signal))
	s = p.serve()
	p.eventually("the warm-up is under way", func() bool { return p.logged("waiting") == 2 })
	return s, release
}

func TestTheWarmUpDelaysNoAnswerAndNoClose(t *testing.T) {
	t.Parallel()
	s, _ := warmingServer(t)
	s.lists(s.callers(), current, onlyList)
	s.write("docs/guide.md", "words")
	s.lists(s.callers(), current, onlyList)
	s.mentions(s.ask("index_status"), "not refreshing")
	began := time.Now()
	must(t, s.session.Close())
	// The client would wait five seconds, and then send a signal.
	if took := time.Since(began); took > 4*time.Second {
		t.Errorf("closing took %s", took)
	}
}

func TestAnEditDuringTheWarmUpIsSeenByTheWarmedLane(t *testing.T) {
	t.Parallel()
	s, release := warmingServer(t)
	s.write("extra.toy", extraCaller)
	answer := make(chan string)
	go func() { answer <- s.callers() }()
	release()
	s.lists(<-answer, current, withExtra)
	if starts := s.logged("start"); starts != 2 {
		t.Errorf("the lane was started %d times, want once by analyze and once by the server", starts)
	}
	if parses := s.logged("parse"); parses != 5 {
		t.Errorf("the five files were parsed %d times", parses)
	}
}

func TestTheWarmUpWritesNothingEvenWhereTheLanesCacheIsEmpty(t *testing.T) {
	t.Parallel()
	p := newToy(t, toyShop)
	p.run("analyze")
	p.git("find .cascade/cache/*/lanes -type f -delete")
	before, s := p.stamps("."), p.serve()
	p.eventually("the lane is warm", func() bool { return p.logged("done") == 2 })
	p.lists(s.callers(), current, onlyList)
	must(t, s.session.Close())
	p.unchanged(".", before)
}
