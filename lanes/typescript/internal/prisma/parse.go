package prisma

import (
	"hash/fnv"
	"strconv"
	"strings"

	"github.com/vmihailenco/msgpack/v5"

	"github.com/cascade-graph/cascade/lanes/script/extract"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A schemaFile is what one .prisma file declares. It holds no connection URL.
type schemaFile struct {
	Models []*model
	Enums  []enum
	// Damaged is set when a syntax error may hide some of the file.
	Damaged bool
	// Provider is the datasource's, and Outputs are the folders that generators write clients to.
	Provider string
	Outputs  []string
}

// A definition is the place of a model or a field.
type definition struct {
	Name, Signature, Comment string
	Span                     fact.Span
	Digest                   uint64
}

type model struct {
	Definition definition
	Kind       string
	Table      string
	Schema     string
	Fields     []*field
	// Keys are the compound keys, by the names that queries give them.
	Keys    []key
	Ignored bool

	// symbol is the id of the model, once a schema holds it.
	symbol string
}

type enum struct {
	Name   string
	Values []string
}

type key struct {
	Name   string
	Fields []string
}

type field struct {
	Definition definition
	Type       string
	Column     string
	// NativeType is the database's own type, where the schema gives it.
	NativeType                        string
	List, Optional, ID, Ignored       bool
	HasDefault, ClientDefault, Stamps bool
	Relation, OnDelete, OnUpdate      string
	Keys, References                  []string
}

// Document parses a schema file, which has no script.
func Document(text []byte) extract.Document {
	p := parser{text: string(text), lines: fact.NewLines(string(text))}
	p.parse()
	p.file.Damaged = p.errorLine != 0
	data, _ := msgpack.Marshal(&p.file) // plain structs always encode
	document := extract.Document{Data: data, Digest: p.digest}
	if p.errorLine != 0 {
		document.Status = fact.Partial
		document.Problem = fact.Diagnostic{Line: p.errorLine, Message: "syntax error; the rest of the schema was read"}
	}
	return document
}

type parser struct {
	text   string
	lines  *fact.Lines
	file   schemaFile
	digest uint64
	// errorLine is the line of the first syntax error.
	errorLine int

	// block is the keyword of the open block, and model that block if it is one.
	block   string
	start   int
	model   *model
	comment []string
}

// tokens are those of one line, or of several while brackets are open.
type tokens struct {
	words      []string
	start, end int
}

func (p *parser) parse() {
	for at := 0; at < len(p.text); {
		var line tokens
		if line, at = p.scan(at); line.words != nil {
			p.statement(line)
			p.comment = nil
		}
	}
	if p.block != "" {
		p.syntaxError(p.start)
	}
}

func (p *parser) syntaxError(offset int) {
	if p.errorLine == 0 {
		p.errorLine = p.lines.Line(offset)
	}
}

func (p *parser) scan(at int) (line tokens, next int) {
	for depth := 0; at < len(p.text); {
		rest := p.text[at:]
		length := tokenLength(rest)
		word := rest[:length]
		switch {
		case word == "\n" && depth == 0, word == "}" && line.words != nil:
			return line, at + strings.Count(word, "\n")
		case strings.HasPrefix(word, "///"):
			p.comment = append(p.comment, strings.TrimSpace(word[len("///"):]))
		case strings.HasPrefix(word, "//") || strings.HasPrefix(word, "/*") || word[0] <= ' ':
		default:
			if line.words == nil {
				line.start = at
			}
			line.words, line.end = append(line.words, word), at+length
			depth = max(0, depth+nesting(word))
		}
		if at += length; word == "{" {
			break
		}
	}
	return line, at
}

func nesting(word string) int {
	switch word {
	case "(", "[":
		return 1
	case ")", "]":
		return -1
	}
	return 0
}

func tokenLength(text string) int {
	until := func(from int, end string) int {
		if i := strings.Index(text[from:], end); i >= 0 {
			return from + i
		}
		return len(text)
	}
	switch {
	case strings.HasPrefix(text, "//"):
		return until(0, "\n")
	case strings.HasPrefix(text, "/*"):
		return min(len(text), until(2, "*/")+2)
	case text[0] == '"':
		for i := 1; i < len(text) && text[i] != '\n'; i++ {
			switch text[i] {
			case '\\':
				i++
			case '"':
				return i + 1
			}
		}
		return until(0, "\n")
	}
	end := strings.IndexFunc(text, func(r rune) bool { return r <= ' ' || strings.ContainsRune(`{}()[],:=?"/`, r) })
	if end < 0 {
		return len(text)
	}
	return max(1, end)
}

func (p *parser) statement(line tokens) {
	words := line.words
	switch {
	case len(words) == 3 && words[2] == "{":
		p.open(line)
	case words[0] == "}":
		if p.model != nil {
			p.model.Definition.Span = p.lines.Span(p.start, line.end)
		}
		p.block, p.model = "", nil
	case p.block == "" || p.model != nil && len(words) < 2 && !strings.HasPrefix(words[0], "@@"):
		p.syntaxError(line.start)
	case p.model == nil:
		p.setting(words)
	case strings.HasPrefix(words[0], "@@"):
		p.model.Definition.Digest = mix(p.model.Definition.Digest, words)
		p.model.attribute(words[0], arguments(words[1:]))
	default:
		p.model.Fields = append(p.model.Fields, newField(words, p.define(words[0], line)))
	}
}

func (p *parser) open(line tokens) {
	if p.block != "" {
		p.syntaxError(p.start)
	}
	p.block, p.start, p.model = line.words[0], line.start, nil
	if p.block == "model" || p.block == "view" {
		line.words = line.words[:2]
		p.model = &model{Definition: p.define(line.words[1], line), Kind: p.block, Table: line.words[1]}
		p.model.Definition.Signature = strings.Join(line.words, " ")
		p.file.Models = append(p.file.Models, p.model)
	}
	if p.block == "enum" {
		p.file.Enums = append(p.file.Enums, enum{Name: line.words[1]})
	}
}

func (p *parser) define(name string, line tokens) definition {
	return definition{
		Name: name, Comment: strings.Join(p.comment, " "), Span: p.lines.Span(line.start, line.end),
		Digest: mix(0, line.words), Signature: strings.Join(strings.Fields(p.text[line.start:line.end]), " "),
	}
}

func (p *parser) setting(words []string) {
	value := unquote(words[len(words)-1])
	switch {
	case p.block == "datasource" && words[0] == "provider":
		p.file.Provider = value
	case p.block == "datasource":
		return
	case p.block == "generator" && words[0] == "output":
		p.file.Outputs = append(p.file.Outputs, value)
	case p.block == "enum":
		p.file.Enums[len(p.file.Enums)-1].add(words)
	}
	p.digest = mix(p.digest, words)
}

// add reads a line of an enum, which holds values and their attributes.
func (e *enum) add(words []string) {
	depth := 0
	for _, word := range words {
		depth += nesting(word)
		if depth == 0 && word != ")" && word[0] != '@' {
			e.Values = append(e.Values, word)
		}
	}
}

func mix(digest uint64, words []string) uint64 {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(strings.Join(words, " ")))
	return digest*31 + hash.Sum64()
}

func unquote(word string) string {
	if text, err := strconv.Unquote(word); err == nil {
		return text
	}
	return word
}
