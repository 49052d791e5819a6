package conformance_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/lane"
	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

// toy is a lane for a language whose every line is "def NAME". It is sound but
// for its one fault, which is named after the check that must find it.
type toy struct {
	fault string
	seen  map[string]string
}

func (t *toy) Describe() lane.Description {
	if t.fault == "handshake" {
		return lane.Description{Name: "misnamed", Version: "1", Sources: []string{"*.toy"}}
	}
	return lane.Description{Name: "toy", Version: "1", Sources: []string{"*.toy"}}
}

func (t *toy) Samples() []lane.Sample {
	if t.fault == "samples" {
		return nil
	}
	return []lane.Sample{{
		Name:     "two files",
		Files:    map[string]string{"a.toy": "def first\ndef second\n", "b.toy": "def first\ndef third\n"},
		Expected: []string{"symbol a.toy#first def L1", "symbol a.toy#second def L2", "symbol b.toy#first def L1", "symbol b.toy#third def L2"},
	}}
}

func (t *toy) Analyze(_ context.Context, run *lane.Run) error {
	for _, file := range run.Files {
		content, err := run.Read(file.Path)
		if err != nil {
			return err
		}
		text, err := t.text(file.Path, content)
		if err != nil {
			return err
		}
		run.Emit(t.shard(file.Path, text))
	}
	return nil
}

func (t *toy) text(path string, content []byte) (string, error) {
	text := string(fact.Text(content))
	switch {
	case t.fault == "empty-files" && text == "",
		t.fault == "broken-files" && strings.Contains(text, "\x00"),
		t.fault == "non-utf8-files" && !utf8.ValidString(text):
		return "", fmt.Errorf("cannot parse %s", path)
	case t.fault == "byte-order-marks":
		return string(content), nil
	case t.fault == "odd-paths" && strings.Contains(path, " "):
		return "", nil
	case t.fault == "incremental" && t.seen[path] != "":
		return t.seen[path], nil
	}
	t.seen[path] = text
	return text, nil
}

func (t *toy) shard(path, text string) *fact.Shard {
	shard, lines, offset := &fact.Shard{Key: path, File: path}, fact.NewLines(text), 0
	for line := range strings.Lines(text) {
		start := offset
		offset += len(line)
		if line = strings.TrimSuffix(line, "\n"); t.fault != "crlf-files" {
			line = strings.TrimSuffix(line, "\r")
		}
		if name, ok := strings.CutPrefix(line, "def "); ok && name != "" && !strings.Contains(text[:start], line) {
			shard.Declarations = append(shard.Declarations, t.declaration(path, name, lines.Span(start, start+len(line))))
		}
	}
	return shard
}

func (t *toy) declaration(path, name string, span fact.Span) fact.Declaration {
	d := fact.Declaration{ID: "symbol:" + path + "#" + name, Name: name, Kind: "def", Span: span}
	switch t.fault {
	case "valid-shards":
		d.Parent = "symbol:nobody"
	case "spans":
		d.Span.End, d.Span.EndColumn = d.Span.End-2, d.Span.EndColumn-2
	case "unique-ids":
		d.ID = "symbol:" + name
	case "stable-ids":
		d.ID += fmt.Sprint(span.Line)
	case "expected-facts":
		d.Kind = "function"
	case "determinism":
		d.Signature = fmt.Sprint(os.Getpid())
	}
	return d
}

// tampering adds the faults that a lane built on the SDK cannot have.
type tampering struct {
	wire.Service
	fault string
	sent  atomic.Pointer[map[string]string]
}

func (s *tampering) Analyze(ctx context.Context, request *wire.AnalyzeRequest, send func(*wire.AnalyzeResponse) error) error {
	if sent := s.sent.Load(); s.fault == "cancellation" && sent != nil {
		request.Held = *sent // it trusts that whatever it sent arrived
	}
	for i := range request.Files {
		request.Files[i].Inline = request.Files[i].Inline && s.fault != "inline-content"
	}
	return s.Service.Analyze(ctx, request, func(response *wire.AnalyzeResponse) error {
		if response.Done != nil && s.fault == "deleted-files" {
			response.Done.Gone = nil
		}
		sent := map[string]string{}
		for _, encoded := range response.Shards {
			shard, _ := wire.DecodeShard(encoded)
			sent[shard.Key] = wire.Hash(encoded)
		}
		s.sent.Store(&sent)
		return send(response)
	})
}

func serveToy(fault string) {
	if fault == "exit-with-host" {
		never, held, _ := os.Pipe()
		defer func() { _ = held.Close() }()
		os.Stdin = never
	}
	wire.Serve(&tampering{fault: fault, Service: lane.Local(func() *toy { return &toy{fault, map[string]string{}} })})
}
