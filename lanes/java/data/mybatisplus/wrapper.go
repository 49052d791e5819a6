package mybatisplus

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/chain"
	"github.com/cascade-graph/cascade/lanes/java/data/mybatis/crud"
	"github.com/cascade-graph/cascade/lanes/java/data/mybatis/dynsql"
	"github.com/cascade-graph/cascade/lanes/java/data/sqlsite"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A reader gathers what the arguments of one statement say.
type reader struct {
	statement model.Call
	// entity is nil for a statement that the project wrote itself.
	entity   *crud.Entity
	query    *crud.Query
	wrappers chain.Reader
	joined   int
}

func newReader(statement model.Call, entity *crud.Entity) *reader {
	r := &reader{statement: statement, entity: entity, query: &crud.Query{}}
	r.wrappers = chain.Reader{Types: wrapperTypes, Start: r.readCreation, Step: r.readCall}
	return r
}

var wrapperTypes = []string{wrapperClass, joinWrapper}

func isWrapper(e model.Expr) bool { return (&chain.Reader{Types: wrapperTypes}).Holds(e) }

func isUnknown(t *model.Type) bool { return t == nil || t.Erasure().Named("?") }

func queryOf(call model.Call, entity *crud.Entity, op crud.Operation) *crud.Query {
	r := newReader(call, entity)
	args, role := call.Args(), roleOf(call)
	var record, page model.Expr
	switch role {
	case onChain:
		r.readWrapper(call.Receiver())
		r.query.IsReceiver = true
	case onRecord:
		record = call.Receiver()
	}
	conditional := op == crud.SelectMany || op == crud.Count || op == crud.UpdateMany || op == crud.DeleteMany
	for i, arg := range args {
		switch {
		case conditional && (isWrapper(arg) || isUnknown(arg.Type()) && call.ParameterType(i).Is(wrapperClass)):
			r.readWrapper(arg)
		case conditional && strings.HasSuffix(call.Name(), "ByMap"):
			r.readKeys(arg)
		case op == crud.SelectMany && arg.Type().Is(pageClass):
			page = arg
		case i == 0 && !record.Exists():
			record = arg
		}
	}
	// The page comes last: once an order is unknown, names that are not constants are no longer followed.
	r.readPage(page)
	if op == crud.UpdateByKey || op == crud.UpdateMany {
		r.query.Assign(entity, record)
		wholly := call.Name() != "update" && call.Name() != "updateById"
		r.query.WithRecord = r.query.WithRecord || op == crud.UpdateByKey || call.Kind() == ir.MethodRef
		r.query.OnlyAssigned = r.query.OnlyAssigned && !wholly
	}
	r.query.WritesNulls = strings.Contains(call.Name(), "AllColumn") || strings.Contains(call.Name(), "SomeColumn")
	if conditional && call.Kind() == ir.MethodRef && role == onStore {
		r.query.Add(crud.Term{Clause: crud.Where})
	}
	return r.query
}

func (r *reader) readWrapper(wrapper model.Expr) {
	r.wrappers.Unknown = func(origin model.Expr) {
		r.query.Opaque = append(r.query.Opaque, origin.String())
		r.query.Add(crud.Term{Clause: crud.Where})
		if strings.HasPrefix(r.statement.Name(), "update") && !wrapper.Type().Is(conditionsOnly...) {
			r.query.Add(crud.Term{Clause: crud.Set})
		}
	}
	ways := r.wrappers.Read(wrapper)
	// Of several wrappers, one may select a few columns and another all.
	r.query.OnlySelected = r.query.OnlySelected && ways == 1
}

// conditionsOnly are the wrappers that cannot set a column.
var conditionsOnly = []string{
	"com.baomidou.mybatisplus.core.conditions.query.QueryWrapper",
	"com.baomidou.mybatisplus.core.conditions.query.LambdaQueryWrapper",
}

// readCreation reads the entity that a wrapper may be made around, and the columns that may follow it.
func (r *reader) readCreation(start model.Call) {
	if start.Type().Is(joinWrapper) {
		r.query.Alias = "t"
	}
	for i, arg := range start.Args() {
		switch t := arg.Type(); {
		case arg.Kind() == ir.Literal && i == 0 || t.Is("java.lang.Class", baseMapper):
			if alias := arg.Const(); alias.Kind == model.String {
				r.query.Alias = alias.Text
			}
		case t.Is("java.lang.String"):
			r.readColumns(crud.Select, arg)
		case i == 0:
			r.query.Match(r.entity, arg)
		}
	}
}

