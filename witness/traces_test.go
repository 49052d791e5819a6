//go:build unix

package witness

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.opentelemetry.io/collector/pdata/ptrace"
)

// A receiver takes an application's traces. It stands before `cascade observe` so that the test can tell when a
// request's spans have arrived, and can show their SQL, which Cascade does not keep.
type receiver struct {
	url string

	mu      sync.Mutex
	batches []ptrace.Traces
	spans   map[[16]byte][]ptrace.Span
}

func startReceiver(t *testing.T) *receiver {
	r := &receiver{spans: map[[16]byte][]ptrace.Span{}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, err := io.ReadAll(request.Body)
		if err != nil {
			return // the application was stopped
		}
		batch, err := new(ptrace.ProtoUnmarshaler).UnmarshalTraces(body)
		if err != nil {
			t.Errorf("%s was sent no traces: %v", request.URL, err)
			return
		}
		r.add(batch)
		w.Header().Set("Content-Type", "application/x-protobuf")
	}))
	t.Cleanup(server.Close)
	r.url = server.URL
	return r
}

func (r *receiver) add(batch ptrace.Traces) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.batches = append(r.batches, batch)
	for _, resource := range batch.ResourceSpans().All() {
		for _, scope := range resource.ScopeSpans().All() {
			for _, span := range scope.Spans().All() {
				r.spans[span.TraceID()] = append(r.spans[span.TraceID()], span)
			}
		}
	}
}

func traceID(request int) [16]byte {
	var id [16]byte
	binary.BigEndian.PutUint64(id[8:], uint64(request+1))
	return id
}

func (r *receiver) spansOf(c call) []ptrace.Span {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.spans[c.trace])
}

// awaitServerSpan returns when the server has done with a request, which may be after it has answered.
func (r *receiver) awaitServerSpan(t *testing.T, c call) {
	deadline := time.Now().Add(patience)
	for !slices.ContainsFunc(r.spansOf(c), func(s ptrace.Span) bool { return s.Kind() == ptrace.SpanKindServer }) {
		if time.Now().After(deadline) {
			t.Fatalf("%s left no server span: the application is not instrumented", c)
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// dropStartUp removes the spans that began before the first request was sent, and belong to no request.
func (r *receiver) dropStartUp(ready time.Time, calls []call) {
	r.mu.Lock()
	defer r.mu.Unlock()
	isStartUp := func(span ptrace.Span) bool {
		return span.StartTimestamp().AsTime().Before(ready) &&
			!slices.ContainsFunc(calls, func(c call) bool { return c.trace == span.TraceID() })
	}
	for _, batch := range r.batches {
		for _, resource := range batch.ResourceSpans().All() {
			for _, scope := range resource.ScopeSpans().All() {
				scope.Spans().RemoveIf(isStartUp)
			}
		}
	}
}

// save writes the traces as OTLP JSON lines.
func (r *receiver) save(t *testing.T, file string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	var lines []byte
	for _, batch := range r.batches {
		line, err := new(ptrace.JSONMarshaler).MarshalTraces(batch)
		must(t, err)
		lines = append(append(lines, line...), '\n')
	}
	must(t, os.WriteFile(file, lines, 0o644))
}

// transcript lists the SQL and the changes of each call, for a person who looks into a failure.
func (r *receiver) transcript(calls []call) string {
	var text strings.Builder
	for _, c := range calls {
		fmt.Fprintln(&text, c, c.body)
		spans := r.spansOf(c)
		slices.SortStableFunc(spans, func(a, b ptrace.Span) int {
			return cmp.Compare(a.StartTimestamp(), b.StartTimestamp())
		})
		for _, span := range spans {
			sql, ok := span.Attributes().Get("db.query.text")
			if !ok {
				sql, ok = span.Attributes().Get("db.statement")
			}
			if ok {
				fmt.Fprintln(&text, "   ", strings.Join(strings.Fields(sql.Str()), " "))
			}
		}
		if len(c.changes) > 0 {
			fmt.Fprintln(&text, "    --", c.changes)
		}
	}
	return text.String()
}
