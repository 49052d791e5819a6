package capture

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"go.opentelemetry.io/collector/pdata/ptrace"
)

// lineBufferBytes is the longest line that is decoded in one piece. A longer one is streamed, which is slower.
const lineBufferBytes = 8 << 20

// padding includes the zeros that fill the start of a file which was truncated under its writer.
const padding = " \t\r\n\x00"

var (
	errNotJSON  = errors.New("it is not valid JSON")
	errNotSpans = errors.New("it is no OTLP batch of spans")
)

func (r *reader) lines(input *bufio.Reader) error {
	for number := 1; r.ctx.Err() == nil; number++ {
		line, err := input.ReadSlice('\n')
		place := fmt.Sprint(":", number)
		if errors.Is(err, bufio.ErrBufferFull) {
			rest := &restOfLine{input: input, piece: line}
			if err = r.documents(rest, place); err == nil {
				_, err = io.Copy(io.Discard, rest)
			}
		} else if line = bytes.Trim(line, padding); len(line) > 0 {
			if err := r.line(line); err != nil {
				r.malformed(place, err)
			}
		}
		if err != nil {
			return ignoreEnd(err)
		}
	}
	return r.ctx.Err()
}

// line also takes what the Java agent's logging exporter writes: one resource's spans, after a logger's prefix.
func (r *reader) line(line []byte) error {
	if start := bytes.Index(line, []byte(`{"resource":`)); start >= 0 && !bytes.Contains(line[:start], []byte("{")) {
		return r.resourceSpans(line[start:])
	}
	return r.jsonBatch(line)
}

func (r *reader) jsonBatch(record []byte) error {
	// The decoder of spans stops at the end of a value, and would pass over whatever is glued to it.
	if !json.Valid(record) {
		return errNotJSON
	}
	traces, err := new(ptrace.JSONUnmarshaler).UnmarshalTraces(record)
	if err != nil {
		return errNotSpans
	}
	if traces.ResourceSpans().Len() == 0 && !isOtherBatch(record) {
		return errNotSpans
	}
	return r.spans(traces)
}

// isOtherBatch recognises a batch without spans, or of another signal, since a Collector may write all to one file.
func isOtherBatch(record []byte) bool {
	return slices.ContainsFunc([]string{`"resourceSpans"`, `"resourceMetrics"`, `"resourceLogs"`}, func(key string) bool {
		return bytes.Contains(record, []byte(key))
	})
}

func (r *reader) resourceSpans(element []byte) error {
	return r.jsonBatch(slices.Concat([]byte(`{"resourceSpans":[`), element, []byte("]}")))
}

// A restOfLine gives a piece that was read already, and then the input up to the end of that line.
type restOfLine struct {
	input *bufio.Reader
	piece []byte
	ended bool
}

func (l *restOfLine) Read(p []byte) (int, error) {
	if len(l.piece) == 0 && !l.ended {
		var err error
		l.piece, err = l.input.ReadSlice('\n')
		if l.ended = !errors.Is(err, bufio.ErrBufferFull); l.ended && ignoreEnd(err) != nil {
			return 0, err
		}
	}
	if len(l.piece) == 0 {
		return 0, io.EOF
	}
	n := copy(p, l.piece)
	l.piece = l.piece[n:]
	return n, nil
}
