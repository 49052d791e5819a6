package mybatisflex

import (
	"regexp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/chain"
	"github.com/cascade-graph/cascade/lanes/java/data/mybatis/crud"
	"github.com/cascade-graph/cascade/lanes/java/data/sqlsite"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

type reader struct {
	statement model.Call
	entity    *crud.Entity
	query     *crud.Query
	wrappers  chain.Reader
	seen      map[model.Expr]bool
}

func queryOf(call model.Call, entity *crud.Entity, op crud.Operation) *crud.Query {
	r := &reader{statement: call, entity: entity, query: &crud.Query{}, seen: map[model.Expr]bool{}}
	r.wrappers = chain.Reader{Types: []string{wrapperClass}, Start: r.readStart, Step: r.readStep, Unknown: r.readUnknown}
	updates, args := op == crud.UpdateByKey || op == crud.UpdateMany, call.Args()
	r.query.IsReceiver, r.query.WritesNulls = call.On(wrapperClass), writesNulls(call)
	switch {
	case call.On(wrapperClass):
		r.wrappers.Read(call.Receiver())
	case call.On(activeRecord):
		r.query.WithRecord = updates
		for step, ok := call.Receiver().Call(); ok && step.Method().IsLibrary(); step, ok = step.Receiver().Call() {
			r.readStep(step)
		}
	case updates && len(args) > 0:
		r.readRecord(call)
		args = args[1:]
	}
	for _, arg := range args {
		if op != crud.Insert && op != crud.SelectByKey && op != crud.DeleteByKey {
			r.scan(crud.Where, arg)
		}
	}
	if strings.Contains(call.Name(), "ByMap") {
		r.query.Add(crud.Term{Clause: crud.Where})
	}
	if strings.Contains(call.Name(), "WithRelations") {
		r.addRelations()
	}
	return r.query
}

// readRecord reads the entity of an update, whose null fields are skipped unless a flag says otherwise.
func (r *reader) readRecord(call model.Call) {
	r.query.WithRecord = true
	if flag := call.Arg(1); !flag.Type().Is("boolean", "java.lang.Boolean") || flag.Const().Text == "true" {
		r.query.Assign(r.entity, call.Arg(0))
	}
}

func (r *reader) addRelations() {
	entities, joinTables := related(r.entity)
	for _, e := range entities {
		r.query.Add(crud.Term{Clause: crud.Select, Entity: e, Column: fact.AllColumns})
	}
	for _, relation := range joinTables {
		columns := relation.Text("joinSelfColumn") + ", " + relation.Text("joinTargetColumn")
		r.query.Add(crud.Term{Clause: crud.Where,
			SQL: "EXISTS (SELECT " + columns + " FROM " + relation.Text("joinTable") + ")"})
	}
}

func (r *reader) readUnknown(origin model.Expr) {
	if origin.Kind() != ir.Literal {
		r.query.Add(crud.Term{Clause: crud.Where})
	}
}

// readStart reads an entity that a wrapper is made from: conditions for a query, and values for an update.
func (r *reader) readStart(start model.Call) {
	switch given := start.Arg(0); {
	case start.Name() != "create" && start.Name() != "of" || given.Type().Is("java.lang.Class", baseMapper) ||
		!given.Exists():
	case start.On(updateChain):
		r.query.Assign(r.entity, given)
	case given.Type().Erasure() == r.entity.Class:
		r.query.Match(r.entity, given)
	default:
		r.query.Add(crud.Term{Clause: crud.Where})
	}
}

var clauses = map[string]crud.Clause{
	"select": crud.Select, "set": crud.Set, "setRaw": crud.Set, "groupBy": crud.Group, "having": crud.Having,
	"orderBy": crud.Order, "from": crud.From, "join": crud.From, "leftJoin": crud.From, "rightJoin": crud.From,
	"innerJoin": crud.From, "fullJoin": crud.From, "crossJoin": crud.From,
}

func (r *reader) readStep(call model.Call) (continues bool) {
	name, args := call.Name(), call.Args()
	if name == "withRelations" {
		r.addRelations()
	}
	if call == r.statement || len(args) == 0 || !slices.Contains(strings.Fields(steps), name) || name == "as" {
		return false
	}
	clause := clauses[name]
	for i, arg := range args {
		switch {
		case arg.Type().Is("java.lang.String"):
			if i == 0 || clause == crud.Select || clause == crud.Group {
				r.readText(call, clause, arg)
			}
		case i > 0 && clause == crud.Set:
			r.scan(crud.Where, arg)
		case i == 0 || clause != crud.Where || arg.Kind() != ir.Local:
			r.scan(clause, arg)
		}
	}
	if name == "select" && !isNested(call) && chain.Precedes(call, r.statement) {
		r.query.OnlySelected = true
	}
	return false
}

// isNested reports whether a call is part of a subquery, which is an argument of another step.
func isNested(call model.Call) bool {
	for {
		outer, isCall := call.Parent().Call()
		if !isCall || outer.Receiver() != call.Expr {
			return isCall && slices.Contains(strings.Fields(steps), outer.Name())
		}
		call = outer
	}
}

// readText reads SQL, or the name of a column or table. Aliases are not followed, so text with one stays unknown.
func (r *reader) readText(step model.Call, clause crud.Clause, arg model.Expr) {
	before, _ := step.Receiver().Call()
	if clause == crud.Where && len(step.Args()) == 1 && before.Arg(0).Kind() == ir.MethodRef && len(before.Args()) == 1 &&
		!slices.Contains([]string{"where", "and", "or", "on"}, step.Name()) {
		return // the value in where(Type::getter).eq("text")
	}
	for _, text := range sqlsite.Strings(arg) {
		switch isCondition := slices.Contains([]string{"where", "and", "or", "having"}, step.Name()); {
		case clause == crud.From && step.Name() != "from" && !fact.HasHole(text):
			r.query.Add(crud.Term{Clause: crud.From, SQL: "CROSS JOIN " + text})
		case clause == crud.From:
		case strings.Contains(text, ".") || step.Name() == "on" || isCondition && fact.HasHole(text):
			r.query.Add(crud.Term{Clause: crud.Where})
		case isCondition:
			r.query.Add(crud.Term{Clause: clause, SQL: text})
		default:
			r.query.AddColumn(r.entity, clause, text)
		}
	}
}

// scan finds the tables and columns anywhere in an expression, such as a condition, a function or a subquery.
func (r *reader) scan(clause crud.Clause, e model.Expr) {
	if class := e.Type().Erasure(); !e.Exists() || r.seen[e] || e.Kind() != ir.ClassLit && e.Kind() != ir.MethodRef &&
		e.Kind() != ir.Lambda && (class.IsJDK() || !class.IsLibrary() || e.IsPrimitive()) {
		return
	}
	r.seen[e] = true
	call, _ := e.Call()
	switch {
	case e.Kind() == ir.ClassLit:
		if clause == crud.From {
			r.add(clause, entityOf(e.Const().Type), "")
		}
	case e.Kind() == ir.MethodRef:
		if owner := entityOf(call.ReceiverType()); owner != nil && !call.Receiver().Exists() {
			r.addProperty(clause, r.ownerOf(owner), call.Name())
		}
	case e.Kind() == ir.Lambda:
		r.wrappers.ReadCallback(e)
	case r.wrappers.Holds(e):
		r.wrappers.Read(e)
	case r.readConstant(clause, e):
	case call.Exists() && call.Method().IsLibrary():
		r.scan(clause, sqlsite.Qualifier(call))
		for _, arg := range call.Args() {
			r.scan(min(clause, crud.Select), arg)
		}
	case e.Type().Erasure().Named("?") || e.Type() == nil || e.Type().Erasure().IsUnder("com.mybatisflex.core.query."):
		for _, origin := range e.KnownOrigins() {
			r.scan(clause, origin)
		}
		for _, step := range e.CallsOn() {
			r.scan(clause, step.Expr)
		}
	}
}

// ownerOf takes the getter of a base class for the statement's own entity's.
func (r *reader) ownerOf(declared *crud.Entity) *crud.Entity {
	if r.entity.Class.Extends(declared.Class) {
		return r.entity
	}
	return declared
}

// tableDefinition matches the constant that the build generates for shop.Account: shop.table.AccountTableDef.ACCOUNT.
var tableDefinition = regexp.MustCompile(`^(.*)\.table\.(?:(\w+)TableDef|Tables)\.(\w+)$`)

// definedBy returns the entity behind a generated constant, or behind an alias of one.
func definedBy(e model.Expr) *crud.Entity {
	for _, origin := range e.KnownOrigins() {
		if alias, _ := origin.Call(); alias.Name() == "as" {
			origin = sqlsite.Qualifier(alias)
		}
		for _, name := range sqlsite.GeneratedNames(origin) {
			found := tableDefinition.FindStringSubmatch(name)
			if found == nil {
				continue
			}
			file := origin.Frame.File()
			for _, class := range file.World().Annotated(annotations + "Table") {
				named := class.Name == found[2] || strings.EqualFold(class.Name, strings.ReplaceAll(found[3], "_", ""))
				if named && file.Reaches(class.File()) && (found[2] == "" || class.File().Package() == found[1]) {
					return entityOf(class.Type())
				}
			}
		}
	}
	return nil
}

// readConstant reads ACCOUNT or ACCOUNT.USER_NAME, and reports whether e is one of them.
func (r *reader) readConstant(clause crud.Clause, e model.Expr) bool {
	if e.Kind() == ir.Select && sqlsite.IsConstantName(e.Name()) {
		if owner := definedBy(e.Child(0)); owner != nil && strings.HasSuffix(e.Name(), "_COLUMNS") {
			r.add(clause, owner, fact.AllColumns)
			return true
		} else if owner != nil {
			r.addProperty(clause, owner, strings.ReplaceAll(e.Name(), "_", ""))
			return true
		}
	}
	if e.Kind() == ir.Call {
		return false
	}
	owner := definedBy(e)
	if clause == crud.Select {
		r.add(clause, owner, fact.AllColumns)
	} else {
		r.add(crud.From, owner, "")
	}
	return owner != nil
}

func (r *reader) addProperty(clause crud.Clause, owner *crud.Entity, name string) {
	if a := owner.Accessor(name); a != nil {
		r.add(clause, owner, a.Column.Name)
	} else if !owner.Open {
		r.query.AddUnmapped(owner, name, "the generated class may name it otherwise")
	}
}

func (r *reader) add(clause crud.Clause, owner *crud.Entity, column string) {
	if column != "" && clause == crud.From {
		clause = crud.Where
	}
	switch term := (crud.Term{Clause: clause, Entity: owner, Column: column}); {
	case owner == r.entity && column != "":
		term.Entity = nil
		r.query.Add(term)
	case owner != nil && owner != r.entity:
		r.query.Add(term)
	}
}
