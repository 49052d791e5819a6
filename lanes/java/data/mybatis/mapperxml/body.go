package mapperxml

import "github.com/cascade-graph/cascade/lanes/java/data/mybatis/dynsql"

func (n *node) tidy() {
	if !n.tidied {
		n.text, n.tidied = dynsql.Tidy(n.text), true
	}
}

// body converts what an element holds to dynamic SQL.
func body(parent *node) []dynsql.Node {
	var nodes []dynsql.Node
	for i := range parent.children {
		switch n := &parent.children[i]; n.tag {
		case "":
			n.tidy()
			if n.text != "" {
				nodes = append(nodes, dynsql.Bound(n.text))
			}
		case "selectKey", "bind":
		default:
			nodes = append(nodes, dynamic(n))
		}
	}
	return nodes
}

func dynamic(n *node) dynsql.Node {
	out := dynsql.Node{Kind: dynsql.Trim, Children: body(n)}
	switch n.tag {
	case "if", "when", "otherwise":
		out.Kind, out.Text = dynsql.If, n.attribute("test")
	case "choose":
		out.Kind = dynsql.Choose
	case "include":
		out.Kind, out.Text, out.Children = dynsql.Include, n.attribute("refid"), nil
		for i := range n.children {
			if p := &n.children[i]; p.tag == "property" {
				out.Properties = append(out.Properties, dynsql.Property{
					Name: p.attribute("name"), Value: sqlAttribute(p, "value"),
				})
			}
		}
	case "foreach":
		out.Kind, out.Text, out.Item = dynsql.Foreach, n.attribute("collection"), n.attribute("item")
		out.Wrap = &dynsql.Wrap{Prefix: sqlAttribute(n, "open"), Suffix: sqlAttribute(n, "close")}
	case "where":
		out.Wrap = &dynsql.Wrap{Prefix: "WHERE", DropFirst: "AND|OR"}
	case "set":
		out.Wrap = &dynsql.Wrap{Prefix: "SET", DropFirst: ",", DropLast: ","}
	default: // trim; a tag of another language driver keeps what it holds
		out.Wrap = &dynsql.Wrap{
			Prefix: sqlAttribute(n, "prefix"), DropFirst: n.attribute("prefixOverrides"),
			Suffix: sqlAttribute(n, "suffix"), DropLast: n.attribute("suffixOverrides"),
		}
	}
	return out
}

func sqlAttribute(n *node, name string) string { return dynsql.BindParameters(n.attribute(name)) }
