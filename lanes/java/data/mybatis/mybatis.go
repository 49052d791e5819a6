// Package mybatis links mapper interfaces and SqlSession calls to the statements that
// mapper XML, annotations and providers define.
//
// XML files and annotated interfaces are read into the same form, and gathered by namespace. Each
// statement, fragment and result map there is a definition, declared by the file that holds it. A
// statement's SQL is rendered once for all callers, by package dynsql, with a hole for each "${…}".
//
// A call that can fill a hole, with a string, an Example or a wrapper, gets a copy of the statement
// rendered with its arguments. So the columns of one caller's conditions never reach the others.
//
// A statement is also checked against the code around it: the properties that it reads must be
// in its parameter's class, and the columns that its result maps read go to the core with it.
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
	camelCaseKey = "mybatis camel case"
)

func extract(source lane.Source) (*mapperxml.File, []string, error) {
	xml := mapperxml.Extract(source.Text())
	if xml.Format == mapperxml.CamelCase {
		return xml, []string{camelCaseKey}, nil
	}
	// A namespace with a placeholder belongs to a code generator's template.
	if xml.Format == mapperxml.Unrelated || strings.ContainsAny(xml.Namespace, "{%") ||
		strings.HasPrefix(xml.Namespace, "$") {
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
	if xml.Format == mapperxml.CamelCase {
		*shard = fact.Shard{Key: shard.Key, File: shard.File, Status: fact.Unrelated}
		return
	}
	shard.Language, shard.Digest = "xml", xml.Digest
	if xml.Problem != nil {
		shard.Status, shard.Diagnostics = fact.Partial, []fact.Diagnostic{*xml.Problem}
	}
	if out.File.Test {
		return
	}
	if xml.Format == mapperxml.SQLMap {
		shard.Gaps = append(shard.Gaps, fact.Gap{
			Kind: fact.GapTechnology, Name: "iBATIS 2", Reason: "the statements of sqlMap files are not read",
		})
		return
	}
	for _, source := range namespaceNamed(out.World, xml.Namespace).sources {
		if source.file == out.File {
			source.declare(out)
		}
	}
}
