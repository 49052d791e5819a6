package discover

import (
	"maps"
	"slices"
	"strings"
)

// LeftOut counts the files and folders that were left out for one reason.
type LeftOut struct {
	Reason   string   `json:"reason"`
	Count    int      `json:"count"`
	Examples []string `json:"examples"`
}

// Omissions gathers what is left out, by reason.
type Omissions map[string]*LeftOut

// Add counts one file or folder.
func (o Omissions) Add(reason, name string) {
	const examples = 3
	if o[reason] == nil {
		o[reason] = &LeftOut{Reason: reason}
	}
	left := o[reason]
	if name = strings.ToValidUTF8(name, "?"); slices.Contains(left.Examples, name) {
		return
	}
	if left.Count++; len(left.Examples) < examples {
		left.Examples = append(left.Examples, name)
	}
}

// List is ordered by reason.
func (o Omissions) List() []LeftOut {
	var list []LeftOut
	for _, reason := range slices.Sorted(maps.Keys(o)) {
		list = append(list, *o[reason])
	}
	return list
}
