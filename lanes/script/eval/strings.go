package eval

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

func (e *Evaluator) join(list *Value, args *Args) *Value {
	separator := Text(",")
	if given := e.Arg(args, 0); !given.Absent() {
		separator = spell(given, args.Node(0))
	}
	elements := e.Elements(list)
	source := args.Call.Get(ir.Callee).Get(ir.Base)
	if len(elements) == 0 && list.Exact {
		return Text("")
	}
	if len(elements) == 0 {
		return unknown("", list.Open).asText(source)
	}
	text := spell(elements[0], source)
	for _, element := range elements[1:] {
		text = e.concat(Concat(text, separator), spell(element, source))
		if e.steps >= e.limit {
			e.outOfSteps()
			return Anything
		}
	}
	return text
}

func (e *Evaluator) stringMethod(s *Value, name string, args *Args) *Value {
	text, constant := s.Text, !fact.HasHole(s.Text)
	switch {
	case name == "toString" || name == "valueOf":
	case name == "trim":
		text = strings.TrimSpace(text)
	case name == "toLowerCase" && constant:
		text = strings.ToLower(text)
	case name == "toUpperCase" && constant:
		text = strings.ToUpper(text)
	case name == "concat":
		for i, arg := range e.AllArgs(args) {
			s = e.concat(s, spell(arg, args.Node(i)))
		}
		return s
	case name == "replace" || name == "replaceAll":
		return e.replace(s, name == "replaceAll", args)
	case (name == "slice" || name == "substring") && constant:
		return slice(s, e.Arg(args, 0), e.Arg(args, 1))
	case name == "split" && constant:
		return split(s, e.Arg(args, 0))
	default:
		return nil
	}
	return &Value{Kind: String, Text: text, Open: s.Open}
}

func (e *Evaluator) replace(s *Value, all bool, args *Args) *Value {
	pattern, global := compile(e.Arg(args, 0))
	with := e.Arg(args, 1)
	if with.Kind == Function {
		with = e.Call(with, nil)
	}
	with = spell(with, args.Node(1))
	return with.each(func(with *Value) *Value { return cmp.Or(e.substitute(s, pattern, with, all || global), Anything) })
}

func (e *Evaluator) substitute(s *Value, pattern *regexp.Regexp, with *Value, all bool) *Value {
	if pattern == nil {
		return nil
	}
	template := with.Text
	if fact.HasHole(template) {
		template = strings.ReplaceAll(template, "$", "$$")
	}
	count := 1
	if all {
		count = -1
	}
	var out []byte
	at := 0
	for _, match := range pattern.FindAllStringSubmatchIndex(s.Text, count) {
		if len(out) > maxText {
			e.reached |= limitText
			return nil
		}
		if !insideHole(s.Text, match[0], match[1]) {
			out = pattern.ExpandString(append(out, s.Text[at:match[0]]...), template, s.Text, match)
			at = match[1]
		}
	}
	return &Value{Kind: String, Text: string(out) + s.Text[at:], Open: s.Open | with.Open}
}

// insideHole reports whether a range of text touches a hole, whose spelling is no part of the string.
func insideHole(text string, start, end int) bool {
	open := strings.LastIndex(text[:min(end+1, len(text))], "${")
	return open >= 0 && open < end && open+strings.IndexByte(text[open:], '}') >= start
}

// compile compiles a string or a regular expression literal, where Go's syntax covers it.
func compile(v *Value) (pattern *regexp.Regexp, global bool) {
	source, ok := v.Constant()
	switch end := strings.LastIndexByte(v.Text, '/'); {
	case ok:
		source = regexp.QuoteMeta(source)
	case v.Kind == Literal && end > 0:
		source, global = v.Text[1:end], strings.Contains(v.Text[end:], "g")
		if strings.Contains(v.Text[end:], "i") {
			source = "(?i)" + source
		}
	default:
		return nil, false
	}
	pattern, err := regexp.Compile(source)
	if err != nil {
		return nil, false
	}
	return pattern, global
}

func slice(s, from, to *Value) *Value {
	start, err := strconv.Atoi(from.Text)
	end := len(s.Text)
	if err == nil && !to.Absent() {
		end, err = strconv.Atoi(to.Text)
	}
	if err != nil || start < 0 || start > end || end > len(s.Text) {
		return nil
	}
	return &Value{Kind: String, Text: s.Text[start:end], Open: s.Open}
}

func split(s, separator *Value) *Value {
	text, ok := separator.Constant()
	if !ok || text == "" {
		return nil
	}
	list := &Value{Kind: List, Open: s.Open}
	for part := range strings.SplitSeq(s.Text, text) {
		list.Items = append(list.Items, Text(part))
	}
	return list
}
