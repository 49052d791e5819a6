package store

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"

	"github.com/klauspost/compress/s2"
)

// sizeBytes is the room that an entry's full size takes after its compressed stream.
const sizeBytes = 8

// WriteCompressed is WriteWith for an entry that is large and repetitive.
func (c Cache) WriteCompressed(name string, write func(io.Writer) error) {
	c.WriteWith(name, func(to io.Writer) error {
		compressor := s2.NewWriter(to, s2.WriterConcurrency(1))
		counter := &countingWriter{to: compressor}
		if err := errors.Join(write(counter), compressor.Close()); err != nil {
			return err
		}
		return binary.Write(to, binary.LittleEndian, counter.written)
	})
}

// A Compressed gives back what WriteCompressed was given, unpacking only as much as is read.
type Compressed struct {
	*bufio.Reader
	unread *io.LimitedReader
}

// OpenCompressed returns nil if there is no such entry.
func (c Cache) OpenCompressed(name string) *Compressed {
	stored := c.Read(name)
	end := len(stored) - sizeBytes
	if end < 0 {
		return nil
	}
	// Read has checked the entry's own checksum.
	unpacked := s2.NewReader(bytes.NewReader(stored[:end]), s2.ReaderIgnoreCRC())
	unread := &io.LimitedReader{R: unpacked, N: int64(binary.LittleEndian.Uint64(stored[end:]))}
	return &Compressed{bufio.NewReader(unread), unread}
}

// Rest returns all that has not been read. It starts on a multiple of eight.
func (c *Compressed) Rest() ([]byte, error) {
	rest := make([]byte, int64(c.Buffered())+c.unread.N)
	_, err := io.ReadFull(c, rest)
	return rest, err
}

type countingWriter struct {
	to      io.Writer
	written uint64
}

func (w *countingWriter) Write(p []byte) (int, error) {
	w.written += uint64(len(p))
	return w.to.Write(p)
}
