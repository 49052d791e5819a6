package conformance

import (
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/cascade-graph/cascade/plugin-sdk/facttext"
	"github.com/cascade-graph/cascade/plugin-sdk/testhost"
	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

// project maps paths to contents.
type project = map[string]string

// A trial is one check on one sample, with the processes and folders that it needs.
type trial struct {
	*subject
	sample  wire.Sample
	scratch string
	clients []*wire.Client
}

func (t *trial) close() {
	for _, client := range t.clients {
		client.Close()
	}
	_ = os.RemoveAll(t.scratch)
}

// A session is a new lane process with a folder and a cache of its own.
type session struct {
	testhost.Workspace
	client *wire.Client
}

func (t *trial) start() (*session, error) {
	root, err := os.MkdirTemp(t.scratch, "작업 폴더 ")
	if err != nil {
		return nil, err
	}
	cache, err := os.MkdirTemp(t.scratch, "cache")
	if err != nil {
		return nil, err
	}
	s := &session{}
	s.Request = wire.AnalyzeRequest{Root: root, Roots: []string{"."}, CacheDir: cache, Build: "conformance"}
	return s, t.restart(s)
}

// restart gives the session a new process. Its folder, cache and shards stay.
func (t *trial) restart(s *session) (err error) {
	if s.client, err = t.launch(); err == nil {
		t.clients = append(t.clients, s.client)
	}
	return err
}

func (t *trial) analyze(s *session, files project) error { return s.Analyze(t.ctx, s.client, files) }

// cold analyses files in a new session.
func (t *trial) cold(files project) (*session, error) {
	s, err := t.start()
	if err != nil {
		return nil, err
	}
	return s, t.analyze(s, files)
}

// equalsCold compares a session's shards, byte for byte, with those of a new one.
func (t *trial) equalsCold(s *session, files project) error {
	cold, err := t.cold(files)
	if err != nil {
		return err
	}
	defer cold.client.Close()
	if keys := s.Differing(&cold.Workspace); len(keys) > 0 {
		return fmt.Errorf("the shards %q differ from those of a new process in another folder\n%s",
			keys, facttext.Diff(facttext.Lines(cold.Shards()), facttext.Lines(s.Shards())))
	}
	return nil
}

// sources returns the paths in files that the lane owns, in order.
func (s *subject) sources(files project) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(path string) bool {
		return !wire.Match(s.description.Sources, path)
	})
}

// rewritten returns the sample with change applied to each of the lane's sources.
func (t *trial) rewritten(change func(content string) string) project {
	files := maps.Clone(t.sample.Files)
	for _, path := range t.sources(files) {
		files[path] = change(files[path])
	}
	return files
}

// beside analyses the sample and a variant of it.
func (t *trial) beside(variant project) (original, changed *session, err error) {
	if original, err = t.cold(t.sample.Files); err == nil {
		changed, err = t.cold(variant)
	}
	return original, changed, err
}
