package prisma

import (
	"path"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/chain"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/rawsql"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/rowflow"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/statement"
)

// TypedSQL matches the files from which Prisma generates the functions that $queryRawTyped takes.
const TypedSQL = "**/prisma/sql/*.sql"

func typedQuery(u *script.Unit, site *script.Site) {
	b := statement.At(u, site, func(original *script.Site) bool { return typedTexts(u, original) != nil })
	q := ormcall.New(b, &ormcall.Style{}, "")
	texts := typedTexts(u, site)
	if texts == nil {
		q.Gap(u.Arg(site.Args, 0), "the file of this typed query was not found in prisma/sql")
	}
	if rawsql.EmitTexts(q, texts) {
		q.Describe(site.Node, rowflow.Statement.Rows)
	}
}

// typedTexts returns the SQL of each generated function that the argument may be a call of.
func typedTexts(u *script.Unit, site *script.Site) (texts []string) {
	for _, v := range u.Arg(site.Args, 0).Alternatives() {
		if v.Kind != eval.External || v.Args == nil {
			continue
		}
		var found string
		for _, file := range u.Glob(TypedSQL) {
			isOwn := strings.HasPrefix(site.Node.File.Path, u.PackageOf(file).Dir+"/")
			if path.Base(file) == chain.Name(v.Base)+".sql" && (found == "" || isOwn) {
				found = file
			}
		}
		if found != "" {
			texts = append(texts, string(u.Read(found)))
		}
	}
	return texts
}
