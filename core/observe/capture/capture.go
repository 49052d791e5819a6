// Package capture reads what a running system recorded: OpenTelemetry traces, and a browser's HAR file.
//
// It knows formats and attribute names, and nothing of the graph. Input is read one record at a time,
// so memory depends on the largest record and not on the size of a file.
package capture

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxRecordBytes bounds one batch of spans or one entry of a HAR file.
const maxRecordBytes = 128 << 20

var errTooLarge = fmt.Errorf("it takes more than %d MB", maxRecordBytes>>20)

// A Sink takes what is read. The texts of a Span are only valid during the call.
type Sink interface {
	Span(*Span)
	Request(*Request)
	// Malformed names a record that was left out. The reason quotes nothing from it.
	Malformed(place string, reason error)
}

// ErrUnknownFormat says that a file holds not one record that could be read.
var ErrUnknownFormat = errors.New("it holds no OTLP traces (JSON or protobuf), and is no HAR file")

type reader struct {
	ctx  context.Context
	name string
	sink Sink
	// records counts those that were read.
	records int
}

// An indented document starts with a bracket on a line of its own, and a HAR file with its only key.
var documentStart = regexp.MustCompile(`^\s*\{(\s*"log"\s*:\s*\{|[ \t]*\r?\n)`)

// A line of JSON is known by its start, whatever damage lies before it.
var lineStart = regexp.MustCompile(`(?m)^\x00*\{"resource`)

// Read passes all that a file holds to the sink. The name is for the places of malformed records.
func Read(ctx context.Context, name string, input io.Reader, sink Sink) error {
	const headBytes = 64 << 10
	decoded := transform.NewReader(input, unicode.BOMOverride(encoding.Nop.NewDecoder()))
	buffered := bufio.NewReaderSize(decoded, lineBufferBytes)
	head, err := buffered.Peek(headBytes)
	if len(head) == 0 && errors.Is(err, io.EOF) {
		return ErrUnknownFormat
	}
	r := &reader{ctx: ctx, name: name, sink: sink}
	switch {
	case isProtobuf(head):
		err = r.protobuf(buffered)
	case documentStart.Match(head):
		err = r.documents(buffered, "")
	default:
		err = r.lines(buffered)
	}
	if err == nil && r.records == 0 {
		return ErrUnknownFormat
	}
	return err
}

// isProtobuf looks for a frame's length, or the tag of a field that every batch has.
func isProtobuf(head []byte) bool {
	const firstBytes = 512
	return bytes.ContainsAny(head[:min(len(head), firstBytes)], "\x00\x12") && !lineStart.Match(head)
}

func (r *reader) malformed(place string, reason error) { r.sink.Malformed(r.name+place, reason) }
