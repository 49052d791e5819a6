package e2e

import (
	"encoding/binary"
	"os"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

var spanKinds = map[string]ptrace.SpanKind{
	"server": ptrace.SpanKindServer, "client": ptrace.SpanKindClient, "internal": ptrace.SpanKindInternal,
	"producer": ptrace.SpanKindProducer, "consumer": ptrace.SpanKindConsumer,
}

// batchesOf turns an outline into one batch for each span, children first as an SDK sends them. A line is like
//
//	server service.name=shop | http.route=/orders
//
// and lies in the line above it that is indented less, whose service it inherits.
func batchesOf(outline string) []ptrace.Traces {
	type open struct {
		span    ptrace.Span
		service string
	}
	var batches []ptrace.Traces
	var above []open
	for line := range strings.Lines(outline) {
		text := strings.TrimSpace(line)
		if text == "" || text[0] == '#' {
			continue
		}
		batch := ptrace.NewTraces()
		batches, above = append(batches, batch), above[:strings.Index(line, text)/2]
		resource := batch.ResourceSpans().AppendEmpty()
		here := open{span: resource.ScopeSpans().AppendEmpty().Spans().AppendEmpty()}
		var id pcommon.SpanID
		binary.BigEndian.PutUint64(id[:], uint64(len(batches)))
		here.span.SetSpanID(id)
		here.span.SetTraceID(pcommon.TraceID(slices.Concat(id[:], id[:])))
		if len(above) > 0 {
			parent := above[len(above)-1]
			here.service = parent.service
			here.span.SetTraceID(parent.span.TraceID())
			here.span.SetParentSpanID(parent.span.SpanID())
		}
		kind, attributes, _ := strings.Cut(text, " ")
		here.span.SetKind(spanKinds[kind])
		for attribute := range strings.SplitSeq(attributes, " | ") {
			if name, value, _ := strings.Cut(attribute, "="); name == "service.name" {
				here.service = value
			} else if name != "" {
				here.span.Attributes().PutStr(name, value)
			}
		}
		resource.Resource().Attributes().PutStr("service.name", here.service)
		above = append(above, here)
	}
	slices.Reverse(batches)
	return batches
}

// encodeBatches gives JSON lines, or protobuf for a name that ends in .pb.
func encodeBatches(batches []ptrace.Traces, name string) (content []byte, err error) {
	marshaler, end := ptrace.Marshaler(new(ptrace.JSONMarshaler)), "\n"
	if strings.HasSuffix(name, ".pb") {
		marshaler, end = new(ptrace.ProtoMarshaler), ""
	}
	for _, batch := range batches {
		encoded, err := marshaler.MarshalTraces(batch)
		if err != nil {
			return nil, err
		}
		content = append(append(content, encoded...), end...)
	}
	return content, nil
}

func otlpCommand(ts *testscript.TestScript, _ bool, args []string) {
	if len(args) != 2 {
		ts.Fatalf("usage: otlp OUTLINE FILE")
	}
	content, err := encodeBatches(batchesOf(ts.ReadFile(args[0])), args[1])
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), content, 0o644))
}
