package knex

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/sqlbuild"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A branch is one relation of a relation expression such as "[owner, pets(young).toys]".
type branch struct {
	name, alias string
	// maybe is set when the expression only bounds what run time asks for.
	maybe bool
	// modifiers name those of the related model that apply, if any.
	modifiers []string
	children  []branch
}

// expression reads a relation expression, in either notation. One that is not known is bounded by allowGraph.
func (b builder) expression(v *eval.Value) []branch {
	branches, isKnown := b.branches(v)
	if isKnown {
		return branches
	}
	b.Unit().Need(v)
	allowed := b.steps.Last("allowGraph", "allowEager")
	if allowed.Args == nil {
		b.Gap(v, "the relations to load could not be followed")
		return branches
	}
	bound, _ := b.branches(b.Unit().Arg(allowed.Args, 0))
	for _, one := range bound {
		one.maybe = true
		branches = append(branches, one)
	}
	return branches
}

func (b builder) branches(v *eval.Value) (all []branch, isKnown bool) {
	u := b.Unit()
	isKnown = true
	u.Need(v)
	for _, v := range eval.OneOf(b.Elements(v)...).Alternatives() {
		switch {
		case v.Kind == eval.String:
			isKnown = isKnown && !fact.HasHole(v.Text)
			words := expressionWord.FindAllString(v.Text, -1)
			all = append(all, parseBranches(&words)...)
		case v.Kind == eval.Object:
			unknown := b.Entries(v, func(_ ormcall.Query, p eval.Prop) {
				if value := u.Value(p); !strings.HasPrefix(p.Name, "$") && !ormcall.Off(value) {
					children, _ := b.branches(ormcall.Only(value, eval.Object))
					name := cmp.Or(ormcall.Text(u.Member(value, "$relation")), p.Name)
					all = append(all, branch{name: name, alias: p.Name, maybe: p.Maybe, children: children})
				}
			})
			isKnown = isKnown && unknown == nil
		case v.Kind != eval.Literal:
			isKnown = false
		}
	}
	return all, isKnown
}

var expressionWord = regexp.MustCompile(`\$\{[^}]*\}|\([^)]*\)|[\w$]+|[\[\],.]`)

var modifierName = regexp.MustCompile(`[\w$]+`)

// parseBranches reads one relation with what follows its dot, or a list of them in brackets.
func parseBranches(words *[]string) (all []branch) {
	take := func() (word string) {
		if len(*words) > 0 {
			word, *words = (*words)[0], (*words)[1:]
		}
		return word
	}
	next := func() string { return append(slices.Clip(*words), "")[0] }
	first := take()
	if first == "[" {
		for next() != "]" && next() != "" {
			all = append(all, parseBranches(words)...)
		}
		take()
		return all
	}
	one := branch{name: first, alias: first}
	if strings.HasPrefix(next(), "(") {
		one.modifiers = modifierName.FindAllString(take(), -1)
	}
	if next() == "as" {
		take()
		one.alias = take()
	}
	if next() == "." {
		take()
		one.children = parseBranches(words)
	}
	if first == "," || first == "" || fact.HasHole(first) {
		return nil
	}
	return []branch{one}
}

// graph loads the relations of an expression. Those that are joined can be named by the query's other steps.
func (b builder) graph(m *model, branches []branch, isJoined bool) {
	if isJoined {
		b.joinRelated(m, branches, "", eval.Undefined)
	}
	for _, one := range branches {
		b.Related = append(b.Related, one.alias)
	}
	b.load(b.reader.Query, m, branches)
}

func (b builder) load(q ormcall.Query, m *model, branches []branch) {
	for _, one := range branches {
		rel, ok := b.relationOf(m, one)
		if !ok {
			continue
		}
		outer := b.reader.Query
		b.reader.Query = q.Maybe(one.maybe)
		b.link(rel, true)
		for _, name := range one.modifiers {
			b.filter(rel, b.Unit().Member(rel.target.static("modifiers"), name))
		}
		// Whatever modifies the relation's query may select fewer columns.
		isWhole := one.modifiers == nil && rel.modify.Absent() && !b.steps.Has("modifyGraph", "modifyEager")
		row := b.Maybe(!isWhole).Rule("relation")
		row.Touch(fact.Read, b.Casing.Apply(rel.target.table), fact.AllColumns)
		for _, extra := range rel.extras {
			row.Touch(fact.Read, b.Casing.Apply(rel.through), b.Casing.Apply(extra.column))
		}
		b.load(b.reader.Query, rel.target, one.children)
		b.reader.Query = outer
	}
}

func (b builder) relationOf(m *model, one branch) (relation, bool) {
	rel, isRelation := m.relation(one.name)
	switch mappings := m.static("relationMappings"); {
	case isRelation && rel.target != nil:
		return rel, true
	case isRelation || mappings.Kind != eval.Object:
		b.Gap(eval.Anything, "the model at the other end of "+one.name+" is not known")
	case !one.maybe:
		b.Doubting("the expression may never be used with this model").
			Fault(m.class.Node.Text() + " has no relation " + one.name)
	}
	return rel, false
}

// joinRelated joins relations under their names, as in "pets" and "pets:toys".
func (b builder) joinRelated(m *model, branches []branch, prefix string, options *eval.Value) {
	u := b.Unit()
	for _, one := range branches {
		rel, ok := b.relationOf(m, one)
		if !ok {
			continue
		}
		given := cmp.Or(ormcall.Text(u.Member(options, "alias")), ormcall.Text(u.Path(options, "aliases", one.name)))
		alias := prefix + cmp.Or(given, one.alias)
		b.link(rel, true)
		b.Combine(true)
		for _, table := range [][2]string{{rel.through, alias + "_join"}, {rel.target.table, alias}} {
			source := b.Table("", table[0]+" as "+table[1]).SQL
			if table[0] != "" && !slices.ContainsFunc(b.Joins,
				func(j sqlbuild.Join) bool { return j.Source == source }) {
				b.Joins = append(b.Joins, sqlbuild.Join{Kind: "left", Source: source})
			}
		}
		b.joinRelated(rel.target, one.children, alias+":", eval.Undefined)
	}
}
