package mapperxml

import (
	"bytes"
	"encoding/xml"
	"errors"
	"hash/fnv"
	"io"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/mybatis/dynsql"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Extract summarises an XML file, given its text without a byte-order mark.
func Extract(raw []byte) *File {
	if bytes.Contains(raw, []byte("<settings")) && turnsOnCamelCase(string(raw)) {
		return &File{Format: CamelCase}
	}
	if !bytes.Contains(raw, []byte("<mapper")) && !bytes.Contains(raw, []byte("<sqlMap")) {
		return &File{}
	}
	text, err := decode(raw)
	if err != nil {
		return &File{Format: Mapper, Problem: &fact.Diagnostic{Line: 1, Message: err.Error()}}
	}
	x := extractor{reader: newReader(text), line: 1, linesOnly: len(text) != len(raw)}
	root, err := x.open()
	switch {
	case err != nil && bytes.Contains(text, []byte("<mapper namespace")):
		x.report(err)
		x.seek(bytes.Index(text, []byte("<mapper namespace")))
		root, _ = x.open() // a second failure leaves the namespace empty
	case root.tag == "sqlMap":
		return &File{Format: SQLMap}
	case root.tag != "mapper" || root.attribute("namespace") == "":
		return &File{}
	}
	x.file.Format, x.file.Namespace = Mapper, root.attribute("namespace")
	x.elements(&root)
	return &x.file
}

// Script reads the SQL of an annotation, which is XML when it starts with <script>.
func Script(sql string) (s Statement, err error) {
	root := node{children: []node{{text: sql}}}
	if strings.HasPrefix(strings.TrimSpace(sql), "<script>") {
		r := newReader([]byte(sql))
		root, err = r.open()
		if err == nil {
			err = r.fill(&root, 1)
		}
	}
	s = Statement{Element: Element{Digest: sum(appendNode(nil, &root))}, Body: body(&root)}
	s.readParameters(&root)
	return s, err
}

type extractor struct {
	*reader
	file File
	// line is that of the offset counted, the latest one asked for.
	line, counted int
	// linesOnly is set when decoding has moved the bytes, so that offsets mean nothing in the file.
	linesOnly bool
	// covered is room for what an element's digest covers.
	covered []byte
}

func (x *extractor) elements(root *node) {
	rest := appendNode(nil, root)
	for {
		n, err := x.open()
		if errors.Is(err, io.EOF) {
			break
		}
		resumeAt := n.start + 1
		if err == nil {
			err = x.fill(&n, 0)
			resumeAt = max(resumeAt, n.end)
			if !x.add(&n) {
				rest = appendNode(rest, &n)
			}
		}
		if err != nil {
			x.report(err)
			if !x.resume(resumeAt) {
				break
			}
		}
	}
	if !bytes.Contains(x.text, []byte("</mapper")) {
		x.report(errors.New("<mapper> is never closed"))
	}
	x.file.Digest = sum(rest)
}

func (x *extractor) add(n *node) bool {
	switch {
	case !isTopLevel(n.tag) || n.attribute("id") == "":
		return false
	case n.tag == "resultMap":
		x.file.ResultMaps = append(x.file.ResultMaps, x.resultMap(n))
	case n.tag == "sql":
		x.file.Fragments = append(x.file.Fragments, x.statement(n))
	default:
		x.file.Statements = append(x.file.Statements, x.statement(n))
	}
	return true
}

func (x *extractor) report(err error) {
	if x.file.Problem != nil {
		return
	}
	message := err.Error()
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		message = syntax.Msg
	}
	x.file.Problem = &fact.Diagnostic{Line: x.lineAt(x.offset()), Message: "malformed XML: " + message}
}

func (x *extractor) lineAt(offset int) int {
	if offset >= x.counted {
		x.line += bytes.Count(x.text[x.counted:offset], []byte("\n"))
	} else {
		x.line -= bytes.Count(x.text[offset:x.counted], []byte("\n"))
	}
	x.counted = offset
	return x.line
}

func (x *extractor) element(n *node) Element {
	span := fact.Span{Line: x.lineAt(n.start), EndLine: x.lineAt(n.end)}
	if !x.linesOnly {
		span.Start, span.Column = n.start, n.start-bytes.LastIndexByte(x.text[:n.start], '\n')
		span.End, span.EndColumn = n.end, n.end-bytes.LastIndexByte(x.text[:n.end], '\n')
	}
	x.covered = appendNode(x.covered[:0], n)
	return Element{ID: n.attribute("id"), Tag: n.tag, Span: span, Digest: sum(x.covered)}
}

func sum(covered []byte) uint64 {
	digest := fnv.New64a()
	_, _ = digest.Write(covered) // a hash never fails
	return digest.Sum64()
}

// appendNode appends what a node's digest covers.
func appendNode(b []byte, n *node) []byte {
	slices.SortFunc(n.attributes, func(a, b xml.Attr) int { return strings.Compare(a.Name.Local, b.Name.Local) })
	n.tidy()
	b = appendWithoutLayout(append(b, n.tag...), n.text)
	for _, a := range n.attributes {
		b = append(appendWithoutLayout(append(append(b, a.Name.Local...), '='), a.Value), ';')
	}
	for i := range n.children {
		b = appendNode(b, &n.children[i])
	}
	if n.tag != "" {
		b = append(b, 0)
	}
	return b
}

// appendWithoutLayout keeps only the white space that is quoted or parts two words.
func appendWithoutLayout(out []byte, text string) []byte {
	start, quoted, parted := len(out), false, false
	for i := range len(text) {
		c := text[i]
		if c <= ' ' && !quoted {
			parted = true
			continue
		}
		if parted && len(out) > start && dynsql.IsWordByte(out[len(out)-1]) && dynsql.IsWordByte(c) {
			out = append(out, ' ')
		}
		out, quoted, parted = append(out, c), quoted != (c == '\''), false
	}
	return out
}

func (x *extractor) statement(n *node) Statement {
	s := Statement{Element: x.element(n), Database: n.attribute("databaseId"), Body: body(n)}
	s.readParameters(n)
	s.KeyProperties = strings.Fields(strings.ReplaceAll(n.attribute("keyProperty"), ",", " "))
	s.ParameterType, s.ResultType = n.attribute("parameterType"), n.attribute("resultType")
	for id := range strings.SplitSeq(n.attribute("resultMap"), ",") {
		id = strings.TrimSpace(id)
		if id != "" {
			s.ResultMaps = append(s.ResultMaps, id)
		}
	}
	for i := range n.children {
		if n.children[i].tag == "selectKey" {
			s.Keys = append(s.Keys, x.statement(&n.children[i]))
			s.KeyProperties = append(s.KeyProperties, s.Keys[len(s.Keys)-1].KeyProperties...)
		}
	}
	return s
}
