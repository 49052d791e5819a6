package capture

import (
	"cmp"
	"errors"
	"net/url"
	"strconv"
	"strings"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

// A Role is what a span does in its trace.
type Role uint8

// The roles.
const (
	Works    Role = iota
	Serves        // takes a request
	Consumes      // takes a message
	Sends         // a request, a message or a query
)

// A Span is what a graph can be held against, under whichever attribute names it came.
type Span struct {
	Trace [16]byte
	// Parent is zero at the root of a trace.
	ID, Parent [8]byte
	Role       Role
	Service    string
	Failed     bool

	// Route is the server's own pattern for Path. Either may be empty.
	Method, Route, Path string
	Port                int

	// System is the kind of database, such as "postgresql". Table and Operation stand in where there is no SQL.
	System, SQL, Table, Operation string

	// Function is a dotted name, as in "com.shop.Jobs.expire".
	Function string
	// Destination is a topic or a queue.
	Destination string
	// RemoteMethod is that of a gRPC service, as in "shop.Stock.GetLevel".
	RemoteMethod string
	// Procedure is the path of a tRPC procedure.
	Procedure string
	// Field is resolved by this span, for the GraphQL type Owner if that is known. FieldPath leads to it from the root.
	Field, Owner, FieldPath string
}

func (r *reader) spans(traces ptrace.Traces) (err error) {
	r.records++
	for _, resource := range traces.ResourceSpans().All() {
		service := text(resource.Resource().Attributes(), "service.name")
		for _, scope := range resource.ScopeSpans().All() {
			for _, span := range scope.Spans().All() {
				if span.TraceID().IsEmpty() || span.SpanID().IsEmpty() {
					err = errors.New("a span in it has no id")
					continue
				}
				r.sink.Span(new(spanOf(span, service)))
			}
		}
	}
	return err
}

var roles = map[ptrace.SpanKind]Role{
	ptrace.SpanKindServer: Serves, ptrace.SpanKindConsumer: Consumes,
	ptrace.SpanKindClient: Sends, ptrace.SpanKindProducer: Sends,
}

// spanOf takes each attribute by its current name, or else by the earlier ones.
func spanOf(span ptrace.Span, service string) Span {
	all := span.Attributes()
	s := Span{
		Trace:       span.TraceID(),
		ID:          span.SpanID(),
		Parent:      span.ParentSpanID(),
		Role:        roles[span.Kind()],
		Service:     service,
		Failed:      span.Status().Code() == ptrace.StatusCodeError || text(all, "error.type") != "",
		System:      text(all, "db.system.name", "db.system"),
		SQL:         text(all, "db.query.text", "db.statement"),
		Table:       text(all, "db.collection.name", "db.sql.table"),
		Operation:   text(all, "db.operation.name", "db.operation"),
		Function:    text(all, "code.function.name", "code.function"),
		Destination: text(all, "messaging.destination.name", "messaging.destination", "messaging.source.name"),
		Procedure:   text(all, "trpc.path"),
		Field:       text(all, "graphql.field.name"),
	}
	if namespace := text(all, "code.namespace"); namespace != "" && !strings.Contains(s.Function, ".") {
		s.Function = namespace + "." + s.Function
	}
	if s.Field != "" {
		s.Owner, s.FieldPath = text(all, "graphql.parent.name"), text(all, "graphql.field.path")
	}
	if s.Role == Serves {
		s.Method, s.Route = text(all, "http.request.method", "http.method"), text(all, "http.route")
		s.Path = pathOf(text(all, "url.path", "http.target", "url.full", "http.url"))
		s.Port, _ = strconv.Atoi(text(all, "server.port", "net.host.port"))
		// The current name holds the service too, before a slash.
		s.RemoteMethod = strings.ReplaceAll(text(all, "rpc.method"), "/", ".")
		if service := text(all, "rpc.service"); service != "" {
			s.RemoteMethod = service + "." + s.RemoteMethod
		}
	}
	return s
}

func text(attributes pcommon.Map, names ...string) string {
	for _, name := range names {
		if value, found := attributes.Get(name); found {
			return value.AsString()
		}
	}
	return ""
}

func pathOf(target string) string {
	target, _, _ = strings.Cut(target, "?")
	if strings.HasPrefix(target, "/") || target == "" {
		return target
	}
	address, err := url.Parse(target)
	if err != nil {
		return ""
	}
	return cmp.Or(address.EscapedPath(), "/")
}
