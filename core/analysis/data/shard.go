package data

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/lineage"
	"github.com/cascade-graph/cascade/core/sql/query"
	"github.com/cascade-graph/cascade/core/sql/schema"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

const schemaRemedy = "name the schema with --ddl, or take a snapshot with `cascade catalog fetch`"

// A boundShard is one shard's share of the data layer. It names tables by id
// only, so it outlives a world for as long as the shape stays.
type boundShard struct {
	shape   uint64
	leftOut []int
	file    string
	part    *graph.Part
	loose   []looseLink
	// effects are the ids of those that its statements set off.
	effects []string
	count   Count
	encoded []byte
}

type shardBinder struct {
	*boundShard
	world  *world
	shard  *fact.Shard
	parser *Parser
}

func (w *world) bind(shard *fact.Shard, leftOut []int, parser *Parser) *boundShard {
	b := shardBinder{
		&boundShard{shape: w.shape, leftOut: leftOut, file: shard.File, part: &graph.Part{}}, w, shard, parser,
	}
	source := Source{
		App: shard.App, File: shard.File, Tables: shard.Tables, Runs: RunsOf(shard), Migration: shard.Migration,
	}
	for i := range shard.Statements {
		if _, lost := slices.BinarySearch(leftOut, i); !lost {
			b.statement(&shard.Statements[i])
			source.Statements = append(source.Statements, shard.Statements[i])
		}
	}
	for i := range shard.Tables {
		b.mapping(&shard.Tables[i])
	}
	isRoutine := len(source.Statements) == 1 && IsRoutine(source.Statements[0].ID) // the layout holds those
	if len(source.Statements)+len(source.Tables) > 0 && !isRoutine || source.Migration != nil {
		b.encoded = encode(source)
	}
	return b.boundShard
}

func (b shardBinder) statement(s *fact.Statement) {
	scope := b.world.scopes.Of(b.shard.App, s.DataSource)
	renderings := b.parser.Renderings(s, scope)
	watched := &watchedScope{Scope: scope}
	result := lineage.Resolve(s, renderings, watched)
	b.gradeConditional(s, result.Uses, scope)
	b.part.Nodes = append(b.part.Nodes, graph.Node{
		ID: s.ID, Kind: graph.KindStatement, Name: cmp.Or(s.Name, strings.TrimPrefix(s.ID, fact.StatementPrefix)),
		File: b.file, Span: s.Span,
		Signature: brief(s, scope, result), App: b.shard.App, Specializes: s.Specializes, Digest: s.Digest,
		Flags: flag(graph.Shared, s.Shared),
	})
	if s.Specializes == "" && !s.Shared {
		b.part.Links = append(b.part.Links, graph.Link{
			From: graph.FileID(b.file), To: s.ID, Type: graph.Contains, Line: s.Span.Line,
		})
	}
	link := graph.Link{From: s.ID, Line: s.Span.Line}
	if link.Line > 0 {
		link.File = b.file
	}
	for _, edge := range b.world.linksToEffects(link, result.Uses, result.Updated) {
		b.part.Links, b.effects = append(b.part.Links, edge), append(b.effects, edge.To)
	}
	unknownProcedures := b.linkRoutines(link, s, renderings, result.Uses, scope)
	b.part.Links = slices.Grow(b.part.Links, len(result.Uses))
	for _, use := range result.Uses {
		link.Type, link.Grade, link.Rule = edgeType(use.Mode), use.Grade, use.Rule
		link.Flags = flag(graph.Implicit, use.Implicit) | flag(graph.Unchanged, use.Unchanged)
		b.link(link, use.Target, scope)
	}
	for _, join := range result.Joins {
		joins := graph.Link{Type: graph.Joins, File: b.file, Line: s.Span.Line, Rule: cmp.Or(s.Specializes, s.ID)}
		b.join(joins, join, scope)
	}
	gap := graph.Gap{From: s.ID, App: b.shard.App, File: b.file, Line: s.Span.Line}
	b.textGaps(gap, s, renderings, unknownProcedures)
	b.schemaGaps(gap, result, renderings, scope)
	if watched.fitTooMany {
		b.capGap(gap, schema.PatternMatches)
	}
}

// gradeConditional lowers the uses that the statement's certain SQL lacks.
func (b shardBinder) gradeConditional(s *fact.Statement, uses []lineage.Use, scope *schema.Scope) {
	if s.Certain == nil {
		return
	}
	always := *s
	always.SQL = s.Certain
	certain := lineage.Resolve(&always, b.parser.Renderings(&always, scope), scope).Uses
	for i, use := range uses {
		isSure := func(other lineage.Use) bool {
			return other.Target == use.Target && other.Mode == use.Mode && other.Grade == graph.Exact
		}
		if !slices.ContainsFunc(certain, isSure) {
			uses[i].Grade = min(use.Grade, graph.SoundSet)
		}
	}
}

// A watchedScope notes whether a name was left without tables because too many fit it.
type watchedScope struct {
	*schema.Scope
	fitTooMany bool
}

func (w *watchedScope) Find(name catalog.Name) ([]*catalog.Table, graph.Grade) {
	tables, grade := w.Scope.Find(name)
	w.fitTooMany = w.fitTooMany || tables == nil && w.FitsTooMany(name)
	return tables, grade
}

func (b shardBinder) capGap(gap graph.Gap, exceeded fact.Cap) {
	reached := exceeded.Gap(gap.From, gap.Line)
	gap.Kind, gap.Name, gap.Reason = reached.Kind, reached.Name, reached.Reason
	b.part.Gaps = append(b.part.Gaps, gap)
}

