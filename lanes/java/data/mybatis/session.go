package mybatis

import (
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/mybatis/mapperxml"
	"github.com/cascade-graph/cascade/lanes/java/data/sqlsite"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/language/stringvalue"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

const ruleSession = "statement-id"

var sessions = []string{"org.apache.ibatis.session.SqlSession", "org.mybatis.spring.support.SqlSessionDaoSupport"}

// linkSessionCall links a call that names its statement by id.
func linkSessionCall(out *link.Out, call model.Call) {
	switch call.Name() {
	case "selectOne", "selectList", "selectMap", "selectCursor", "select", "insert", "update", "delete", "selectByPk",
		"list", "listWithPaging":
	default:
		return
	}
	id := call.Arg(0)
	if !call.Method().IsLibrary() || !id.Exists() {
		return
	}
	if call.On(sessions...) {
		for _, text := range stringvalue.Of(id) {
			for _, name := range spellID(out, call, text) {
				executeByID(out, call, name)
			}
		}
		return
	}
	// A base DAO from a library that has no stub is known by the full ids that it is given.
	if name := id.Const(); call.Method() == nil && call.Receiver().Kind() == ir.This && name.Kind == model.String &&
		strings.Contains(name.Text, ".") {
		for _, statement := range idsOf(statementsNamed(out, name.Text)) {
			sqlsite.Execute(out, call, statement, fact.SoundSet, ruleSession)
		}
		describeSessionCall(out, call, idsOf(statementsNamed(out, name.Text)))
	}
}

func executeByID(out *link.Out, call model.Call, name string) {
	known := !fact.HasHole(name)
	ids := idsOf(statementsNamed(out, name))
	if len(ids) == 0 && known {
		ids = inherited(out.File, name, "")
	}
	grade := sqlsite.OneOf(len(ids))
	if !known {
		grade = fact.SoundSet
	}
	for _, id := range ids {
		sqlsite.Execute(out, call, id, grade, ruleSession)
	}
	describeSessionCall(out, call, ids)
	switch {
	case len(ids) > 0:
	case known:
		out.GapAt(call.Expr, fact.GapStatement, name, "no mapper defines a statement with this id")
	default:
		out.GapAt(call.Expr, fact.GapStatement, call.Name(), "the statement's id is only known at run time")
	}
}

// statementsNamed finds a statement by its full id or its name alone. Where only the end of
// an id is unknown, it finds those of the namespace that begin alike.
func statementsNamed(out *link.Out, id string) (found []*definition) {
	id, open := fact.KnownPrefix(id)
	space, name := split(id, "")
	switch {
	case open && space != "":
		for _, s := range namespaceNamed(out.World, space).sources {
			for _, d := range s.definitions {
				if d.sort == statementSort && strings.HasPrefix(d.name, name) && out.File.Reaches(s.file) {
					found = append(found, d)
				}
			}
		}
	case open:
	case space != "":
		found = find(out.World, space, member{name: name}, out.File)
	default:
		for _, file := range out.World.Resources(statementKey + name) {
			if xml, ok := file.Resource().(*mapperxml.File); ok && out.File.Reaches(file) {
				found = union(found, find(out.World, xml.Namespace, member{name: name}, out.File)...)
			}
		}
	}
	return found
}

// spellID fills the holes of an id that are names of classes, as base DAOs make namespaces.
func spellID(out *link.Out, call model.Call, text stringvalue.Text) []string {
	ids := []string{""}
	for _, part := range text {
		values := classNames(part.Hole)
		if len(values) == 0 {
			values = []string{stringvalue.Text{part}.String()}
		}
		var longer []string
		for _, id := range ids {
			for _, value := range values {
				longer = append(longer, id+value)
			}
		}
		if idCap.Exceeded(len(longer)) {
			sqlsite.ReportCap(out, idCap, out.From(), call.Line())
			longer = longer[:idCap.Most]
		}
		ids = longer
	}
	return ids
}

var idCap = fact.Cap{Most: 64, Of: "statement ids that one call can spell"}

func classNames(e model.Expr) (names []string) {
	call, _ := e.Call()
	if name := call.Name(); name != "getName" && name != "getSimpleName" && name != "getCanonicalName" ||
		!call.On("java.lang.Class") {
		return nil
	}
	for _, origin := range call.Receiver().Origins() {
		types := []*model.Type{origin.Const().Type}
		if lookup, _ := origin.Call(); lookup.Name() == "getClass" {
			types = lookup.Receiver().Actual()
		} else if types[0] == nil {
			// A Class<T> that reflection finds is still the class that T stands for.
			types[0] = call.Frame.Substitute(call.ReceiverType()).Arg(0)
		}
		for _, t := range types {
			switch class := t.Erasure(); {
			case t.IsVariable() || class.IsLibrary() || class.Has(ir.Abstract) && !class.Has(ir.Interface):
				return nil
			case call.Name() == "getSimpleName":
				names = union(names, class.Name)
			default:
				names = union(names, class.Qualified)
			}
		}
	}
	return names
}
