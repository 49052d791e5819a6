package script

import (
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
)

// host answers a unit's evaluator.
type host struct{ u *Unit }

func firstValue[T any](u *Unit, subject T, hookOf func(*Framework) func(*Unit, T) *eval.Value) *eval.Value {
	for i := range u.linker.config.Frameworks {
		if hook := hookOf(&u.linker.config.Frameworks[i]); hook != nil {
			if v := hook(u, subject); v != nil {
				return v
			}
		}
	}
	return nil
}

func (h host) Result(call *eval.Value) *eval.Value {
	return firstValue(h.u, call, func(f *Framework) func(*Unit, *eval.Value) *eval.Value { return f.Result })
}

func (h host) Global(name ir.Node) *eval.Value {
	return firstValue(h.u, name, func(f *Framework) func(*Unit, ir.Node) *eval.Value { return f.Global })
}

func (h host) This(fn ir.Node) *eval.Value {
	return firstValue(h.u, fn, func(f *Framework) func(*Unit, ir.Node) *eval.Value { return f.This })
}

func (h host) Injected(n ir.Node) *eval.Value {
	return firstValue(h.u, n, func(f *Framework) func(*Unit, ir.Node) *eval.Value { return f.Injected })
}

func (h host) Missing(v *eval.Value, name string) *eval.Value {
	for i := range h.u.linker.config.Frameworks {
		if hook := h.u.linker.config.Frameworks[i].Missing; hook != nil {
			if found := hook(h.u, v, name); found != nil {
				return found
			}
		}
	}
	return nil
}

func (h host) Given(param ir.Node) *eval.Value {
	return firstValue(h.u, param, func(f *Framework) func(*Unit, ir.Node) *eval.Value { return f.Given })
}

func (h host) LibraryMember(v *eval.Value, name string) *eval.Value {
	if v.Package == eval.Global {
		return nil
	}
	for i := range h.u.linker.config.Frameworks {
		if hook := h.u.linker.config.Frameworks[i].LibraryMember; hook != nil {
			if found := hook(h.u, v, name); found != nil {
				return found
			}
		}
	}
	return nil
}