// readCall reads one of the library's methods. Those of the project's own wrappers end up in them.
func (r *reader) readCall(call model.Call) (continues bool) {
	if !call.Method().IsLibrary() || call == r.statement {
		return false
	}
	f := familyOf(call.Name())
	switch {
	case call.Name() == "setEntity":
		r.query.Match(r.entity, call.Arg(0))
	case r.query.Alias != "" && r.readJoinCall(call):
	case f != nil:
		r.readArguments(call, f)
	case slices.ContainsFunc(call.Args(), isColumnFunction):
		r.readColumns(crud.Where, slices.DeleteFunc(call.Args(), func(arg model.Expr) bool {
			return !isColumnFunction(arg)
		})...)
	}
	return call.Method() == nil && (f != nil || r.query.Alias != "")
}

func (r *reader) readArguments(call model.Call, f *family) {
	args := withoutFlags(call)
	if len(args) == 0 {
		return
	}
	switch f.form {
	case oneColumn:
		r.readColumns(f.clause, args[0])
		if strings.HasSuffix(call.Name(), "crBy") {
			r.readColumns(crud.Where, args[0])
		}
		if len(args) == 2 && r.query.Alias != "" && args[1].Kind() == ir.MethodRef {
			r.readColumns(crud.Where, args[1])
		}
	case manyColumns:
		r.readColumns(f.clause, args...)
		if f.clause == crud.Select && len(args) == len(call.Args()) && chain.Precedes(call, r.statement) {
			r.query.OnlySelected = true
		}
	case subquery:
		r.readColumns(f.clause, args[0])
		r.readSQL(f.clause, "? IN (", args[len(args)-1], ")")
	case existence:
		r.readSQL(f.clause, "EXISTS (", args[0], ")")
	case rawSQL:
		r.readSQL(f.clause, "", args[0], "")
	case nested:
		r.readNested(args[0])
	case columnMap:
		for _, arg := range args {
			if arg.Type().Is("java.util.Map") {
				r.readKeys(arg)
			}
		}
	case inert:
	}
}

// withoutFlags drops the leading condition, and the direction of an orderBy.
func withoutFlags(call model.Call) []model.Expr {
	args := call.Args()
	for i, arg := range args {
		if !isBoolean(arg.Type()) && (!isUnknown(arg.Type()) || !mayBeFlag(call, i)) {
			return args[i:]
		}
	}
	return nil
}

func isBoolean(t *model.Type) bool { return t.Erasure().Named("boolean", "java.lang.Boolean") }

// mayBeFlag decides for an argument of unknown type: it is a flag if an overload takes one there, and a column follows.
func mayBeFlag(call model.Call, i int) bool {
	next := call.Arg(i + 1)
	if isBoolean(call.ParameterType(i)) || isColumnFunction(next) {
		return true
	}
	admitted := call.Method() == nil && len(call.Args()) > i+2 ||
		slices.ContainsFunc(call.OtherOverloads(), func(m *model.Method) bool {
			return i < len(m.Parameters()) && isBoolean(m.Parameters()[i].Type)
		})
	return admitted && next.Exists() && (next.Type().Is("java.lang.String") || isBoolean(next.Type()))
}

func (r *reader) readNested(function model.Expr) {
	if function.Type().Is("java.lang.String") {
		r.readSQL(crud.Where, "", function, "")
		return
	}
	if !r.wrappers.ReadCallback(function) {
		r.query.Add(crud.Term{Clause: crud.Where})
	}
}

func (r *reader) readSQL(clause crud.Clause, before string, text model.Expr, after string) {
	for _, sql := range sqlsite.Strings(text) {
		sql = bindIndexed(dynsql.BindParameters(dynsql.Tidy(sql)))
		switch word, _, _ := strings.Cut(strings.ToLower(sql), " "); {
		case sql == "":
		case clause == crud.Tail && slices.Contains([]string{"limit", "for", "offset", "fetch", "lock"}, word):
		case clause == crud.Tail && word == "order" && fact.HasHole(sql):
			r.query.Add(crud.Term{Clause: crud.Order})
		case clause == crud.Set && fact.HasHole(strings.SplitN(sql, "=", 2)[0]):
			r.query.Add(crud.Term{Clause: crud.Set})
		default:
			r.query.Add(crud.Term{Clause: clause, SQL: before + sql + after})
		}
	}
}

// bindIndexed replaces "{0}" and "{0,typeHandler=…}" with "?".
func bindIndexed(sql string) string {
	for i := 0; i+1 < len(sql); i++ {
		if sql[i] == '{' && '0' <= sql[i+1] && sql[i+1] <= '9' && (i == 0 || sql[i-1] != '$') {
			if end := strings.IndexByte(sql[i:], '}'); end > 0 {
				sql = sql[:i] + "?" + sql[i+end+1:]
			}
		}
	}
	return sql
}
