package jooq

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/cascade-graph/cascade/lanes/java/data/sqlsite"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// generatedTable returns the table of a record's or a DAO's class, or of one that the project derives from it.
func generatedTable(class *model.Class, user *model.Frame, subpackage, suffix string, impls ...string) string {
	for _, t := range class.Ancestors() {
		if !t.Class.IsLibrary() && t.Class.Superclass().Erasure().Named(impls...) {
			return declaredTable(t.Class)
		}
		if table := generatedFor(t.Class, user, subpackage, suffix); table != "" {
			return table
		}
	}
	return ""
}

var (
	// makesRecords are the methods that give records of the table that they are given.
	makesRecords = append([]string{"newRecord", "into", "fetchInto", "fetchOneInto", "fetchSingleInto"}, wholeRows...)
	// keepsRecords are the methods whose result has the same records as their receiver.
	keepsRecords = []string{
		"where", "and", "or", "orderBy", "limit", "offset", "forUpdate", "skipLocked",
		"stream", "filter", "filterNot", "sorted", "toList", "asSequence",
		"first", "firstOrNull", "findFirst", "orElseThrow", "single", "apply",
	}
	// visitsRecords are the methods that hand each record to a function.
	visitsRecords = []string{
		"map", "mapNotNull", "flatMap", "forEach", "filter", "filterNot", "associate", "associateBy", "groupBy",
		"fetch", "fetchOne", "fetchOptional", "fetchSingle", "ifPresent", "let",
	}
)

// recordTable returns the table whose record an expression is, or whose records it holds.
func recordTable(e model.Expr, steps int) string {
	class := e.Type().Erasure()
	if !e.Exists() || steps == 0 || class.IsJDK() && !class.Named("java.lang.Object") {
		return ""
	}
	if table := generatedTable(class, e.Frame, "tables.records", "Record", recordImpls...); table != "" ||
		!class.IsLibrary() {
		return table
	}
	origins := e.KnownOrigins()
	if len(origins) != 1 {
		return ""
	}
	origin := origins[0]
	call, _ := origin.Call()
	visitor, _ := origin.Parent().Parent().Call()
	switch name := call.Name(); {
	case origin.Kind() == ir.Var && origin.Parent().Kind() == ir.ForEach:
		return recordTable(origin.Parent().Child(0), steps-1)
	case origin.Kind() == ir.Var && origin.Parent().Kind() == ir.Lambda && slices.Contains(visitsRecords, visitor.Name()):
		return recordTable(visitor.Receiver(), steps-1)
	case slices.Contains(makesRecords, name) && len(tablesOf(call.Arg(0))) == 1:
		return tablesOf(call.Arg(0))[0]
	case slices.Contains(keepsRecords, name), slices.Contains(wholeRows, name) && len(call.Args()) == 0:
		return recordTable(call.Receiver(), steps-1)
	}
	return ""
}

// maxRecordSteps is longer than any chain between a query and the use of its records.
const maxRecordSteps = 24

// The getters that records, or the results that hold them, have for themselves. Only Kotlin has the properties.
var (
	recordGetters    = []string{"table", "class", "qualifier", "primary_key"}
	resultGetters    = []string{"first", "last", "values", "s_q_l", "bind_values", "params", "record_type"}
	resultProperties = []string{"size", "empty", "not_empty", "present", "indices", "last_index", "java_class"}
)

// readsColumn reports whether a getter, which is named for the column, is a generated one.
func readsColumn(at model.Expr, method, column string) bool {
	if slices.Contains(resultProperties, column) {
		return path.Ext(at.Frame.File().Path) == ".java"
	}
	return strings.HasSuffix(method, "_") ||
		!slices.Contains(recordGetters, column) && !slices.Contains(resultGetters, column)
}

