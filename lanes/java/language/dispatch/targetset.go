package dispatch

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/symbols"
	"github.com/cascade-graph/cascade/lanes/java/project/layout"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A TargetSet is many overrides of one method below one class. The class's file declares
// it once, as a shared node, and each call that can run all of them has one edge to that.
// Edges then grow with callers plus overrides, and not with their product.
//
// Which overrides a call can run depends on the caller's module, so a method has a set
// for the whole project and one for each module.
type TargetSet struct {
	ID      string
	Name    string
	Methods []*symbols.Method
}

// TargetSets returns the sets for calls on a receiver of class c.
func TargetSets(c *symbols.Class) (sets []TargetSet) {
	if len(c.Subtypes()) <= MaxReceivers {
		return nil
	}
	for _, m := range slices.Concat(c.AllMethods(), c.World().Builtin.Object.Class.Methods()) {
		sets = append(sets, targetSetsOf(c, m)...)
	}
	return sets
}

type targetSetsKey struct {
	*symbols.Class
	*symbols.Method
}

// targetSetsOf puts the largest set first.
func targetSetsOf(c *symbols.Class, m *symbols.Method) []TargetSet {
	if c.IsLibrary() || m == nil || m.Has(ir.Static|ir.Private|ir.Final) {
		return nil
	}
	return symbols.Memo(c.World(), targetSetsKey{c, m}, func() (sets []TargetSet) {
		if m.Class != c.World().Builtin.Object.Class && !slices.Contains(c.MethodsNamed(m.Name), m) {
			return nil
		}
		name := strings.TrimPrefix(fact.ExtendID(c.ID(), " as "+m.Class.Qualified+"."+m.Spelling()), fact.SymbolPrefix)
		all, modules, byModule := overridesOf(c, m)
		if len(all) > MaxReceivers {
			sets = append(sets, TargetSet{fact.SymbolPrefix + "any " + name, m.Name, all})
		}
		for _, module := range modules {
			if own := byModule[module]; len(own) > MaxReceivers && len(own) < len(all) {
				sets = append(sets, TargetSet{fact.SymbolPrefix + "any in " + module.Name + " " + name, m.Name, own})
			}
		}
		return sets
	})
}

// overridesOf returns what the named classes below c run in place of m. It leaves out
// anonymous classes and test doubles, which few of the callers can run.
func overridesOf(
	c *symbols.Class, m *symbols.Method,
) (all []*symbols.Method, modules []*layout.Module, byModule map[*layout.Module][]*symbols.Method) {
	byModule = map[*layout.Module][]*symbols.Method{}
	seen := map[*symbols.Method]bool{m: true}
	for _, sub := range c.Subtypes() {
		if sub.Name == "" && !c.Has(ir.Enum) || sub.Source().Test && !c.Source().Test || !isInstantiable(sub) {
			continue
		}
		override, module := sub.Implementation(m), sub.Source().Module
		if seen[override] || override.IsLibrary() {
			continue
		}
		if byModule[module] == nil {
			modules = append(modules, module)
		}
		seen[override] = true
		all, byModule[module] = append(all, override), append(byModule[module], override)
	}
	return all, modules, byModule
}

type groupedKey struct {
	*symbols.Class
	*symbols.Method
	// first stands for the list, which calls share: see Select.
	first *Target
}

type grouped struct {
	ids  []string
	rest []Target
}

// Group splits the targets of a call of m on a class into the ids of whole TargetSets, and the rest.
func Group(class *symbols.Class, m *symbols.Method, targets []Target) (ids []string, rest []Target) {
	if len(targets) <= MaxReceivers || class.IsLibrary() {
		return nil, targets
	}
	g := symbols.Memo(class.World(), groupedKey{class, m, &targets[0]}, func() (g grouped) {
		open := make(map[*symbols.Method]bool, len(targets))
		for _, target := range targets {
			open[target.Method] = true
		}
		for _, set := range targetSetsOf(class, m) {
			if slices.ContainsFunc(set.Methods, func(override *symbols.Method) bool { return !open[override] }) {
				continue
			}
			g.ids = append(g.ids, set.ID)
			for _, override := range set.Methods {
				delete(open, override)
			}
		}
		g.rest = slices.DeleteFunc(slices.Clone(targets), func(target Target) bool { return !open[target.Method] })
		return g
	})
	return g.ids, g.rest
}
