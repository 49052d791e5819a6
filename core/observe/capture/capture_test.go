package capture

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"golang.org/x/text/encoding/unicode"
)

// A log is a Sink that writes down each query and each fault.
type log []string

func (l *log) Span(s *Span)                      { *l = append(*l, s.Service+" "+s.SQL) }
func (l *log) Request(r *Request)                { *l = append(*l, r.URL.String()) }
func (l *log) Malformed(place string, why error) { *l = append(*l, place+": "+why.Error()) }

func resource(sql string) string {
	return `{"resource":{"attributes":[{"key":"service.name","value":{"stringValue":"shop"}}]},"scopeSpans":[{"spans":[` +
		`{"traceId":"0102030405060708090a0b0c0d0e0f10","spanId":"0102030405060708","kind":3,` +
		`"attributes":[{"key":"db.statement","value":{"stringValue":"` + sql + `"}}]}]}]}`
}

func batch(sql string) string { return `{"resourceSpans":[` + resource(sql) + `]}` }

func binaryBatch(t testing.TB, sql string) string {
	traces, err := new(ptrace.JSONUnmarshaler).UnmarshalTraces([]byte(batch(sql)))
	if err != nil {
		t.Fatal(err)
	}
	content, _ := new(ptrace.ProtoMarshaler).MarshalTraces(traces)
	return string(content)
}

func framed(record string) string {
	return string(binary.BigEndian.AppendUint32(nil, uint32(len(record)))) + record
}

func TestEveryWayToSaveTracesGivesTheSameSpans(t *testing.T) {
	a, b := batch("a"), batch("b")
	var indented bytes.Buffer
	_ = json.Indent(&indented, []byte(`{"resourceSpans":[`+resource("a")+","+resource("b")+"]}"), "", "  ")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(a + "\r\n" + b + "\r\n")
	for name, content := range map[string]string{
		"lines":                 a + "\n" + b + "\n",
		"blank lines, no end":   "\n" + a + "\n\n" + b,
		"byte order mark, CRLF": "\ufeff" + a + "\r\n" + b + "\r\n",
		"UTF-16":                utf16,
		"indented":              indented.String(),
		"zeros before it":       strings.Repeat("\x00", 1000) + a + "\n" + b,
		"other signals":         a + "\n" + `{"resourceMetrics":[]}` + "\n" + b,
		"logging exporter":      "[otel] INFO Exporter - " + resource("a") + "\n" + resource("b"),
		"a very long line":      strings.Replace(a, "[", "["+strings.Repeat(" ", 2*lineBufferBytes), 1) + "\n" + b,
		"protobuf":              binaryBatch(t, "a") + binaryBatch(t, "b"),
		"framed protobuf":       framed(binaryBatch(t, "a")) + framed(binaryBatch(t, "b")),
	} {
		var got log
		if err := Read(t.Context(), "f", strings.NewReader(content), &got); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		if diff := cmp.Diff(log{"shop a", "shop b"}, got); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestAMalformedRecordIsNamedAndTheRestIsRead(t *testing.T) {
	a, b, binaryA := batch("a"), batch("b"), binaryBatch(t, "a")
	for content, want := range map[string]log{
		a[:40] + "\n" + b:                                         {"f:1: it is not valid JSON", "shop b"},
		a + "\nSECRET\n" + b:                                      {"shop a", "f:2: it is not valid JSON", "shop b"},
		"\x00\x12\xff\n" + b:                                      {"f:1: it is not valid JSON", "shop b"},
		a + a + "\n" + b:                                          {"f:1: it is not valid JSON", "shop b"},
		`{"name":"SECRET"}` + "\n" + b:                            {"f:1: it is no OTLP batch of spans", "shop b"},
		strings.Replace(a, "0102", "SECRET", 1) + "\n" + b:        {"f:1: it is no OTLP batch of spans", "shop b"},
		strings.Replace(a, `"spanId"`, `"otherId"`, 1) + "\n" + b: {"f:1: a span in it has no id", "shop b"},
		framed("\xff\xff") + framed(binaryA):                      {"f, byte 0: it is no OTLP batch in protobuf", "shop a"},
		framed(binaryA) + framed(binaryA)[:9]:                     {"shop a", fmt.Sprintf("f, byte %d: the file ends in the middle of it", 4+len(binaryA))},
		"{\n\"resourceSpans\": [" + resource("a") + ", {":         {"shop a", "f, byte 281: the file ends in the middle of it"},
	} {
		var got log
		if err := Read(t.Context(), "f", strings.NewReader(content), &got); err != nil {
			t.Errorf("%q: %v", content, err)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%q:\n%s", content, diff)
		}
	}
}

func TestAFileWithoutRecordsIsAnError(t *testing.T) {
	for _, content := range []string{"", "\n", "some notes\n", "{\n  \"name\": \"shop\"\n}\n", "[1]", "\x00\x00"} {
		if err := Read(t.Context(), "f", strings.NewReader(content), new(log)); !errors.Is(err, ErrUnknownFormat) {
			t.Errorf("%q gave %v", content, err)
		}
	}
}

func TestNestingDoesNotOverflowTheStack(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(8 << 20))
	content := "{\n" + strings.Repeat(`"log":{`, 200_000)
	if err := Read(t.Context(), "f", strings.NewReader(content), new(log)); !errors.Is(err, ErrUnknownFormat) {
		t.Error(err)
	}
}

func TestReceiver(t *testing.T) {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, _ = io.WriteString(packer, binaryBatch(t, "packed"))
	_ = packer.Close()
	const jsonType, binaryType = "application/json; charset=utf-8", "application/x-protobuf"
	var got log
	receiver := &Receiver{Sink: &got, Lock: new(sync.Mutex)}
	for _, c := range []struct {
		url, mediaType, body string
		header               []string
		status               int
	}{
		{"localhost:4318/v1/traces", jsonType, batch("text"), nil, 200},
		{"127.0.0.1:4318/v1/traces", binaryType, packed.String(), []string{"Content-Encoding", "gzip"}, 200},
		{"localhost/v1/metrics", binaryType, "dropped", nil, 200},
		{"localhost/v1/traces", jsonType, "{", nil, 400},
		{"localhost/v1/traces", "text/plain", batch("from a form"), nil, 415},
		{"localhost/v1/traces", jsonType, batch("from a page"), []string{"Origin", "http://page.test"}, 403},
		{"rebound.test/v1/traces", jsonType, batch("by another name"), nil, 403},
		{"localhost/", jsonType, batch("lost"), nil, 404},
	} {
		request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "http://"+c.url, strings.NewReader(c.body))
		for header := range slices.Chunk(append(c.header, "Content-Type", c.mediaType), 2) {
			request.Header.Set(header[0], header[1])
		}
		response := httptest.NewRecorder()
		if receiver.ServeHTTP(response, request); response.Code != c.status {
			t.Errorf("%s as %s gave %d, want %d", c.url, c.mediaType, response.Code, c.status)
		}
	}
	if diff := cmp.Diff(log{"shop text", "shop packed", "request 3: it is not valid JSON"}, got); diff != "" {
		t.Error(diff)
	}
}