// readRecordMember reads a call on a record or a DAO, or Kotlin's use of a record's getter as a property.
func (p *part) readRecordMember(e model.Expr) {
	call, isCall := e.Call()
	owner, name := call.Receiver(), e.Name()
	if !isCall {
		if owner = propertyOwner(e); !owner.Exists() {
			return
		}
		name = "get" + strings.ToUpper(name[:1]) + name[1:]
		if parent := e.Parent(); parent.Kind() == ir.Assign && parent.Child(0) == e {
			name = "set" + name[len("get"):]
		}
	} else if m := call.Method(); m.HasBody() && !m.Class.Is(generatedTypes...) || m != nil && m.Class.IsJDK() {
		return
	}
	receiver := call.ReceiverType().Erasure()
	if table := generatedTable(receiver, e.Frame, "tables.daos", "Dao", daoImpl); table != "" {
		p.readDAO(table, name)
		return
	}
	switch name {
	case "executeInsert", "executeUpdate", "batchInsert", "batchUpdate", "batchStore", "batchMerge":
		owner, name = firstRecord(call), "store"
	case "executeDelete", "batchDelete":
		owner, name = firstRecord(call), "delete"
	case "newRecord":
		if len(call.Args()) == 2 {
			p.writeAny(tablesOf(call.Arg(0)))
		}
	}
	if !mayBeRecordMethod(name) {
		return
	}
	table := recordTable(owner, maxRecordSteps)
	if !owner.Exists() && e.Kind() == ir.MethodRef {
		table = generatedTable(receiver, e.Frame, "tables.records", "Record", recordImpls...)
	}
	if elements := owner.Type().Element().Erasure(); table == "" && (name == "store" || name == "delete") &&
		elements != nil {
		table = generatedTable(elements, e.Frame, "tables.records", "Record", recordImpls...)
	}
	p.readRecordMethod(e, table, name)
}

// propertyOwner returns the object of which a Kotlin expression reads or sets a property that the project lacks.
func propertyOwner(e model.Expr) model.Expr {
	name := e.Name()
	switch {
	case e.Kind() == ir.Local || e.Field() != nil || name == "" || !unicode.IsLower(rune(name[0])):
		return model.Expr{}
	case e.Kind() == ir.Select:
		return e.Child(0)
	case e.Parent().Kind() == ir.Select && slices.Contains([]string{"java", "kotlin", "org", "com", "io", "net"}, name):
		return model.Expr{} // the start of a package's name
	}
	return e.ImpliedOwner()
}

func firstRecord(call model.Call) model.Expr {
	if items, _ := sqlsite.Items(call.Arg(0)); len(items) > 0 {
		return items[0]
	}
	return call.Arg(0)
}

func mayBeRecordMethod(name string) bool {
	return strings.HasPrefix(name, "get") || strings.HasPrefix(name, "set") ||
		slices.Contains([]string{"store", "insert", "update", "merge", "delete", "refresh", "from"}, name)
}

func (p *part) readRecordMethod(e model.Expr, table, method string) {
	call, isCall := e.Call()
	c, arguments, value := column{table, fromPascalCase(method[len("get"):])}, len(call.Args()), call.Arg(0)
	if !isCall {
		value = e.Parent().Child(1)
	}
	switch {
	case table == "":
	case strings.HasPrefix(method, "get"):
		if c.name != "" && arguments == 0 && readsColumn(e, method, c.name) {
			p.Touch(fact.Read, table, c.name)
			if e.Kind() != ir.MethodRef {
				p.yields(e, c)
			}
		}
	case strings.HasPrefix(method, "set"):
		// The value is written when the record is stored, which may be in another method.
		if c.name != "" && arguments <= 1 {
			p.Maybe(true).Touch(fact.Write, table, c.name)
			p.stores(value, c)
		}
	case method == "from":
		p.writeAny([]string{table})
	case method == "delete":
		p.Touch(fact.Delete, table)
		p.Touch(fact.Read, table, fact.KeyColumns)
	case method == "refresh":
		p.Touch(fact.Read, table, fact.AllColumns)
	default:
		p.Touch(fact.Write, table)
		// An update finds its row by the key, and an insert returns one that the database has made.
		p.Maybe(method != "update").Touch(fact.Read, table, fact.KeyColumns)
	}
}

func (p *part) readDAO(table, method string) {
	switch {
	case method == "insert" || method == "merge":
		p.Touch(fact.Insert, table)
		p.Maybe(true).Touch(fact.Insert, table, fact.AllColumns) // a null is left out where the column takes none
		p.Maybe(true).Touch(fact.Read, table, fact.KeyColumns)
	case method == "update":
		p.Touch(fact.Write, table)
		p.writeAny([]string{table}) // all but the key
		p.Touch(fact.Read, table, fact.KeyColumns)
	case strings.HasPrefix(method, "delete"):
		p.Touch(fact.Delete, table)
		p.Touch(fact.Read, table, fact.KeyColumns)
	case method == "count":
		p.Touch(fact.Read, table)
	case strings.HasPrefix(method, "exists"):
		p.Touch(fact.Read, table, fact.KeyColumns)
	case strings.HasPrefix(method, "find") || strings.HasPrefix(method, "fetch"):
		p.Touch(fact.Read, table, fact.AllColumns)
		for _, prefix := range []string{"fetchBy", "fetchOneBy", "fetchOptionalBy", "fetchRangeOf"} {
			if property, found := strings.CutPrefix(method, prefix); found {
				p.Touch(fact.Read, table, fromPascalCase(property))
			}
		}
	}
}
