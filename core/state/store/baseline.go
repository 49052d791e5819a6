package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/cascade-graph/cascade/core/state/gate"
)

// The baseline outlasts the pack beside it, so it has a seal of its own. Its name,
// this wrapping and the making of the key must stay as they are when Format moves on.
const baselineFile = "baseline.json"

type sealedBaseline struct {
	Seal     string          `json:"seal"`
	Baseline json.RawMessage `json:"baseline"`
}

// ErrNoBaseline says that nothing was ever accepted here.
var ErrNoBaseline = errors.New("there is no baseline")

// Baseline returns the last accepted run, whatever has become of the rest of its generation.
func (s Store) Baseline() (gate.Run, error) {
	folder, err := os.OpenRoot(s.published())
	if err != nil {
		return gate.Run{}, ErrNoBaseline
	}
	defer func() { _ = folder.Close() }()
	content, err := readSidecar(folder, baselineFile)
	if errors.Is(err, fs.ErrNotExist) {
		return gate.Run{}, ErrNoBaseline
	} else if err != nil {
		return gate.Run{}, err
	}
	k, _ := s.readKey()
	return openBaseline(content, k)
}

func openBaseline(content []byte, k *key) (gate.Run, error) {
	var sealed sealedBaseline
	if json.Unmarshal(content, &sealed) != nil || !k.vouches(sealed.Seal, sealed.Baseline) {
		return gate.Run{}, errors.New("it is damaged, or was not written in this folder")
	}
	return gate.Decode(sealed.Baseline)
}

func (d *Draft) writeBaseline(run gate.Run, k *key) error {
	baseline, err := run.Encode()
	if err != nil {
		return err
	}
	content := fmt.Appendf(nil, "{\"seal\":%q,\"baseline\":%s}\n", k.seal(baseline), baseline)
	return os.WriteFile(filepath.Join(d.dir, baselineFile), content, 0o600)
}
