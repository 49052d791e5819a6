package store

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"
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

// Draft writes a generation aside. Nothing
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
	return errors.Join(d.writeGraph(g, state, k), d.writeBaseline(baseline, k), structure.Wait())
}

func (d *Draft) writeGraph(g *graph.Graph, state any, k *key) error {
	file, err := d.create(graphFile)
	if err != nil {
		return err
	}
	e, sealer := envelope{Format: Format, Generation: GenerationOf(g)}, &sealingWriter{to: file, key: k}
	if err = g.Encode(sealer); err == nil {
		e.GraphSeal, err = sealer.finish()
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	if e.State, err = json.Marshal(state); err != nil {
		return err
	}
	e.Seal = k.seal(e.sealed())
	sidecar, err := json.Marshal(e)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(d.dir, stateFile), append(sidecar, '\n'), 0o600)
}

func (d *Draft) create(name string) (*os.File, error) {
	return os.OpenFile(filepath.Join(d.dir, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
}

// Commit makes the draft the published generation, in one step.
func (d *Draft) Commit() error {
	published, old := d.store.path(packFolder), d.store.path(displaced)
	if exchange(d.dir, published) == nil {
		return nil
	}
	// Windows refuses each step while a reader or a virus scanner has a file open, and robustio waits for them.
	if _, err := os.Lstat(published); err == nil {
		if err := errors.Join(removeAll(old), robustio.Rename(published, old)); err != nil {
			return err
		}
	}
	if err := robustio.Rename(d.dir, published); err != nil {
		return err
	}
	_ = removeAll(old) // what stays goes with the next publication
	return nil
}

// Discard removes the draft or, after Commit, the generation that it replaced.
func (d *Draft) Discard() { _ = removeAll(d.dir) }

func (d *Draft) writeStructure(g *graph.Graph) error {
	file, err := d.create(structureFile)
	if err != nil {
		return err
	}
	return errors.Join(writeStructure(file, g), file.Close())
}
