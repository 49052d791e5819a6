// Package mybatis links mapper interfaces and SqlSession calls to the statements that
// mapper XML, annotations and providers define.
package mybatis

import (
	_ "embed"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/mybatis/mapperxml"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/lane"
)

//go:embed library.stub
var stubs string

// Framework returns the framework. Those that build on MyBatis go before it, since it
// reports the mapper methods that nothing has linked.
func Framework() link.Framework {
	return link.Framework{
		Stubs:  stubs,
		Reader: link.NewReader([]string{"*.xml"}, extract, linkXML),
		Class:  linkInterface,
		Call: func(out *link.Out, call model.Call) {
			linkSessionCall(out, call)
			linkMapperCall(out, call)
		},
	}
}

// Prefixes of the keys that mapper files are found by.
const (
	namespaceKey = "mybatis namespace "
	statementKey = "mybatis statement "
)

func extract(source lane.Source) (*mapperxml.File, []string, error) {
	xml := mapperxml.Extract(source.Text())
	// A namespace with a placeholder belongs to a code generator's template.
	if xml.Format == mapperxml.Unrelated || strings.ContainsAny(xml.Namespace, "{%") || strings.HasPrefix(xml.Namespace, "$") {
		return nil, nil, nil
	}
	keys := []string{namespaceKey + dotted(xml.Namespace)}
	for i := range xml.Statements {
		keys = append(keys, statementKey+xml.Statements[i].ID)
	}
	return xml, keys, nil
}

func linkXML(out *link.Out, xml *mapperxml.File) {
	shard := out.Shard
	shard.Language, shard.Digest = "xml", xml.Digest
	if xml.Problem != nil {
		shard.Status, shard.Diagnostics = fact.Partial, []fact.Diagnostic{*xml.Problem}
	}
	if out.File.Test {
		return
	}
	if xml.Format == mapperxml.SQLMap {
		shard.Gaps = append(shard.Gaps, fact.Gap{Kind: fact.GapTechnology, Name: "iBATIS 2", Reason: "the statements of sqlMap files are not read"})
		return
	}
	for _, source := range namespaceNamed(out.World, xml.Namespace).sources {
		if source.file == out.File {
			source.declare(out)
		}
	}
}
