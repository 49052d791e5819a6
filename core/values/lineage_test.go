package values_test

import (
	"testing"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

func TestAHelperReturnsAValueToItsOwnCaller(t *testing.T) {
	p := newProject(t)
	p.function("wrap", func(f function) { f.returns(f.object("data", f.Parameter(0))) })
	p.endpoint("item", func(f function) { f.returns(f.call("wrap", f.query("select price as unit_price from item"))) })
	p.endpoint("stock", func(f function) { f.returns(f.call("wrap", f.query("select * from stock"))) })
	p.endpoint("offer", func(f function) { f.returns(f.query("select x.amount from (select * from offer) x")) })
	p.endpoint("total", func(f function) { f.returns(f.query("select sum(price) total from item")) })
	p.endpoint("cheap", func(f function) { f.returns(f.query("select id from item where price < 1")) })
	p.expect(p.lineage("item.price"),
		"response POST /item data.unitPrice", "response POST /offer amount", "response POST /total total derived")
}

func TestAStoreShowsThroughEveryNameOfTheObject(t *testing.T) {
	p := newProject(t)
	p.function("first", func(f function) { f.returns(f.Parameter(0).Field("lines").Elements()) })
	p.function("fill", func(f function) {
		f.Add(f.Parameter(0).Field("cost"), f.query("select price from item").Field("price"), 0)
	})
	p.endpoint("cart", func(f function) {
		cart, line := f.Object(), f.Local()
		f.Assign(line, f.call("first", cart), 0)
		f.call("fill", line)
		f.returns(cart)
	})
	p.endpoint("copy", func(f function) {
		original, copied := f.Object(), f.Object()
		f.Merge(copied, original, 0, "")
		f.call("fill", copied)
		f.returns(original)
	})
	p.expect(p.lineage("item.price"), "response POST /cart lines[].cost")
}

func TestOnlyACertainClearHidesAValue(t *testing.T) {
	p := newProject(t)
	p.function("hide", func(f function) { f.Assign(f.Parameter(0).Field("secret"), f.Absent(), 0) })
	serve := func(name string, between func(f function, item flow.Value)) {
		p.endpoint(name, func(f function) {
			item := f.query("select * from item")
			between(f, item)
			f.returns(item)
		})
	}
	serve("cleared", func(f function, item flow.Value) { f.Assign(item.Field("secret"), f.Absent(), 0) })
	serve("helper", func(f function, item flow.Value) { f.call("hide", item) })
	serve("sometimes", func(f function, item flow.Value) {
		f.Enter()
		f.call("hide", item)
		f.Leave()
	})
	serve("late", func(f function, item flow.Value) {
		f.Output(flow.Log, "debug", 1, item)
		f.Unknown("cache", 2, item)
		f.Assign(item.Field("secret"), f.Absent(), 0)
	})
	p.expect(p.lineage("item.secret"), "response POST /sometimes secret", "output late debug", "unfollowed late cache")
}

func TestShapesNameAndHideKeys(t *testing.T) {
	p := newProject(t)
	p.set.Shapes = []flow.Shape{
		{ID: "Base", Fields: []flow.Field{{Name: "price", Out: "cost", In: "amount"}}},
		{ID: "Item", Extends: "Base", Fields: []flow.Field{{Name: "secret", Traits: flow.NotOut}}},
		{ID: "Brief", Fields: []flow.Field{{Name: "id"}}},
	}
	for _, shape := range []string{"Item", "Brief"} {
		p.endpoint(shape, func(f function) {
			dto := f.Object()
			f.Merge(dto, f.query("select * from item"), 0, shape)
			f.returns(dto)
		})
		p.endpoint("save"+shape, func(f function) {
			dto := f.Object()
			f.Decode(dto, f.Parameter(0), 0, shape)
			f.Add(f.Placeholders(f.runs("update item set price = ? where id = 1"), true).Field("1"), dto.Field("price"), 0)
		})
	}
	p.expect(p.lineage("item.price"), "response POST /Item cost", "request POST /saveItem amount")
	p.expect(p.lineage("item.secret"))
}

func TestAValueCrossesHTTPBothWays(t *testing.T) {
	p := newProject(t)
	p.endpoint("get", func(f function) { f.returns(f.query("select price from item")) })
	p.endpoint("put", func(f function) {
		insert := f.runs("insert into item (id, price) values (:id, :price)")
		f.Merge(f.Placeholders(insert, false), f.Parameter(0), 0, "")
	})
	p.function("load", func(f function) { f.Add(f.Shared("state"), f.Received(f.id, 1), 1) })
	p.function("table", func(f function) {
		f.Show(f.Shared("state").Field("price"), 5)
		f.Show(f.Shared("state"), 6)
	})
	p.function("other", func(f function) { f.Show(f.Shared("elsewhere").Field("price"), 7) })
	p.function("form", func(f function) { f.Add(f.Shared("draft").Field("price"), f.Input(8), 8) })
	p.function("save", func(f function) { f.Add(f.Sent(f.id, 2), f.Shared("draft"), 2) })
	p.shard.Requests = []fact.Request{
		{From: "symbol:load", Method: "POST", URL: "/get", Line: 1}, {From: "symbol:save", Method: "POST", URL: "/put", Line: 2},
	}
	p.expect(p.lineage("item.price"), "response POST /get price", "shown table", "request POST /put price", "entered form")
}

func TestRecursionEnds(t *testing.T) {
	p := newProject(t)
	p.function("tree", func(f function) {
		node := f.Object()
		f.Add(node.Field("price"), f.Parameter(0), 0)
		f.Add(node.Member("Node", "children").Elements(), f.call("tree", f.Parameter(0)), 0)
		f.returns(node)
	})
	p.endpoint("all", func(f function) { f.returns(f.call("tree", f.query("select price from item").Field("price"))) })
	p.expect(p.lineage("item.price"), "response POST /all price", "response POST /all children[].price")
}

func TestAFunctionGetsItsArgumentsWhereverItWasMade(t *testing.T) {
	p := newProject(t)
	reader := func(f function, name string) flow.Value {
		callback := f.Object()
		f.Add(f.Shared(name), callback.Argument(0).Field("price"), 0)
		return callback
	}
	p.function("make", func(f function) { f.returns(reader(f, "returned")) })
	p.function("install", func(f function) { f.Add(f.Parameter(0).Field("render"), reader(f, "installed"), 0) })
	p.function("table", func(f function) {
		options, row := f.Object(), f.query("select price from item")
		f.call("install", options)
		f.Invoke(options.Field("render"), 0, row)
		f.Invoke(f.call("make"), 0, row)
	})
	p.endpoint("returned", func(f function) { f.returns(f.object("a", f.Shared("returned"))) })
	p.endpoint("installed", func(f function) { f.returns(f.object("b", f.Shared("installed"))) })
	p.expect(p.lineage("item.price"), "response POST /installed b", "response POST /returned a")
}

func TestOneOfTwoColumnsHasTheirCommonName(t *testing.T) {
	const join = "select * from item, stock"
	p := newProject(t)
	p.endpoint("first", func(f function) { f.returns(f.Row(f.runs(join)).Field("price")) })
	p.endpoint("last", func(f function) { f.returns(f.RowObject(f.runs(join)).Field("price")) })
	p.expect(p.lineage("item.price"), "response POST /first")
	p.expect(p.lineage("stock.price"), "response POST /last")
}
