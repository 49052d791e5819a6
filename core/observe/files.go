package observe

import (
	"bufio"
	"compress/flate"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/cascade-graph/cascade/core/observe/capture"
)

// ReadFiles reads recordings, of which "-" is standard input. Progress is told the bytes read and their total.
// A file without a single record counts as malformed, and is an error only if all are like it.
func (s *Session) ReadFiles(
	ctx context.Context, names []string, stdin io.Reader, progress func(done, total int64),
) error {
	meter := &meter{progress: progress}
	for _, name := range names {
		if name == "-" {
			continue
		}
		info, err := os.Stat(name)
		if err != nil {
			return err
		}
		meter.total += info.Size()
	}
	var unknown []error
	for _, name := range names {
		err := s.readFile(ctx, name, stdin, meter)
		switch {
		case errors.Is(err, capture.ErrUnknownFormat):
			unknown = append(unknown, fmt.Errorf("%s: %w", name, err))
			s.Malformed(name, err)
		case errors.Is(err, io.ErrUnexpectedEOF):
			s.Malformed(name, errors.New("its compressed data ends too soon"))
		case isDamaged(err):
			s.Malformed(name, errors.New("its compressed data is damaged, so the rest of it cannot be read"))
		case err != nil:
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	if len(unknown) == len(names) {
		return errors.Join(unknown...)
	}
	return nil
}

func isDamaged(err error) bool {
	_, isCorrupt := errors.AsType[flate.CorruptInputError](err)
	return isCorrupt || errors.Is(err, gzip.ErrChecksum) || errors.Is(err, gzip.ErrHeader)
}

func (s *Session) readFile(ctx context.Context, name string, stdin io.Reader, meter *meter) error {
	if name == "-" {
		meter.input = stdin
		return s.readUnpacked(ctx, "standard input", meter)
	}
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	meter.input = file
	return s.readUnpacked(ctx, name, meter)
}

func (s *Session) readUnpacked(ctx context.Context, name string, input io.Reader) error {
	const gzipMagic = "\x1f\x8b"
	buffered := bufio.NewReader(input)
	if head, _ := buffered.Peek(len(gzipMagic)); string(head) != gzipMagic { // the next read meets any error again
		return capture.Read(ctx, name, buffered, s)
	}
	unpacked, err := gzip.NewReader(buffered)
	if err != nil {
		return err
	}
	return capture.Read(ctx, name, unpacked, s)
}

// A meter counts the bytes of all files.
type meter struct {
	input       io.Reader
	done, total int64
	progress    func(done, total int64)
}

func (m *meter) Read(p []byte) (int, error) {
	n, err := m.input.Read(p)
	m.done += int64(n)
	m.progress(m.done, m.total)
	return n, err
}
