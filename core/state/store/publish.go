package store

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/input/statcache"
	"github.com/cascade-graph/cascade/core/state/gate"
)

// Format is the version of the files in a pack folder, the baseline aside. A pack of another is rebuilt.
const Format = 1

const (
	packFolder = "pack"
	// displaced holds the last generation for a moment, where folders cannot be exchanged.
	displaced     = "pack.old"
	graphFile     = "graph.pack"
	structureFile = "structure.json"
	stateFile     = "refresh-state.json"
)

// An envelope is refresh-state.json: the publisher's state, bound to one graph and one store.
type envelope struct {
	Format     int             `json:"format"`
	Generation string          `json:"generation"`
	GraphSeal  string          `json:"graphSeal"`
	State      json.RawMessage `json:"state"`
	Seal       string          `json:"seal"`
}

func (e *envelope) sealed() []byte { return append([]byte(e.Generation+e.GraphSeal), e.State...) }

// GenerationOf names a graph by its content.
func GenerationOf(g *graph.Graph) string {
	sum := sha256.Sum256([]byte(g.ImpactDigest() + g.StructureDigest()))
	return hex.EncodeToString(sum[:8])
}

// Mark returns text that changes with every publication; it is empty when there is none.
func (s Store) Mark() string { return MarkOf(s.path(packFolder)) }

// MarkOf is Mark for any pack folder.
func MarkOf(dir string) string { return statcache.Identity(filepath.Join(dir, stateFile)) }

// A Draft is a whole generation that no reader sees yet.
type Draft struct {
	store Store
	dir   string
}

// Draft writes a generation aside: the sidecars first, the graph last. Nothing
// is synced, because a generation torn by a power cut fails its seal and is rebuilt.
func (l *Lock) Draft(g *graph.Graph, state any, baseline gate.Run) (*Draft, error) {
	d := &Draft{store: l.store, dir: filepath.Join(l.store.path("cache"), l.key.cacheName, "draft")}
	d.Discard()
	if err := d.write(g, state, baseline, l.key); err != nil {
		d.Discard()
		return nil, err
	}
	return d, nil
}

func (d *Draft) write(g *graph.Graph, state any, baseline gate.Run, k *key) error {
	if err := os.Mkdir(d.dir, 0o700); err != nil {
		return err
	}
	var structure errgroup.Group
	structure.Go(func() error { return d.writeStructure(g) })
	pack, sidecar, err := encode(g, state, k)
	if err := errors.Join(err, d.writeBaseline(baseline, k), structure.Wait()); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(d.dir, stateFile), sidecar, 0o600); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(d.dir, graphFile), pack, 0o600)
}

func encode(g *graph.Graph, state any, k *key) (pack, sidecar []byte, err error) {
	var size byteCounter
	if err := g.Encode(&size); err != nil {
		return nil, nil, err
	}
	buffer := bytes.NewBuffer(make([]byte, 0, size))
	if err := g.Encode(buffer); err != nil {
		return nil, nil, err
	}
	e := envelope{Format: Format, Generation: GenerationOf(g), GraphSeal: k.seal(buffer.Bytes())}
	if e.State, err = json.Marshal(state); err != nil {
		return nil, nil, err
	}
	e.Seal = k.seal(e.sealed())
	sidecar, err = json.Marshal(e)
	return buffer.Bytes(), append(sidecar, '\n'), err
}

type byteCounter int

func (c *byteCounter) Write(p []byte) (int, error) {
	*c += byteCounter(len(p))
	return len(p), nil
}

// Commit makes the draft the published generation, in one step.
func (d *Draft) Commit() error {
	published, old := d.store.path(packFolder), d.store.path(displaced)
	if exchange(d.dir, published) == nil {
		return nil
	}
	if _, err := os.Lstat(published); err == nil {
		if err := errors.Join(os.RemoveAll(old), os.Rename(published, old)); err != nil {
			return err
		}
	}
	if err := os.Rename(d.dir, published); err != nil {
		return err
	}
	return os.RemoveAll(old)
}

// Discard removes the draft or, after Commit, the generation that it replaced.
func (d *Draft) Discard() { _ = os.RemoveAll(d.dir) }

func (d *Draft) writeStructure(g *graph.Graph) error {
	file, err := os.OpenFile(filepath.Join(d.dir, structureFile), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(writeStructure(file, g), file.Close())
}
