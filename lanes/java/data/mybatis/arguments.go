package mybatis

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/mybatis/dynsql"
	"github.com/cascade-graph/cascade/lanes/java/data/sqlsite"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Set fills a hole with alternative texts.
func (a *Arguments) Set(hole string, texts ...string) {
	if a.Holes == nil {
		a.Holes = map[string][]string{}
	}
	a.Holes[hole] = texts
}

// Settle says whether a parameter holds anything.
func (a *Arguments) Settle(parameter string, given bool) {
	if a.Given == nil {
		a.Given = map[string]bool{}
	}
	a.Given[parameter] = given
}

// Arguments returns what the call's strings, Example and column lists put into the statement's holes.
func (b Binding) Arguments(call model.Call) (a Arguments) {
	holes := b.Holes()
	if call.Method().IsLibrary() || call.Kind() == ir.MethodRef || len(holes) == 0 {
		return a
	}
	parameters, args := call.Method().Parameters(), call.Args()
	for i, p := range parameters {
		name := p.Annotations.Get(annotations + "Param").Text("value")
		switch {
		case isExample(p.Type) && slices.Contains(holes, dynsql.CriteriaHole):
			a.addExample(call.Arg(i), name)
		case name == "selective" && p.Type.Element().Erasure().Has(ir.Enum):
			a.addSelection(args[min(i, len(args)):])
		case p.Type.Is("java.lang.String") && p.Type.Dims == 0:
			names := []string{name, p.Name, "param" + strconv.Itoa(i+1)}
			if len(parameters) == 1 {
				names = append(names, "value", "_parameter")
			}
			a.addString(call.Arg(i), slices.DeleteFunc(names, func(name string) bool {
				return !slices.Contains(holes, name)
			}))
		}
	}
	return a
}

const maxOpenValues = 8

func (a *Arguments) addString(arg model.Expr, holes []string) {
	if len(holes) == 0 {
		return
	}
	values := sqlsite.Strings(arg)
	// Text that is put together from many unknown parts says no more than the hole does.
	if slices.ContainsFunc(values, fact.HasHole) && len(values) > maxOpenValues ||
		!slices.ContainsFunc(values, func(value string) bool { return !sqlsite.IsHole(value) }) {
		return
	}
	for i := range values {
		values[i] = dynsql.BindParameters(dynsql.Tidy(values[i]))
	}
	for _, hole := range holes {
		a.Set(hole, values...)
	}
}

// addSelection reads the constants of a generated Column enum, whose first argument is the column's name.
func (a *Arguments) addSelection(args []model.Expr) {
	var columns []string
	for _, arg := range args {
		items, complete := sqlsite.Items(arg)
		if !complete && len(arg.Origins()) > 0 {
			return
		}
		for _, item := range items {
			for _, origin := range item.Origins() {
				creation, _ := model.InitializerOf(origin.Field()).Call()
				name := creation.Arg(0).Const()
				if name.Kind != model.String {
					return
				}
				columns = union(columns, quoted(name.Text, creation.Arg(3).Const().Text == "true"))
			}
		}
	}
	a.Settle("selective", len(columns) > 0)
	if len(columns) > 0 {
		a.Set("column.aliasedEscapedColumnName", strings.Join(columns, ", "))
		a.Set("column.escapedColumnName", columns...)
	}
}

func quoted(column string, delimited bool) string {
	if delimited {
		return "`" + column + "`"
	}
	return column
}
