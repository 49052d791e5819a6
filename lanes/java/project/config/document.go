package config

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/magiconair/properties"
	"go.yaml.in/yaml/v3"
)

// YAML aliases can describe a tree far larger than their text.
const (
	maxYAMLNodes = 200_000
	maxYAMLDepth = 64
)

var errYAMLTooLarge = errors.New("the YAML is nested too deep or expands to too many values; its rest is not read")

// A document is a set of properties that is switched on or off as a whole.
type document struct {
	file string
	// boot says that Spring Boot loads the file by its name.
	boot bool
	// conditions are profile expressions that must all hold.
	conditions []string
	keys       []string
	values     map[string]string
}

func newDocument(file string) *document {
	profile, boot := bootProfile(file)
	d := &document{file: file, boot: boot, values: map[string]string{}}
	if boot && profile != "" {
		d.conditions = []string{profile}
	}
	return d
}

func (d *document) set(key, value string) {
	name := canonical(key)
	if isSecret(name) {
		return
	}
	if _, known := d.values[name]; !known {
		d.keys = append(d.keys, key)
	}
	d.values[name] = strings.TrimSpace(value)
}

func (d *document) finish() *document {
	if profiles := d.list("spring.config.activate.onprofile"); profiles != nil {
		d.conditions = append(d.conditions, strings.Join(profiles, ","))
	} else if profiles := d.list("spring.profiles"); profiles != nil {
		d.conditions = append(d.conditions, strings.Join(profiles, ","))
	}
	return d
}

// list returns a key's value, or the values of key[0], key[1] and so on.
func (d *document) list(name string) []string {
	if value, ok := d.values[name]; ok {
		return []string{value}
	}
	var values []string
	for {
		value, ok := d.values[name+"["+strconv.Itoa(len(values))+"]"]
		if !ok {
			return values
		}
		values = append(values, value)
	}
}

// canonical makes context-path, contextPath and context_path one key, as relaxed binding does.
func canonical(key string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == '_' {
			return -1
		}
		return r
	}, strings.ToLower(key))
}

// isSecret picks the keys that are dropped on reading, so that no placeholder can carry them into a fact.
func isSecret(name string) bool {
	for _, suffix := range [...]string{
		"password", "passwd", "pwd", "pass", "passphrase", "secret", "token", "credential", "credentials",
		"key", "username", ".user",
	} {
		if strings.HasSuffix(name, suffix) {
			return true
		}
	}
	return false
}

func parseProperties(file string, text []byte) ([]*document, error) {
	loader := properties.Loader{Encoding: properties.UTF8, DisableExpansion: true}
	var documents []*document
	for part := range bytes.SplitSeq(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\n#---\n")) {
		loaded, err := loader.LoadBytes(part)
		if err != nil {
			return documents, err
		}
		d := newDocument(file)
		for _, key := range loaded.Keys() {
			value, _ := loaded.Get(key)
			d.set(key, value)
		}
		documents = append(documents, d.finish())
	}
	return documents, nil
}

func parseYAML(file string, text []byte) ([]*document, error) {
	decoder := yaml.NewDecoder(bytes.NewReader(legalYAML(text)))
	var documents []*document
	for {
		var root yaml.Node
		if err := decoder.Decode(&root); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return documents, err
		}
		f := flattener{document: newDocument(file)}
		f.add("", &root, 0)
		documents = append(documents, f.finish())
		if f.cut {
			return documents, errYAMLTooLarge
		}
	}
}

// legalYAML makes acceptable what the parser would reject or misread: Maven's @property@ marks, which the
// build replaces, comments that are not UTF-8, and the no-break spaces of text that was pasted from a page.
func legalYAML(text []byte) []byte {
	var legal []byte
	for line := range bytes.Lines(text) {
		line = bytes.Map(func(r rune) rune {
			if r >= 0x7f && r < 0xa0 {
				return '?'
			}
			if unicode.Is(unicode.Zs, r) {
				return ' '
			}
			return r
		}, line)
		at := bytes.IndexByte(line, '@')
		if before := bytes.TrimRight(line[:max(at, 0)], " "); len(before) > 0 && bytes.ContainsAny(before[len(before)-1:], ":-[") {
			legal = append(append(append(legal, line[:at]...), mavenMark...), line[at:]...)
		} else {
			legal = append(legal, line...)
		}
	}
	return legal
}

// mavenMark keeps a plain scalar from starting with "@". It is a private-use character.
const mavenMark = "\ue000"

type flattener struct {
	*document
	nodes int
	cut   bool
}

func (f *flattener) add(key string, node *yaml.Node, depth int) {
	if f.nodes++; f.nodes > maxYAMLNodes || depth > maxYAMLDepth {
		f.cut = true
		return
	}
	switch node.Kind {
	case yaml.ScalarNode:
		f.set(key, strings.ReplaceAll(node.Value, mavenMark, ""))
	case yaml.AliasNode:
		f.add(key, node.Alias, depth+1)
	case yaml.DocumentNode:
		f.add(key, node.Content[0], depth+1)
	case yaml.SequenceNode:
		for i, item := range node.Content {
			f.add(key+"["+strconv.Itoa(i)+"]", item, depth+1)
		}
	case yaml.MappingNode:
		for i := 0; i+1 < len(node.Content); i += 2 {
			name := node.Content[i].Value
			if name == "<<" {
				name = ""
			}
			f.add(joinKey(key, name), node.Content[i+1], depth+1)
		}
	}
}

func joinKey(prefix, name string) string {
	if prefix == "" || name == "" {
		return cmp.Or(prefix, name)
	}
	return prefix + "." + name
}