func edgeType(mode fact.Mode) graph.EdgeType {
	switch mode {
	case fact.Read:
		return graph.Reads
	case fact.Delete:
		return graph.Deletes
	default:
		return graph.Writes
	}
}

// brief is the start of the SQL, or else what the statement does to which tables.
func brief(s *fact.Statement, scope *schema.Scope, result lineage.Result) string {
	if len(s.SQL) > 0 && len(s.Accesses) == 0 {
		return query.Brief(s.SQL[0], scope.Dialect())
	}
	var actions []string
	for _, use := range result.Uses {
		if use.Column == "" && len(actions) < 6 {
			actions = append(actions, string(use.Mode)+" "+use.Table.Name.String())
		}
	}
	return strings.Join(actions, ", ")
}

func (b shardBinder) link(link graph.Link, to lineage.Target, scope *schema.Scope) {
	link.To = b.world.idOf(to.Table, to.Column)
	if link.To != "" {
		b.part.Links = append(b.part.Links, link)
	} else if to.Column != query.Star || to.Table.Open {
		b.loose = append(b.loose, looseLink{link: link, to: b.world.looseEnd(to, scope)})
	}
}

func (b shardBinder) join(link graph.Link, ends [2]lineage.Target, scope *schema.Scope) {
	link.From = b.world.idOf(ends[0].Table, ends[0].Column)
	if link.From != "" {
		b.link(link, ends[1], scope)
		return
	}
	b.loose = append(b.loose, looseLink{
		link: link, from: new(b.world.looseEnd(ends[0], scope)), to: b.world.looseEnd(ends[1], scope),
	})
}

func (b shardBinder) mapping(t *fact.Table) {
	scope := b.world.scopes.Of(b.shard.App, t.DataSource)
	name := catalog.ParseName(t.Name)
	tables, _ := scope.Find(name)
	if tables == nil && name.Name != "" {
		tables = []*catalog.Table{{Name: catalog.ParseName(strings.ToLower(t.Name)), Origin: catalog.Undeclared}}
	}
	for _, table := range tables {
		if t.Entity != "" {
			link := graph.Link{From: t.Entity, Type: graph.Maps, File: b.file, Line: t.Line}
			b.link(link, lineage.Target{Table: table}, scope)
		}
		for _, c := range t.Columns {
			if c.Field != "" && c.Name != "" {
				b.link(graph.Link{From: c.Field, Type: graph.Maps, Line: c.Line},
					lineage.Target{Table: table, Column: catalog.Unquote(c.Name)}, scope)
			}
		}
	}
}

// textGaps reports what the SQL's text leaves unknown, and counts the statement.
func (b shardBinder) textGaps(gap graph.Gap, s *fact.Statement, renderings []*query.Parsed, calls []string) {
	var holes []string
	var failure error
	understood := false
	for _, parsed := range renderings {
		holes = append(holes, parsed.Holes...)
		understood = understood || parsed.Err == nil
		if parsed.Cap == nil {
			failure = cmp.Or(failure, parsed.Err)
			continue
		}
		b.capGap(gap, *parsed.Cap)
	}
	add := func(kind fact.GapKind, names []string, reason string) {
		gap.Kind, gap.Reason = kind, reason
		gap.Name = strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), ", ")
		b.part.Gaps = append(b.part.Gaps, gap)
	}
	if holes != nil {
		add(fact.GapHole, holes, "text spliced in at run time may name more tables and columns")
	}
	if calls != nil {
		add(fact.GapStatement, calls, "no schema file defines this stored procedure")
	}
	if failure != nil && understood {
		add(fact.GapSQL, nil, "one branch of the SQL does not parse, so its names are guesses: "+failure.Error())
	} else if failure != nil {
		add(fact.GapSQL, nil, "the SQL does not parse, so its names are guesses: "+failure.Error())
	}
	switch {
	case s.Specializes != "" || renderings == nil:
	case understood:
		b.count.Parsed++
	default:
		b.count.Failed++
	}
}

func (b shardBinder) schemaGaps(gap graph.Gap, result lineage.Result, renderings []*query.Parsed, scope *schema.Scope) {
	gap.Kind = fact.GapSchema
	hasSchema := len(scope.Databases()) > 0
	for _, p := range result.Problems {
		gap.Name, gap.Reason, gap.Remedy = p.Name, p.String(), "`cascade check` lists the names that do not fit"
		switch {
		case p.Kind == lineage.MissingValue || p.Kind == lineage.WrongWidth ||
			p.Kind == lineage.NoTable && (!hasSchema || creates(renderings, p.Name)):
			continue
		case p.Kind == lineage.NoColumn && p.Doubtful: // a hole, which has its own gap, or another branch provides it
			continue
		case p.Kind == lineage.NoTable || p.Kind == lineage.Unsettled:
			gap.Remedy = schemaRemedy
		}
		b.part.Gaps = append(b.part.Gaps, gap)
	}
	for _, use := range result.Uses {
		if use.Column == query.Star && use.Table.Origin == catalog.Undeclared && !hasSchema {
			gap.Name, gap.Remedy = use.Table.Name.String(), schemaRemedy
			gap.Reason = "it touches every column of a table whose columns are not all known"
			b.part.Gaps = append(b.part.Gaps, gap)
		}
	}
}

// creates reports whether a statement makes the table for itself.
func creates(renderings []*query.Parsed, table string) bool {
	return slices.ContainsFunc(renderings, func(parsed *query.Parsed) bool {
		return slices.ContainsFunc(parsed.Creates, func(name string) bool { return catalog.SameName(name, table) })
	})
}
