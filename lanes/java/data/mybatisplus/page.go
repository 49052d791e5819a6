package mybatisplus

import (
	"github.com/cascade-graph/cascade/lanes/java/data/chain"
	"github.com/cascade-graph/cascade/lanes/java/data/mybatis/crud"
	"github.com/cascade-graph/cascade/lanes/java/data/sqlsite"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
)

const (
	pageClass = "com.baomidou.mybatisplus.core.metadata.IPage"
	orderItem = "com.baomidou.mybatisplus.core.metadata.OrderItem"
)

// readPage reads the orders of a page, which the pagination plugin adds to the statement.
func (r *reader) readPage(page model.Expr) {
	orders := chain.Reader{Types: []string{orderItem}}
	readArguments := func(call model.Call) {
		for _, arg := range call.Args() {
			items, _ := sqlsite.Items(arg)
			for _, item := range items {
				if orders.Holds(item) {
					orders.Read(item)
				} else if item.Type().Is("java.lang.String") {
					r.readName(crud.Order, item)
				}
			}
		}
	}
	orders.Start = readArguments
	orders.Step = func(call model.Call) (continues bool) {
		switch call.Name() {
		case "addOrder", "setOrders", "setAsc", "setDesc", "setAscs", "setDescs", "setOrderByField", "setColumn",
			"add", "addAll":
			readArguments(call)
		case "orders", "getOrders":
			return true
		}
		return false
	}
	orders.ReadSteps(page)
}
