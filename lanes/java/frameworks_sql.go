package java

import (
	"github.com/cascade-graph/cascade/lanes/java/data/exposed"
	"github.com/cascade-graph/cascade/lanes/java/data/flyway"
	"github.com/cascade-graph/cascade/lanes/java/data/jdbc"
	"github.com/cascade-graph/cascade/lanes/java/data/jdbi"
	"github.com/cascade-graph/cascade/lanes/java/data/jooq"
	"github.com/cascade-graph/cascade/lanes/java/data/mybatis"
	"github.com/cascade-graph/cascade/lanes/java/data/mybatis/dsl"
	"github.com/cascade-graph/cascade/lanes/java/data/mybatisflex"
	"github.com/cascade-graph/cascade/lanes/java/data/mybatisplus"
	"github.com/cascade-graph/cascade/lanes/java/data/tkmapper"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/libraries"
)

// sqlFrameworks lists the packages for MyBatis, what builds on it, jOOQ, Jdbi, JDBC and Flyway.
func sqlFrameworks(models *libraries.Models) []link.Framework {
	return []link.Framework{
		mybatisplus.Framework(), mybatisflex.Framework(), tkmapper.Framework(), mybatis.Framework(), dsl.Framework(),
		jooq.Framework(), exposed.Framework(), jdbi.Framework(), jdbc.Framework(models), flyway.Framework(models),
	}
}
