package capture

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"go.opentelemetry.io/collector/pdata/ptrace"
)

var (
	errNotProtobuf = errors.New("it is no OTLP batch in protobuf")
	errCutShort    = errors.New("the file ends in the middle of it")
)

// protobuf reads batches that follow each other directly, or each after its length as the Collector writes them.
// The former need no frame, because a batch is nothing but a run of its first field.
func (r *reader) protobuf(input *bufio.Reader) error {
	var record []byte
	for offset := 0; r.ctx.Err() == nil; {
		head, err := input.Peek(1 + binary.MaxVarintLen32)
		if len(head) == 0 {
			return ignoreEnd(err)
		}
		place := fmt.Sprintf(", byte %d", offset)
		frame, size := measure(head)
		if size < 0 || size > maxRecordBytes {
			r.malformed(place, errors.New("its length is damaged, so the rest of the file cannot be told apart"))
			return nil
		}
		record = slices.Grow(record[:0], frame+size)[:frame+size]
		if _, err := io.ReadFull(input, record); errors.Is(err, io.ErrUnexpectedEOF) {
			r.malformed(place, errCutShort)
			return nil
		} else if err != nil {
			return err
		}
		if err := r.protobufBatch(record[frame:]); err != nil {
			r.malformed(place, err)
		}
		offset += len(record)
	}
	return r.ctx.Err()
}

// measure returns the bytes before the next batch, and its own size. That is negative if the head gives none.
func measure(head []byte) (frame, size int) {
	const firstFieldTag, frameBytes = 0x0a, 4
	if head[0] == firstFieldTag {
		length, width := binary.Uvarint(head[1:])
		if width <= 0 {
			return 0, -1
		}
		return 0, 1 + width + int(length)
	}
	if len(head) < frameBytes {
		return frameBytes, 0
	}
	return frameBytes, int(binary.BigEndian.Uint32(head))
}

func (r *reader) protobufBatch(record []byte) error {
	traces, err := new(ptrace.ProtoUnmarshaler).UnmarshalTraces(record)
	if err != nil {
		return errNotProtobuf
	}
	return r.spans(traces)
}

func ignoreEnd(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
