package tools

import (
	"reflect"
	"slices"
	"strings"
)

// Lists returns the names of the lists that the tool's answer can hold.
func (t *Tool) Lists() []string {
	var names []string
	for _, field := range listFields(t.answer) {
		names = append(names, jsonName(field))
	}
	return names
}

func listFields(answer reflect.Type) []reflect.StructField {
	return slices.DeleteFunc(reflect.VisibleFields(answer), func(field reflect.StructField) bool {
		return !field.IsExported() || !field.Type.Implements(reflect.TypeFor[pager]())
	})
}

func jsonName(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return name
}

// A window is the rows of one list that offset and limit admit, of which the
// budget then takes the first few.
type window struct {
	page           pager
	name           string
	whole          Extent
	minor          bool
	offset, length int
	// ends holds the bytes of the first 0, 1, 2… rows, as far as they were needed.
	ends  []int
	taken int
}

// fit cuts the answer's pages to the request's maxBytes of JSON.
func fit(answer Answer, windows []*window, args Args) error {
	least := len(Marshal(answer))
	for _, w := range windows {
		w.taken = w.cheapest()
		least += w.size(w.taken) - w.size(0)
	}
	budget := args.Int("maxBytes")
	if least > budget {
		return Errorf(BadArgument, "`maxBytes` is %d, and this answer needs at least %d even with empty lists", budget, least).
			Try("give `maxBytes=%d` or more", least)
	}
	if !takeAll(windows, budget-least) {
		share(windows, budget-least)
	}
	for _, w := range windows {
		w.cut()
	}
	return nil
}

// openWindows drops the lists that were not asked for, and empties the others.
func openWindows(answer Answer, args Args, limit int) ([]*window, error) {
	var windows []*window
	var names []string
	value, only := reflect.ValueOf(answer).Elem(), args.String("list")
	for _, field := range listFields(value.Type()) {
		held := value.FieldByIndex(field.Index)
		page, ok := reflect.TypeAssert[pager](held)
		if !ok || held.IsNil() {
			continue
		}
		w := &window{page: page, name: jsonName(field), offset: args.Int("offset"), ends: []int{0}}
		names = append(names, w.name)
		if only != "" && only != w.name {
			held.SetZero()
			continue
		}
		w.whole, w.minor = page.describe()
		w.length = max(min(w.whole.Total-w.offset, limit), 0)
		w.cut()
		windows = append(windows, w)
	}
	switch {
	case only != "" && len(windows) == 0:
		return nil, Errorf(BadArgument, "this answer has no list %q", Clip(only)).Try("its lists are: %s", strings.Join(names, ", "))
	case args.Int("offset") > 0 && len(windows) > 1:
		return nil, Errorf(BadArgument, "`offset` pages one list, and this answer has several").
			Try("name one with `list`: %s", strings.Join(names, ", "))
	}
	return windows, nil
}

// takeAll takes every row if all fit together. Whole pages carry no marks of
// being cut, so this can succeed where adding row by row would not.
func takeAll(windows []*window, spare int) bool {
	for _, w := range windows {
		spare += w.size(w.taken)
	}
	for _, w := range windows {
		for count := range w.length {
			if w.rowBytes(count) > spare {
				return false
			}
		}
		spare -= w.size(w.length)
	}
	if spare < 0 {
		return false
	}
	for _, w := range windows {
		w.taken = w.length
	}
	return true
}

// share gives the next row to the list that has had least so far, so that a
// long list cannot starve the others.
func share(windows []*window, spare int) {
	open := slices.Clone(windows)
	for len(open) > 0 {
		w := slices.MinFunc(open, func(a, b *window) int { return a.charge() - b.charge() })
		if w.taken < w.length {
			if cost := w.size(w.taken+1) - w.size(w.taken); cost <= spare {
				spare -= cost
				w.taken++
				continue
			}
		}
		open = slices.DeleteFunc(open, func(other *window) bool { return other == w })
	}
}

func (w *window) charge() int {
	const minorRate = 4
	if w.minor {
		return w.rowBytes(w.taken) * minorRate
	}
	return w.rowBytes(w.taken)
}

// cheapest returns the number of rows that makes the page smallest: a short
// row can take fewer bytes than the retry that would stand for it.
func (w *window) cheapest() int {
	best := 0
	for count := 1; count <= w.length && w.rowBytes(count-1) < w.size(0); count++ {
		if w.size(count) <= w.size(best) {
			best = count
		}
	}
	return best
}

// size returns the bytes of a page of count rows, less a constant.
func (w *window) size(count int) int { return len(Marshal(w.extent(count))) + w.rowBytes(count) }

func (w *window) rowBytes(count int) int {
	for i := len(w.ends) - 1; i < count; i++ {
		comma := min(i, 1)
		w.ends = append(w.ends, w.ends[i]+comma+w.page.rowSize(w.offset+i))
	}
	return w.ends[count]
}

func (w *window) extent(count int) Extent {
	extent := w.whole
	extent.Omitted = extent.Total - count
	extent.ByteLimited = count < w.length
	switch {
	case count == 0 && extent.ByteLimited:
		extent.Retry = &Retry{Action: "increase-maxBytes", Offset: w.offset}
	case w.offset+count < extent.Total:
		extent.NextOffset = w.offset + count
	}
	return extent
}

func (w *window) cut() { w.page.cut(w.name, w.offset, w.taken, w.extent(w.taken)) }
