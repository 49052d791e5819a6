package mapping

import (
	"cmp"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/sqlsite"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/lanes/java/spring/setting"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// Tables returns the schema that an entity's class declares: its own tables, its
// join and collection tables, and the columns that it adds to those of others.
func Tables(e *orm.Entity) []fact.Table {
	class := Class(e)
	return e.Tables(orm.Declaration{
		Table: fact.Table{Entity: class.ID(), Managed: altersSchema(class.File()), Line: class.Line()},
		Field: func(a *orm.Attribute) (id string, line int) { return sqlsite.Locate(Field(a), class.File()) },
	})
}

type altersKey struct{ module int }

// altersSchema reports whether the application changes its tables in ways that no schema file shows.
func altersSchema(file *model.File) bool {
	return model.Memo(file.World(), altersKey{file.Module.Index}, func() bool {
		env := setting.Env(file)
		mode := cmp.Or(env.Get("spring.jpa.hibernate.ddl-auto", "quarkus.hibernate-orm.database.generation"),
			providerProperty(env, "hibernate.hbm2ddl.auto"))
		migrations := meta.Subtypes(file.World(), "org.flywaydb.core.api.migration.BaseJavaMigration",
			"org.flywaydb.core.api.migration.JavaMigration")
		return mode == "update" || strings.Contains(mode, "create") || len(meta.Running(migrations, file)) > 0
	})
}
