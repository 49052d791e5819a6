package view

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/markup"
)

// An Element is a tag with what it holds, or else a run of text, whose Name is empty.
type Element struct {
	markup.Token
	Children []*Element
}

var voidTags = strings.Fields("area base br col embed hr img input link meta source track wbr")

// maxNesting keeps tags that are never closed from making a tree as deep as the file is long.
const maxNesting = 200

// Tree reads markup whose first line has the given number, and returns an element that holds it all.
func Tree(markupText string, line int) *Element {
	open := []*Element{{}}
	for t := range markup.Scan(markupText, line) {
		parent := open[len(open)-1]
		last := len(parent.Children) - 1
		switch {
		case t.Kind == markup.Close:
			for i := len(open) - 1; i > 0; i-- {
				if strings.EqualFold(open[i].Name, t.Name) {
					open = open[:i]
					break
				}
			}
		case t.Kind == markup.Open:
			t.Attributes = slices.Clone(t.Attributes)
			element := &Element{Token: t}
			parent.Children = append(parent.Children, element)
			if !t.SelfClosed && !slices.Contains(voidTags, t.Name) && len(open) < maxNesting {
				open = append(open, element)
			}
		case last >= 0 && parent.Children[last].Name == "" && strings.HasPrefix(t.Text, "<"): // a less-than sign
			before := parent.Children[last]
			skipped := t.Line - before.Line - strings.Count(before.Text, "\n")
			before.Text += strings.Repeat("\n", max(skipped, 0)) + t.Text
		case strings.ContainsAny(t.Text, "{}@#"):
			parent.Children = append(parent.Children, &Element{Token: markup.Token{Text: t.Text, Line: t.Line}})
		}
	}
	return open[0]
}

// Attribute returns the first attribute that has one of the names.
func (e *Element) Attribute(names ...string) (markup.Attribute, bool) {
	for _, a := range e.Attributes {
		if slices.Contains(names, a.Name) {
			return a, true
		}
	}
	return markup.Attribute{}, false
}
