package unread

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

const (
	addsColumns  = "the conditions and columns that it adds to statements are not read"
	movesTables  = "statements are linked to the tables that they name, not to those that it puts in their place"
	plusPlugins  = "com.baomidou.mybatisplus.extension.plugins."
	plusInternal = plusPlugins + "inner."
)

// rewriters change the SQL of statements that never mention them, so their gaps belong to a whole module.
var rewriters = []technology{
	{"MyBatis-Plus's tenant interceptor", addsColumns, []string{plusInternal + "TenantLineInnerInterceptor", plusPlugins + "tenant.TenantSqlParser"}},
	{"MyBatis-Plus's data permission interceptor", addsColumns, []string{plusInternal + "DataPermissionInterceptor"}},
	{"MyBatis-Plus's dynamic table name interceptor", movesTables, []string{plusInternal + "DynamicTableName"}},
}

// reportRewriter names one where it is made, or where a subclass of it is.
func reportRewriter(out *link.Out, call model.Call) {
	if call.Kind() != ir.New || call.Type().Erasure() == nil || call.Type().Erasure().IsJDK() || out.File.Test || out.InCopy() {
		return
	}
	for _, ancestor := range call.Type().Erasure().Ancestors() {
		for _, t := range rewriters {
			if ancestor.Class.IsLibrary() && slices.ContainsFunc(t.prefixes, ancestor.Class.IsUnder) {
				out.Shard.Gaps = append(out.Shard.Gaps, fact.Gap{Kind: fact.GapTechnology, Name: t.name, Line: call.Line(), Reason: t.reason})
			}
		}
	}
}
