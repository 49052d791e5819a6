// Package evidence keeps what traces have shown, beside the graph and never in it.
//
// The file holds ids and counts only. Each source of work, such as an endpoint, is listed with the digest that its
// code had when it was observed. A link is old once that digest differs, which needs no trace to find out.
package evidence

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Users may have discarded their traces, so every later release must open a file of an earlier version.
const (
	format  = "cascade-observations"
	version = 1
)

// A File is all that was observed in one project.
type File struct {
	Format  string   `json:"format"`
	Version int      `json:"version"`
	Sources []Source `json:"sources"`
}

// A Source is an endpoint, entry, screen, filter or aspect, as it ran with one state of its code.
type Source struct {
	ID string `json:"id"`
	// Code is from CodeDigest. It is empty for a route that the graph did not have.
	Code  string `json:"code,omitempty"`
	Runs  int    `json:"runs"`
	Links []Link `json:"links,omitempty"`
}

// A Link leads from a source to a table, a column, an endpoint or an entry.
type Link struct {
	To string `json:"to"`
	// Access holds any of read, write, delete and rewrite, for a table or column.
	Access []string `json:"access,omitempty"`
	// Count is of the runs in which it was seen.
	Count int `json:"count"`
	// Missed says that the graph did not predict it.
	Missed bool `json:"missed,omitempty"`
	// Project is from ProjectDigest, as it was when a missed link was last seen.
	Project string `json:"project,omitempty"`
	// Implicit says that no SQL named the column, which only "*" reached.
	Implicit bool `json:"implicit,omitempty"`
}

// Decode reads a file. No content is an empty one.
func Decode(content []byte) (*File, error) {
	if content == nil {
		return &File{}, nil
	}
	var head struct {
		Format  string
		Version int
	}
	if json.Unmarshal(content, &head) != nil || head.Format != format || head.Version < 1 {
		return nil, errDamaged
	}
	if head.Version > version {
		return nil, fmt.Errorf("it has version %d, which needs a newer Cascade", head.Version)
	}
	file := new(File)
	if json.Unmarshal(content, file) != nil {
		return nil, errDamaged
	}
	return file, nil
}

var errDamaged = errors.New("it is damaged")

// Encode gives the same bytes for the same observations. It gives none if there are none.
func (f *File) Encode() ([]byte, error) {
	if len(f.Sources) == 0 {
		return nil, nil
	}
	f.Format, f.Version = format, version
	slices.SortFunc(f.Sources, func(a, b Source) int {
		return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Code, b.Code))
	})
	for _, source := range f.Sources {
		slices.SortFunc(source.Links, func(a, b Link) int { return cmp.Compare(a.To, b.To) })
	}
	content, err := json.Marshal(f)
	return append(content, '\n'), err
}

// Add counts in newer observations. A link that is seen again is no longer old; one that is not stays as it was.
func (f *File) Add(sources []Source) {
	positions := map[string][]int{}
	for i, source := range f.Sources {
		positions[source.ID] = append(positions[source.ID], i)
	}
	for _, source := range sources {
		source.Links = slices.Clone(source.Links)
		for _, i := range positions[source.ID] {
			source.absorb(&f.Sources[i])
		}
		f.Sources = append(f.Sources, source)
	}
	f.Sources = slices.DeleteFunc(f.Sources, func(s Source) bool { return s.Runs == 0 && len(s.Links) == 0 })
}

// absorb takes from an earlier source all that was seen with the same code, and else only what was seen again.
func (s *Source) absorb(earlier *Source) {
	sameCode, again := s.Code == earlier.Code, map[string]int{}
	for i, link := range s.Links {
		again[link.To] = i
	}
	var left []Link
	for _, link := range earlier.Links {
		i, isSeen := again[link.To]
		switch {
		case isSeen && sameCode:
			s.Links[i].merge(link)
		case isSeen && s.Links[i].renews(link):
		case sameCode:
			s.Links = append(s.Links, link)
		default:
			left = append(left, link)
		}
	}
	if sameCode {
		s.Runs += earlier.Runs
	}
	if earlier.Links = left; left == nil {
		earlier.Runs = 0
	}
}

// renews reports whether a link shows all that an earlier one did. A read does not show that a write still happens.
func (l *Link) renews(earlier Link) bool {
	stores := slices.Contains(l.Access, "write") || slices.Contains(l.Access, "rewrite")
	isUnseen := func(access string) bool {
		return !slices.Contains(l.Access, access) && (access == "delete" || access != "read" && !stores)
	}
	return !slices.ContainsFunc(earlier.Access, isUnseen) && (earlier.Implicit || !l.Implicit)
}

// merge adds an earlier sighting of the same link.
func (l *Link) merge(other Link) {
	l.Count, l.Project = l.Count+other.Count, cmp.Or(l.Project, other.Project)
	l.Missed, l.Implicit = l.Missed || other.Missed, l.Implicit && other.Implicit
	l.Access = slices.Compact(slices.Sorted(slices.Values(slices.Concat(l.Access, other.Access))))
}

// Forget drops all that leads from or to an id, or to a table's columns, and reports whether there was any.
func (f *File) Forget(id string) (found bool) {
	f.Sources = slices.DeleteFunc(f.Sources, func(s Source) bool {
		found = found || s.ID == id
		return s.ID == id
	})
	for i := range f.Sources {
		f.Sources[i].Links = slices.DeleteFunc(f.Sources[i].Links, func(l Link) bool {
			leadsThere := l.To == id || tableOf(l.To) == id
			found = found || leadsThere
			return leadsThere
		})
	}
	return found
}

// tableOf returns the id of a column's table, and any other id as it is.
func tableOf(id string) string {
	plain, _ := fact.CutQualifier(id)
	name, isColumn := strings.CutPrefix(plain, "column:")
	if dot := strings.LastIndexByte(name, '.'); isColumn && dot > 0 {
		return "table:" + name[:dot] + id[len(plain):]
	}
	return id
}

// Withdraw takes back what Add was given.
func (f *File) Withdraw(sources []Source) {
	type key struct{ id, code, to string }
	counts := map[key]int{}
	for _, source := range sources {
		counts[key{source.ID, source.Code, ""}] = source.Runs
		for _, link := range source.Links {
			counts[key{source.ID, source.Code, link.To}] = link.Count
		}
	}
	for i := range f.Sources {
		source := &f.Sources[i]
		source.Runs = max(0, source.Runs-counts[key{source.ID, source.Code, ""}])
		for j, link := range source.Links {
			source.Links[j].Count -= counts[key{source.ID, source.Code, link.To}]
		}
		source.Links = slices.DeleteFunc(source.Links, func(l Link) bool { return l.Count <= 0 })
	}
}
