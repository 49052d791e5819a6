package observe

import (
	"cmp"
	"hash/maphash"

	"github.com/cascade-graph/cascade/core/analysis/data"
	"github.com/cascade-graph/cascade/core/analysis/web"
	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/observe/capture"
)

// maxExamples bounds the malformed records that are named.
const maxExamples = 20

// A Session gathers recordings. It is a capture.Sink, and is not safe for concurrent use.
type Session struct {
	graph    *graph.Graph
	routes   *web.Routes
	resolver *data.Resolver
	names    *nameIndex
	seed     maphash.Seed

	records recordStore
	starts  startTable
	queries queryTable
	visits  map[visit]int

	predictions map[graph.Ref]*prediction
	touches     map[touchKey]touches
	read        Read
	// err is the first failure to keep a record.
	err error
}

// Read counts the input.
type Read struct {
	Spans    int `json:"spans"`
	Requests int `json:"requests"`
	// Malformed counts records, and Examples names the first of them.
	Malformed int      `json:"malformed"`
	Examples  []string `json:"-"`
}

// NewSession returns a Session that must be closed.
func NewSession(g *graph.Graph) (*Session, error) {
	routes, err := web.OpenRoutes(g)
	if err != nil {
		return nil, err
	}
	resolver, err := data.NewResolver(g)
	if err != nil {
		return nil, err
	}
	return &Session{
		graph: g, routes: routes, resolver: resolver, names: newNameIndex(g), seed: maphash.MakeSeed(),
		visits: map[visit]int{}, predictions: map[graph.Ref]*prediction{}, touches: map[touchKey]touches{},
	}, nil
}

// Close removes the temporary file.
func (s *Session) Close() error { return s.records.close() }

// Read counts what the session has been given so far.
func (s *Session) Read() Read { return s.read }

// Malformed counts a record that could not be read.
func (s *Session) Malformed(place string, reason error) {
	s.read.Malformed++
	if len(s.read.Examples) < maxExamples {
		s.read.Examples = append(s.read.Examples, place+": "+reason.Error())
	}
}

// Span reduces a span to a record.
func (s *Session) Span(span *capture.Span) {
	type spanID struct {
		trace [16]byte
		span  [8]byte
	}
	s.read.Spans++
	r := record{
		id:     maphash.Comparable(s.seed, spanID{span.Trace, span.ID}),
		parent: maphash.Comparable(s.seed, spanID{span.Trace, span.Parent}),
	}
	if query, isQuery := s.queries.add(span, s.seed); isQuery {
		r.kind, r.value = querySpan, query
	} else if start, isStart := s.startOf(span); isStart {
		r.kind, r.value = startSpan, s.starts.add(start)
	} else if around, isAround := s.names.around(span.Function); isAround {
		r.kind, r.value = aroundSpan, int32(around)
	} else if span.Role == capture.Sends {
		r.kind = sendingSpan
	}
	s.err = cmp.Or(s.err, s.records.add(maphash.Comparable(s.seed, span.Trace), r))
}

func (s *Session) nodes(ids []string) (nodes []graph.Ref) {
	for _, id := range ids {
		if n, found := s.graph.Find(id); found {
			nodes = append(nodes, n)
		}
	}
	return nodes
}
