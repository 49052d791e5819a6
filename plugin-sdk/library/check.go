package library

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
)

// maxKeyBytes is far more than any real row needs. Parts of a row show in answers.
const maxKeyBytes = 2000

// keysOf lists, for each role, the keys that a row must have and those that it may.
var keysOf = map[Role]struct{ required, optional []string }{
	SQL:      {[]string{"text"}, []string{"path", "dialect"}},
	Route:    {[]string{"url"}, []string{"path", "handler", "method", "base", "classAnnotation"}},
	Request:  {[]string{"url"}, []string{"path", "method", "base", "name"}},
	Send:     {[]string{"topic"}, []string{"path"}},
	Listen:   {[]string{"kind"}, []string{"path", "handler", "topic", "classAnnotation"}},
	Runs:     {[]string{"handler"}, []string{"path", "kind"}},
	Inspects: {nil, []string{"path"}},
	Copy:     {[]string{"from"}, []string{"path"}},
	Values:   {[]string{"moves"}, []string{"path"}},
	Unread:   {[]string{"kind"}, []string{"name"}},
}

// A KeyError says what is wrong with one key of a row.
type KeyError struct {
	Key string
	// Problem continues a sentence that starts with the key.
	Problem string
}

func (e *KeyError) Error() string { return fmt.Sprintf("%q %s", e.Key, e.Problem) }

// Check returns the first fault of the row, or nil.
func (r Row) Check() *KeyError {
	keys, known := keysOf[r.Role]
	switch {
	case strings.TrimSpace(r.Library) == "":
		return &KeyError{"library", "is missing"}
	case !known:
		return &KeyError{"role", "must be one of " + list(slices.Collect(maps.Keys(keysOf)))}
	}
	for _, key := range r.keys() {
		allowed := key.name == "library" || slices.Contains(keys.required, key.name) || slices.Contains(keys.optional, key.name)
		switch {
		case key.value == "" && slices.Contains(keys.required, key.name):
			return &KeyError{key.name, fmt.Sprintf("is missing; the role %s needs it", r.Role)}
		case key.value == "":
		case !allowed:
			taken := list(slices.Concat(keys.required, keys.optional))
			return &KeyError{key.name, fmt.Sprintf("means nothing for the role %s, which takes %s", r.Role, taken)}
		case len(key.value) > maxKeyBytes || strings.ContainsFunc(key.value, unicode.IsControl):
			return &KeyError{key.name, fmt.Sprintf("must be one line of at most %d bytes", maxKeyBytes)}
		default:
			if err := key.check(key.value); err != nil {
				return &KeyError{key.name, err.Error()}
			}
		}
	}
	if r.Role == Route && r.Handler == "" && r.Path != Annotation {
		return &KeyError{"handler", "is missing; a route that a call declares needs it"}
	}
	return nil
}

type key struct {
	name, value string
	check       func(string) error
}

func (r Row) keys() []key {
	source := func(name string, value Source) key { return key{name, string(value), checkSource} }
	return []key{
		{"library", r.Library, checkPattern}, {"path", r.Path, checkPattern},
		source("text", r.Text), source("method", r.Method), source("url", r.URL), source("base", r.Base),
		source("handler", r.Handler), source("topic", r.Topic), source("from", r.From),
		{"moves", string(r.Moves), checkMoves},
		{"dialect", r.Dialect, oneOf(dialects)}, {"kind", r.Kind, r.checkKind},
		{"name", r.Name, anyText}, {"classAnnotation", r.ClassAnnotation, anyText},
	}
}

var dialects = []string{"mysql", "postgresql", "oracle", "sqlserver", "h2", "hsqldb", "sqlite"}

func anyText(string) error { return nil }

func checkPattern(text string) error {
	_, err := parsePattern(text)
	return err
}

func checkSource(text string) error {
	_, err := Source(text).parse()
	return err
}

func (r Row) checkKind(kind string) error {
	if r.Role == Unread {
		return oneOf(slices.Collect(maps.Keys(unreadKinds)))(kind)
	}
	if r.Role == Runs {
		return oneOf([]string{Async})(kind)
	}
	if strings.Trim(kind, "abcdefghijklmnopqrstuvwxyz-") != "" {
		return errors.New("must be one lower-case word, such as queue, event or schedule")
	}
	return nil
}

func oneOf(choices []string) func(string) error {
	return func(text string) error {
		if !slices.Contains(choices, text) {
			return fmt.Errorf("must be one of %s", list(choices))
		}
		return nil
	}
}

func list[T ~string](words []T) string {
	sorted := make([]string, len(words))
	for i, word := range slices.Sorted(slices.Values(words)) {
		sorted[i] = string(word)
	}
	return strings.Join(sorted, ", ")
}
