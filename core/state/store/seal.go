package store

import (
	"io"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/cascade-graph/cascade/core/internal/parallel"
)

// A graph is sealed in pieces, so that writing it needs no second copy in memory and checking it
// uses every core. The list of seals is sealed in its turn, which fixes their order.
const (
	pieceSize     = 1 << 20
	sealSeparator = " "
)

// A sealingWriter seals what passes through it.
type sealingWriter struct {
	to    io.Writer
	key   *key
	piece []byte
	seals []string
}

func (w *sealingWriter) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0; {
		taken := min(len(rest), pieceSize-len(w.piece))
		w.piece, rest = append(w.piece, rest[:taken]...), rest[taken:]
		if len(w.piece) < pieceSize {
			break
		}
		if err := w.flush(); err != nil {
			return 0, err
		}
	}
	return len(p), nil
}

func (w *sealingWriter) flush() error {
	if len(w.piece) == 0 {
		return nil
	}
	w.seals = append(w.seals, w.key.seal(w.piece))
	_, err := w.to.Write(w.piece)
	w.piece = w.piece[:0]
	return err
}

// finish writes the last piece, and returns the seals.
func (w *sealingWriter) finish() (string, error) {
	err := w.flush()
	return strings.Join(w.seals, sealSeparator), err
}

// vouchesForPieces reports whether a sealingWriter with this key gave the seals for data.
func (k *key) vouchesForPieces(seals string, data []byte) bool {
	each, pieces := strings.Split(seals, sealSeparator), slices.Collect(slices.Chunk(data, pieceSize))
	if len(each) != len(pieces) {
		return false
	}
	var broken atomic.Bool
	parallel.For(len(pieces), func(i int) {
		if !k.vouches(each[i], pieces[i]) {
			broken.Store(true)
		}
	})
	return !broken.Load()
}
