package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"

	"github.com/cascade-graph/cascade/core/graph"
)

// A Pack is one generation as it was read.
type Pack struct {
	Graph *graph.Graph
	// State is what the publisher stored. It may be there although Graph is not.
	State json.RawMessage
	// VerifyStructure checks the structure.json that was published with Graph.
	VerifyStructure func() error
}

// Errors that say why there is no graph to use.
var (
	ErrNoPack  = errors.New("there is no pack")
	ErrForeign = errors.New("the pack was not written in this folder")
)

// Load returns the published generation, provided that this very store wrote it.
//
// With mapped set the graph is not copied, which suits a process that ends
// soon: the mapping is never undone, and a file cut short under it is fatal.
func (s Store) Load(mapped bool) (Pack, error) {
	k, _ := s.readKey()
	r := reader{key: k, needsSeal: true, mapped: mapped}
	return r.loadWhole(s.published)
}

// published returns the folder of the published generation, or "".
func (s Store) published() string {
	for _, name := range []string{packFolder, displaced} {
		if isFolder(s.path(name)) && isFolder(s.dir) {
			return s.path(name)
		}
	}
	return ""
}

// LoadPack reads a pack folder that the user named, wherever it was written.
func LoadPack(dir string) (Pack, error) { return reader{}.loadWhole(func() string { return dir }) }

type reader struct {
	key               *key
	needsSeal, mapped bool
}

// loadWhole tries again when a publisher took the generation away in mid-read.
func (r reader) loadWhole(locate func() string) (Pack, error) {
	const attempts = 5
	for attempt := 1; ; attempt++ {
		dir := locate()
		mark := MarkOf(dir)
		pack, err := r.load(dir, mark)
		if attempt == attempts || dir == locate() && mark == MarkOf(dir) {
			return pack, err
		}
	}
}

func (r reader) load(dir, mark string) (Pack, error) {
	// Through one handle, both files are of one generation.
	folder, err := os.OpenRoot(dir)
	if err != nil {
		return Pack{}, ErrNoPack
	}
	defer func() { _ = folder.Close() }()
	e, err := r.readEnvelope(folder)
	if err != nil {
		return Pack{}, err
	}
	pack := Pack{State: e.State}
	if e.Format != Format {
		return pack, fmt.Errorf("the pack has format %d, and this Cascade reads format %d", e.Format, Format)
	}
	g, err := r.readGraph(folder, e)
	if err != nil {
		return pack, fmt.Errorf("%s: %w", graphFile, err)
	}
	// No file is kept open until then, because Windows will not move a folder that holds an open file.
	pack.Graph, pack.VerifyStructure = g, sync.OnceValue(func() error {
		// A generation that another has replaced has no stored index left to doubt.
		if err := verifyStructureIn(dir, g); err != nil && MarkOf(dir) == mark {
			return fmt.Errorf("%s: %w", structureFile, err)
		}
		return nil
	})
	return pack, nil
}

func verifyStructureIn(dir string, g *graph.Graph) error {
	folder, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { _ = folder.Close() }()
	file, _, err := openIn(folder, structureFile)
	if err != nil {
		return err
	}
	return errors.Join(verifyStructure(file, g), file.Close())
}

func (r reader) readEnvelope(folder *os.Root) (*envelope, error) {
	content, err := readSidecar(folder, stateFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNoPack
	} else if err != nil {
		return nil, err
	}
	e := new(envelope)
	if json.Unmarshal(content, e) != nil {
		return nil, fmt.Errorf("%s is damaged", stateFile)
	}
	if r.needsSeal && !r.key.vouches(e.Seal, e.sealed()) {
		return nil, ErrForeign
	}
	return e, nil
}

func (r reader) readGraph(folder *os.Root, e *envelope) (*graph.Graph, error) {
	file, size, err := openIn(folder, graphFile)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	read := readWhole
	if r.mapped {
		read = mapFile
	}
	content, err := read(file, size)
	if err != nil {
		return nil, err
	}
	authentic := make(chan bool, 1)
	go func() { authentic <- !r.needsSeal || r.key.vouchesForPieces(e.GraphSeal, content) }()
	g, err := graph.Decode(content)
	if !<-authentic || err != nil || GenerationOf(g) != e.Generation {
		return nil, graph.ErrDamaged
	}
	return g, nil
}

func readSidecar(folder *os.Root, name string) ([]byte, error) {
	const largest = 256 << 20
	file, size, err := openIn(folder, name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return readWhole(file, min(size, largest))
}

func openIn(folder *os.Root, name string) (*os.File, int64, error) {
	const largest = 8 << 30
	info, err := folder.Lstat(name)
	if err != nil {
		return nil, 0, err
	}
	if !info.Mode().IsRegular() || info.Size() > largest {
		return nil, 0, fmt.Errorf("%s is not a regular file of a size that Cascade writes", name)
	}
	file, err := folder.Open(name)
	return file, info.Size(), err
}

func readWhole(file *os.File, size int64) ([]byte, error) {
	content := make([]byte, size)
	_, err := io.ReadFull(file, content)
	return content, err
}
