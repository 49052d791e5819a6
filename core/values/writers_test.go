package values_test

import (
	"testing"

	"github.com/cascade-graph/cascade/core/tools/walk"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// callers adds an endpoint for each way of coming by the object that the function "store" is given.
func (p *project) callers(sql string, ifSet bool) {
	p.function("store", func(f function) { f.Merge(f.Placeholders(f.runs(sql), ifSet), f.Parameter(0), 0, "") })
	p.function("service", func(f function) { f.call("store", f.Parameter(0)) })
	p.function("load", func(f function) { f.returns(f.query("select * from item")) })
	p.function("discount", func(f function) { f.Assign(f.Parameter(0).Field("price"), f.Opaque(), 0) })
	p.function("unread", nil)
	p.edge("symbol:unread", "symbol:service", fact.Calls)
	p.endpoint("bound", func(f function) { f.call("service", f.Parameter(0)) })
	p.endpoint("other", func(f function) { f.call("service", f.object("status", f.Opaque())) })
	p.endpoint("loaded", func(f function) { f.call("service", f.call("load")) })
	p.endpoint("changed", func(f function) {
		item := f.call("load")
		f.call("discount", item)
		f.call("service", item)
	})
	p.endpoint("cleared", func(f function) {
		f.Assign(f.Parameter(0).Field("price"), f.Absent(), 0)
		f.call("service", f.Parameter(0))
	})
	p.endpoint("library", func(f function) { f.call("service", f.Unknown("session", 0)) })
	p.endpoint("hidden", func(f function) { f.call("unread") })
}

func TestASelectiveUpdateIsWrittenOnlyByWhoSetsTheField(t *testing.T) {
	p := newProject(t)
	p.callers("update item set price = :price, status = :status", true)
	writers := []string{"POST /bound write EXACT", "POST /hidden write SOUND_SET", "POST /library write SOUND_SET"}
	p.expect(p.above("column:item.price", walk.Write), append(writers, "POST /changed write EXACT")...)
	p.expect(p.above("column:item.price", walk.AnyAccess),
		append(writers, "POST /changed read write EXACT", "POST /loaded read rewrite EXACT")...)
}

func TestAFullUpdateAlsoWritesWhatIsAbsent(t *testing.T) {
	p := newProject(t)
	p.callers("update item set price = :price", false)
	p.expect(p.above("column:item.price", walk.Write), "POST /bound write EXACT", "POST /changed write EXACT",
		"POST /cleared write EXACT", "POST /other write EXACT", "POST /hidden write SOUND_SET", "POST /library write SOUND_SET")
}

func TestInsertingALoadedValueWritesIt(t *testing.T) {
	p := newProject(t)
	p.callers("insert into item (price) values (:price)", true)
	p.expect(p.above("column:item.price", walk.Write), "POST /bound write EXACT", "POST /changed write EXACT",
		"POST /loaded write EXACT", "POST /hidden write SOUND_SET", "POST /library write SOUND_SET")
}

func TestSQLThatComputesTheValueAlwaysWrites(t *testing.T) {
	p := newProject(t)
	p.callers("update item set price = price + :price", true)
	if got := p.above("column:item.price", walk.Write); len(got) != 7 {
		t.Errorf("not all seven write: %q", got)
	}
}

func TestABusReachesTheHandlerOfTheCallersKey(t *testing.T) {
	p := newProject(t)
	handlers := []string{"symbol:createItem", "symbol:deleteItem", "symbol:createStock"}
	for _, name := range []string{"createItem", "deleteItem", "createStock"} {
		p.function(name, func(function) {})
		p.edge("symbol:bus", "symbol:"+name, fact.Dispatches)
	}
	p.set.Register("symbol:createItem", "ITEM", "CREATE")
	p.set.Register("symbol:deleteItem", "ITEM", "DELETE")
	p.set.Register("symbol:createStock", "STOCK", "CREATE")
	p.function("find", func(f function) {
		f.returns(f.Lookup(0, f.Parameter(0).Field("entity"), f.Parameter(0).Field("action")))
	})
	p.function("bus", func(f function) { f.Call(flow.Call{Targets: handlers}, f.call("find", f.Parameter(0))) })
	send := func(name, entity string, action func(function) flow.Value) {
		p.endpoint(name, func(f function) {
			command := f.object("entity", f.Constant(entity))
			f.Assign(command.Field("action"), action(f), 0)
			f.call("bus", command)
		})
	}
	send("addItem", "ITEM", func(f function) flow.Value { return f.Constant("CREATE") })
	send("dropItem", "ITEM", func(f function) flow.Value { return f.Constant("DELETE") })
	send("addStock", "STOCK", func(f function) flow.Value { return f.Constant("CREATE") })
	send("anyItem", "ITEM", func(f function) flow.Value { return f.Parameter(0).Field("action") })
	p.expect(p.above("symbol:createItem", walk.AnyAccess), "POST /addItem EXACT", "POST /anyItem EXACT")
	p.expect(p.above("symbol:createStock", walk.AnyAccess), "POST /addStock EXACT")
}
