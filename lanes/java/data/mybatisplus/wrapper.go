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
)

// A reader gathers what the arguments of one statement say.
type reader struct {
	statement model.Call
	// entity is nil for a statement that the project wrote itself.
	entity *crud.Entity
	query  *crud.Query
	seen   map[model.Expr]bool
	joined int
}

func isWrapper(e model.Expr) bool {
	if e.Type().Is(wrapperClass, joinWrapper) {
		return true
	}
	// A method that the stubs lack ends the types of a chain, not the chain.
	call, _ := e.Call()
	return call.Method() == nil && call.Receiver().Exists() && isWrapper(call.Receiver())
}

func isUnknown(t *model.Type) bool { return t == nil || t.Erasure().Named("?") }

func queryOf(call model.Call, entity *crud.Entity, op crud.Operation) *crud.Query {
	r := reader{statement: call, entity: entity, query: &crud.Query{}}
	args, role := call.Args(), roleOf(call)
	var record model.Expr
	switch role {
	case onChain:
		r.readWrapper(call.Receiver())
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
		case i == 0 && !record.Exists():
			record = arg
		}
	}
	if op == crud.UpdateByKey || op == crud.UpdateMany {
		r.query.Assign(entity, record)
		wholly := call.Name() != "update" && call.Name() != "updateById"
		r.query.WithRecord = r.query.WithRecord || op == crud.UpdateByKey || call.Kind() == ir.MethodRef
		r.query.OnlyAssigned = r.query.OnlyAssigned && !wholly
	}
	if conditional && call.Kind() == ir.MethodRef && role == onStore {
		r.query.Add(crud.Term{Clause: crud.Where})
	}
	return r.query
}

func (r *reader) readWrapper(wrapper model.Expr) {
	origins := r.readOrigins(wrapper, 0)
	r.readCalls(wrapper)
	// Of several wrappers, one may select a few columns and another all.
	r.query.OnlySelected = r.query.OnlySelected && origins == 1
}

// maxBreaks bounds the places in one chain where a method is not in the stubs.
const maxBreaks = 64

// readOrigins reads how the wrapper is made, and returns in how many ways.
func (r *reader) readOrigins(wrapper model.Expr, breaks int) (count int) {
	for _, origin := range wrapper.Origins() {
		start, isCall := origin.Call()
		switch {
		case isCall && start.Method() == nil && isWrapper(start.Receiver()) && breaks < maxBreaks:
			count += r.readOrigins(start.Receiver(), breaks+1) - 1
			r.readCalls(start.Receiver())
		case origin.Kind() == ir.New || isCall && start.Method() != nil && start.Method().IsLibrary() && start.Method().Result().Is(wrapperClass):
			r.readCreation(start)
		default:
			r.query.Opaque = append(r.query.Opaque, origin.String())
			r.query.Add(crud.Term{Clause: crud.Where})
			if t := wrapper.Type().Erasure(); strings.HasPrefix(r.statement.Name(), "update") && (t == nil || !strings.Contains(t.Name, "Query")) {
				r.query.Add(crud.Term{Clause: crud.Set})
			}
		}
		count++
	}
	return count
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
	for _, child := range start.Children() {
		for _, frame := range start.Frame.Inner(child.Class()) {
			for call := range frame.Calls() {
				if call.On(wrapperClass) {
					r.readCall(call)
				}
			}
		}
	}
}

func (r *reader) readCalls(wrapper model.Expr) {
	for _, call := range wrapper.CallsOn() {
		r.readCall(call)
	}
}

// readCall reads one of the library's methods. Those of the project's own wrappers end up in them.
func (r *reader) readCall(call model.Call) {
	if r.seen[call.Expr] || !call.Method().IsLibrary() || call == r.statement {
		return
	}
	if r.seen == nil {
		r.seen = map[model.Expr]bool{}
	}
	r.seen[call.Expr] = true
	f := familyOf(call.Name())
	switch {
	case call.Name() == "setEntity":
		r.query.Match(r.entity, call.Arg(0))
	case r.query.Alias != "" && r.readJoinCall(call):
	case f != nil:
		r.readArguments(call, f)
	case slices.ContainsFunc(call.Args(), isColumnFunction):
		r.readColumns(crud.Where, slices.DeleteFunc(call.Args(), func(arg model.Expr) bool { return !isColumnFunction(arg) })...)
	}
	if call.Method() == nil && len(r.seen) < maxBreaks*maxBreaks && (f != nil || r.query.Alias != "") {
		r.readCalls(call.Expr)
	}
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
		if !isBoolean(arg.Type()) && (!isUnknown(arg.Type()) || !isBoolean(call.ParameterType(i)) && !looksLikeFlag(arg, call.Arg(i+1))) {
			return args[i:]
		}
	}
	return nil
}

func isBoolean(t *model.Type) bool { return t.Erasure().Named("boolean", "java.lang.Boolean") }

// looksLikeFlag decides for a library's call, whose type is unknown, where overloads allow both.
func looksLikeFlag(arg, next model.Expr) bool {
	return next.Exists() && (isColumnFunction(next) || slices.ContainsFunc([]string{"is", "has", "not", "non", "equal", "contains", "all", "any"},
		func(verb string) bool { return strings.HasPrefix(arg.Name(), verb) }))
}

func (r *reader) readNested(function model.Expr) {
	if function.Type().Is("java.lang.String") {
		r.readSQL(crud.Where, "", function, "")
		return
	}
	for _, origin := range function.Origins() {
		parameters := origin.Parameters()
		if reference, _ := origin.Call(); origin.Kind() == ir.MethodRef {
			for _, frame := range reference.Callees() {
				parameters = append(parameters, frame.Parameters()...)
			}
		}
		if len(parameters) == 0 {
			r.query.Add(crud.Term{Clause: crud.Where})
		}
		for _, parameter := range parameters {
			r.readCalls(parameter)
		}
	}
}

func (r *reader) readSQL(clause crud.Clause, before string, text model.Expr, after string) {
	for _, sql := range sqlsite.Strings(text) {
		sql = bindIndexed(dynsql.BindParameters(dynsql.Tidy(sql)))
		switch word, _, _ := strings.Cut(strings.ToLower(sql), " "); {
		case sql == "":
		case clause == crud.Tail && slices.Contains([]string{"limit", "for", "offset", "fetch", "lock"}, word):
		case clause == crud.Tail && word == "order" && sqlsite.HasHole(sql):
			r.query.Add(crud.Term{Clause: crud.Order})
		case clause == crud.Set && sqlsite.HasHole(strings.SplitN(sql, "=", 2)[0]):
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
