package observe

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/analysis/data"
	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/observe/capture"
	"github.com/cascade-graph/cascade/core/sql/dialect"
	"github.com/cascade-graph/cascade/core/sql/sqlscan"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// QueryBytes bounds the SQL that is held in memory.
var QueryBytes = fact.Cap{Most: 64 << 20, Of: "bytes of distinct SQL"}

// overCap stands for a query that QueryBytes had no room for.
const overCap = -1

// A sentQuery is the first text of one shape.
type sentQuery struct {
	sql     string
	dialect dialect.Dialect
	failed  bool
}

// A queryTable numbers queries by their shape, which is their text without its values.
type queryTable struct {
	all     []sentQuery
	byShape map[uint64]int32
	// byText spares most spans the work of finding their shape.
	byText map[sentQuery]int32
	bytes  int
	// textBytes is the size of byText.
	textBytes int
}

// notSQL lists the systems whose statements are in another language.
var notSQL = []string{
	"redis", "valkey", "memcached", "mongodb", "elasticsearch", "opensearch", "cassandra", "couchbase", "couchdb",
	"dynamodb", "cosmosdb", "neo4j", "hbase", "influxdb", "geode",
}

func (t *queryTable) add(span *capture.Span, seed maphash.Seed) (position int32, isQuery bool) {
	// Current names put the vendor first, as in "microsoft.sql_server", but for "oracle.db".
	system := strings.TrimSuffix(span.System, ".db")
	system = strings.ReplaceAll(system[strings.LastIndexByte(system, '.')+1:], "_", "")
	query := sentQuery{span.SQL, dialect.Named(strings.TrimSuffix(system, "database")), span.Failed}
	if query.sql == "" {
		query.sql = standIn(span.Operation, span.Table)
	}
	if query.sql == "" || slices.Contains(notSQL, system) {
		return 0, false
	}
	if !slices.Contains(dialect.Supported, query.dialect) {
		query.dialect = ""
	}
	position, isKnown := t.byText[query]
	if !isKnown {
		query.sql = strings.Clone(query.sql)
		position = t.addShape(query, seed)
		t.remember(query, position)
	}
	return position, true
}

// standIn gives SQL for a span that only names its table, as far as that can be done without naming a column.
func standIn(operation, table string) string {
	switch {
	case table == "":
		return ""
	case strings.EqualFold(operation, "select"):
		return "SELECT 1 FROM " + table
	case strings.EqualFold(operation, "delete"):
		return "DELETE FROM " + table
	}
	return operation + " " + table // counted as SQL that does not parse
}

func (t *queryTable) remember(query sentQuery, position int32) {
	const mostBytes = 4 << 20
	if t.byText == nil || t.textBytes > mostBytes {
		t.byText, t.textBytes = map[sentQuery]int32{}, 0
	}
	t.byText[query], t.textBytes = position, t.textBytes+len(query.sql)
}

func (t *queryTable) addShape(query sentQuery, seed maphash.Seed) int32 {
	shape := shapeOf(query, seed)
	if position, isKnown := t.byShape[shape]; isKnown {
		return position
	}
	if t.bytes+len(query.sql) > QueryBytes.Most {
		return overCap
	}
	if t.byShape == nil {
		t.byShape = map[uint64]int32{}
	}
	t.byShape[shape], t.all, t.bytes = int32(len(t.all)), append(t.all, query), t.bytes+len(query.sql)
	return t.byShape[shape]
}

// shapeOf leaves out values and the punctuation between them, so that lists of any length are alike.
func shapeOf(query sentQuery, seed maphash.Seed) uint64 {
	var hash maphash.Hash
	hash.SetSeed(seed)
	maphash.WriteComparable(&hash, query.dialect)
	maphash.WriteComparable(&hash, query.failed)
	afterValue, commas := false, 0
	for _, token := range sqlscan.Scan(query.sql, query.dialect, 1) {
		if token.Is(",") {
			commas++
		} else if token.Is("default") { // its place says which column gets no value
			maphash.WriteComparable(&hash, commas)
		}
		isValue := token.Kind == sqlscan.String || token.Kind == sqlscan.Number || token.Kind == sqlscan.Parameter
		if afterValue = isValue || afterValue && token.Is(",", "(", ")", "null", "true", "false"); !afterValue {
			maphash.WriteComparable(&hash, token.Text)
		}
	}
	return hash.Sum64()
}

type touchKey struct {
	app   string
	query int32
}

// touches is what one query does in the databases of one application.
type touches struct {
	all    []data.Touch
	parsed bool
}

func (s *Session) touchesOf(app string, query int32) touches {
	key := touchKey{app, query}
	found, isKnown := s.touches[key]
	if !isKnown {
		sent := s.queries.all[query]
		found.all, found.parsed = s.resolver.Touches(app, sent.dialect, sent.sql)
		if sent.failed {
			// The database may have refused a name that a request supplied, as for ORDER BY.
			found.all = slices.DeleteFunc(found.all, func(touch data.Touch) bool { return !s.isDeclared(touch.ID) })
		}
		found.parsed = found.parsed || !isAboutRows(sent)
		s.touches[key] = found
	}
	return found
}

func (s *Session) isDeclared(id string) bool {
	n, found := s.graph.Find(id)
	return found && !s.graph.Flags(n).Has(graph.Undeclared)
}

// isAboutRows tells queries from the commands of drivers and transactions, which need not parse.
func isAboutRows(query sentQuery) bool {
	first := sqlscan.Scan(query.sql, query.dialect, 1).At(0)
	return first.Is("select", "insert", "update", "delete", "with", "merge", "replace", "(")
}
