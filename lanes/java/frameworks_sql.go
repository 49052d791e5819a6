package java

import (
	"github.com/cascade-graph/cascade/lanes/java/jdbc"
	"github.com/cascade-graph/cascade/lanes/java/link"
	"github.com/cascade-graph/cascade/lanes/java/mybatis"
	"github.com/cascade-graph/cascade/lanes/java/mybatis/dsl"
	"github.com/cascade-graph/cascade/lanes/java/mybatisplus"
	"github.com/cascade-graph/cascade/lanes/java/tkmapper"
)

// sqlFrameworks lists the packages for MyBatis, what builds on it, and JDBC.
func sqlFrameworks() []link.Framework {
	return []link.Framework{mybatisplus.Framework(), tkmapper.Framework(), mybatis.Framework(), dsl.Framework(), jdbc.Framework()}
}
