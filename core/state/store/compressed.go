package store

import (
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

// ReadCompressed returns what WriteCompressed was given, or nil. It starts on a multiple of eight.
func (c Cache) ReadCompressed(name string) []byte {
	stored := c.Read(name)
	end := len(stored) - sizeBytes
	if end < 0 {
		return nil
	}
	content := make([]byte, binary.LittleEndian.Uint64(stored[end:]))
	// Read has checked the entry's own checksum.
	if _, err := io.ReadFull(s2.NewReader(bytes.NewReader(stored[:end]), s2.ReaderIgnoreCRC()), content); err != nil {
		return nil
	}
	return content
}

type countingWriter struct {
	to      io.Writer
	written uint64
}

func (w *countingWriter) Write(p []byte) (int, error) {
	w.written += uint64(len(p))
	return w.to.Write(p)
}
