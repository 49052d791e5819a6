package prisma

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/statement"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// valueOperators take values of their field's own type.
var valueOperators = strings.Fields(`equals not in notIn lt lte gt gte contains startsWith endsWith
	has hasEvery hasSome set push`)

// value reads what a column is compared with or set to, which may be an enum's value or another column.
func (r *reader) value(q ormcall.Query, a *orm.Attribute, p eval.Prop) {
	enum := fieldOf(a).Type
	values, isEnum := r.schema.enums[enum]
	if !isEnum && p.Node.Get(ir.Value).Kind() != ir.Object {
		return
	}
	others := q.Spelled(q.Unit().Value(p), func(q ormcall.Query, text string) {
		if isEnum && !slices.Contains(values, text) && text != "asc" && text != "desc" {
			q.Fault(lacksValue(enum, text))
		}
	})
	for _, v := range others {
		if v.Kind != eval.Object || v.Base != nil {
			continue
		}
		q.Entries(v, func(q ormcall.Query, operator eval.Prop) {
			if slices.Contains(valueOperators, operator.Name) {
				r.fieldReference(q, q.Unit().Value(operator))
				r.value(q, a, operator)
			}
		})
	}
}

// fieldReference reads client.user.fields.name. Prisma takes a name that is not there for undefined.
func (r *reader) fieldReference(q ormcall.Query, v *eval.Value) {
	for _, reference := range v.Alternatives() {
		if _, names := trace(q.Unit(), reference); len(names) == 3 && names[1] == "fields" && isIdentifier(names[2]) {
			if e := r.schema.models[names[0]]; e != nil {
				q.Maybe(v.Kind == eval.Union).Tolerant().Names(e, eval.Text(names[2]), fact.Read)
			}
		}
	}
}

func lacksValue(enum, value string) string { return "enum " + enum + " has no value " + value }

// enumMember reports Role.ADMIN once the schema has lost that value. It is then undefined, wherever it is used.
func enumMember(u *script.Unit, n ir.Node, env *eval.Env) {
	if n.Kind() != ir.Member || u.Out.Test {
		return
	}
	imported := n.Get(ir.Base)
	if imported.Kind() == ir.Member {
		imported = imported.Get(ir.Base)
	}
	if imported.Definition().Kind() != ir.Specifier && imported.Definition().Kind() != ir.Part {
		return
	}
	v := u.Briefly(n, env)
	enum, value, ok := strings.Cut(strings.TrimPrefix(v.Path, "$Enums."), ".")
	if !ok || v.Kind != eval.External || v.Package == eval.Global || value != n.Text() {
		return
	}
	if _, isGenerated := generatedAt(u, v.Package); !isGenerated {
		return
	}
	s, doubt := schemaFor(u, v.Package, n.File.Path, func(s *schema) bool { return s.enums[enum] != nil })
	if s != nil && s.enums[enum] != nil && !slices.Contains(s.enums[enum], value) {
		q := ormcall.New(statement.Builder{Unit: u, Call: n}, &ormcall.Style{}, "")
		q.Doubting(doubt).Tolerant().Fault(lacksValue(enum, value))
		q.Emit(enum + "." + value)
	}
}
