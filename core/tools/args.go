package tools

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// The bounds on a request and its answer.
const (
	MaxRequestBytes = 4 << 20
	MaxAnswerBytes  = 8 << 20
	MaxLimit        = 10_000

	defaultAnswerBytes = 16 << 10
	defaultLimit       = 50
	// maxTextBytes bounds a name or query, which is searched for and echoed.
	maxTextBytes = 4096
)

// A Type is the JSON Schema type of an argument.
type Type string

// The types.
const (
	String  Type = "string"
	Integer Type = "integer"
	Boolean Type = "boolean"
)

// A Param describes one argument.
type Param struct {
	Name string
	Type Type
	// Help is shown by --help and, unless Obvious, in tools/list.
	Help    string
	Obvious bool
	// Required strings may not be blank.
	Required bool
	// Positional makes it a word on the command line as well as a flag.
	Positional bool
	// Document marks a long string, whose flag names a file to read it from, or "-".
	Document bool
	Enum     []string
	// Synonyms are accepted in place of the Enum value that they map to.
	Synonyms map[string]string
	// Default is a string or an int.
	Default any
	// Min and Max bound an Integer. A Max of zero leaves it open.
	Min, Max int
	// Unlisted arguments are accepted, but have no effect on this tool.
	Unlisted bool
}

// AllParams returns the tool's own arguments, and those that every tool takes.
func (t *Tool) AllParams() []Param {
	lists := t.Lists()
	budget := "most bytes of the answer as JSON"
	if t.OwnBudget {
		budget = "most bytes of text"
	}
	return append(slices.Clone(t.Params),
		Param{Name: "limit", Type: Integer, Help: "most rows in each list", Obvious: true, Default: defaultLimit, Min: 1, Max: MaxLimit, Unlisted: len(lists) == 0},
		Param{Name: "list", Type: String, Help: "return this list alone", Obvious: true, Enum: lists, Unlisted: len(lists) < 2},
		Param{Name: "offset", Type: Integer, Help: "rows to skip in that list", Obvious: true, Unlisted: len(lists) == 0},
		Param{Name: "maxBytes", Type: Integer, Help: budget, Obvious: true, Default: defaultAnswerBytes, Min: 1, Max: MaxAnswerBytes},
		Param{Name: "project", Type: String, Help: "the project's name, where several are served", Obvious: true},
		Param{Name: "format", Type: String, Help: "JSON, or compact text", Enum: []string{JSON, Brief}, Obvious: true},
	)
}

// Args are checked arguments, with their defaults filled in.
type Args struct {
	values map[string]any
	given  map[string]bool
}

func (a Args) givenInt(name string) int {
	if !a.given[name] {
		return 0
	}
	return a.Int(name)
}

// String returns a String argument, or "".
func (a Args) String(name string) string { return valueOf[string](a, name) }

// Int returns an Integer argument, or 0.
func (a Args) Int(name string) int { return valueOf[int](a, name) }

// Bool returns a Boolean argument.
func (a Args) Bool(name string) bool { return valueOf[bool](a, name) }

// Has reports whether the argument was given or has a default.
func (a Args) Has(name string) bool { return a.values[name] != nil }

func valueOf[T any](a Args, name string) T {
	value, _ := a.values[name].(T)
	return value
}

func (t *Tool) parseArgs(raw []byte) (Args, error) {
	if len(raw) > MaxRequestBytes {
		return Args{}, Errorf(BadArgument, "the arguments take %d bytes; a request may take %d", len(raw), MaxRequestBytes)
	}
	var given map[string]any
	if len(bytes.TrimSpace(raw)) > 0 && json.Unmarshal(raw, &given) != nil {
		return Args{}, Errorf(BadArgument, "the arguments of %s must be one JSON object", t.Name)
	}
	params := t.AllParams()
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.ContainsFunc(params, func(p Param) bool { return p.Name == name }) {
			return Args{}, Errorf(BadArgument, "%s has no argument %q", t.Name, Clip(name)).Try("it takes %s", listed(params))
		}
	}
	args := Args{map[string]any{}, map[string]bool{}}
	for _, param := range params {
		value, err := param.check(given[param.Name])
		if err != nil {
			return Args{}, Errorf(BadArgument, "`%s` %s", param.Name, err)
		}
		args.values[param.Name], args.given[param.Name] = value, !isBlank(given[param.Name])
	}
	return args, nil
}

func listed(params []Param) string {
	var names []string
	for _, param := range params {
		if !param.Unlisted {
			names = append(names, param.Name)
		}
	}
	return strings.Join(names, ", ")
}

// isBlank takes null and blank for absent, as some clients send them for every optional argument.
func isBlank(value any) bool {
	text, isText := value.(string)
	return value == nil || isText && strings.TrimSpace(text) == ""
}

func (p Param) check(value any) (any, error) {
	text, isText := value.(string)
	switch {
	case isBlank(value):
		if p.Required {
			return nil, fmt.Errorf("is required: %s", p.Help)
		}
		return p.Default, nil
	case p.Type == Integer:
		return p.checkInteger(value)
	case p.Type == String && isText:
		return p.checkText(text)
	}
	if _, isBool := value.(bool); p.Type == Boolean && isBool {
		return value, nil
	}
	return nil, fmt.Errorf("must be a %s", p.Type)
}

func (p Param) checkInteger(value any) (any, error) {
	most := p.Max
	if most == 0 {
		most = math.MaxInt32
	}
	number, ok := value.(float64)
	if !ok || number != math.Trunc(number) || number < float64(p.Min) || number > float64(most) {
		return nil, fmt.Errorf("must be a whole number from %d to %d", p.Min, most)
	}
	return int(number), nil
}

func (p Param) checkText(text string) (any, error) {
	switch {
	case p.Document:
		return text, nil
	case len(text) > maxTextBytes:
		return nil, fmt.Errorf("takes %d bytes; it may take %d", len(text), maxTextBytes)
	case p.Synonyms[text] != "":
		return p.Synonyms[text], nil
	case len(p.Enum) > 0 && !slices.Contains(p.Enum, text):
		return nil, fmt.Errorf("must be one of %s, not %q", strings.Join(p.Enum, ", "), Clip(text))
	}
	return strings.TrimSpace(text), nil
}
