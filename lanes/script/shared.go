package script

import (
	"reflect"
	"slices"
)

// Shared returns compute's result for a key, and keeps it for as long as what it
// read stays the same. The key must be comparable and should be of a type of the
// caller's own. Compute must depend only on the key and on the unit that it is
// given, which visits no file; nobody may change its result. A computation that
// needs its own key gets the zero value.
func Shared[T any](u *Unit, key any, compute func(u *Unit) T) T {
	return share(u, key, compute, false)
}

// Stable is Shared for a result of plain data, with no nodes or values in it.
// When an edit leaves that data the same, its readers are not linked again.
func Stable[T any](u *Unit, key any, compute func(u *Unit) T) T {
	return share(u, key, compute, true)
}

func share[T any](u *Unit, key any, compute func(u *Unit) T, stable bool) (value T) {
	l, s := u.linker, u.step
	if slices.Contains(u.computing, key) {
		u.cut = true
		return value
	}
	e := l.shared[s].find(key)
	if e == nil || l.checking && e.isStale(l.generation) {
		inner := l.newUnit(s)
		inner.computing = append(slices.Clip(u.computing), key)
		e = &entry[any]{value: compute(inner)}
		e.cell = inner.cell()
		if stable {
			e.renew = renewal(l, s, key, e, compute)
		}
		if u.cut = u.cut || inner.cut; !inner.cut {
			e = l.shared[s].put(key, e)
		}
	}
	value, _ = read(u, e).(T)
	return value
}

func renewal[T any](l *Linker, s step, key any, e *entry[any], compute func(u *Unit) T) func() bool {
	return func() (same bool) {
		u := l.newUnit(s)
		u.computing = []any{key}
		_ = attempt(func() { same = reflect.DeepEqual(any(compute(u)), e.value) })
		e.reads = u.cell().reads
		return same
	}
}
