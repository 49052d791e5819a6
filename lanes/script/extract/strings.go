package extract

import (
	"strconv"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/syntax"
)

func (b *builder) template(n syntax.Node, role ir.Role) {
	if !n.Child("template_substitution").Exists() {
		b.leaf(ir.String, role, stringValue(n), n)
		return
	}
	at := b.open(ir.Template, role, "", n)
	text, from := n.Text(), 1
	for child := range n.NamedChildren() {
		if child.Kind() == "template_substitution" {
			b.templateText(text[min(from, child.Start()-n.Start()):child.Start()-n.Start()], child)
			b.lower(child, ir.Item)
			from = child.End() - n.Start()
		}
	}
	b.templateText(strings.TrimSuffix(text[from:], "`"), n)
	b.close(at)
}

func (b *builder) templateText(raw string, origin syntax.Node) {
	if raw != "" {
		b.leaf(ir.String, ir.Item, unescape(raw), origin)
	}
}

func stringValue(n syntax.Node) string {
	text := n.Text()
	if len(text) < 2 {
		return ""
	}
	return unescape(text[1 : len(text)-1])
}

func unescape(raw string) string {
	if !strings.ContainsAny(raw, "\\\r") {
		return raw
	}
	raw = strings.ReplaceAll(raw, "\r\n", "\n")
	var out strings.Builder
	for {
		before, after, found := strings.Cut(raw, `\`)
		out.WriteString(before)
		if !found || after == "" {
			return out.String()
		}
		if r, _, tail, err := strconv.UnquoteChar(raw[len(before):], 0); err == nil {
			out.WriteRune(r)
			raw = tail
			continue
		}
		if after[0] != '\n' {
			out.WriteByte(after[0])
		}
		raw = after[1:]
	}
}
