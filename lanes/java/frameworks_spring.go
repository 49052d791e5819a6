package java

import (
	"github.com/cascade-graph/cascade/lanes/java/jpa"
	"github.com/cascade-graph/cascade/lanes/java/link"
	"github.com/cascade-graph/cascade/lanes/java/spring/boot"
	"github.com/cascade-graph/cascade/lanes/java/spring/mvc"
	"github.com/cascade-graph/cascade/lanes/java/spring/tx"
)

// springFrameworks lists the packages for Spring, JAX-RS and JPA.
func springFrameworks() []link.Framework {
	return []link.Framework{boot.Framework(), tx.Framework(), jpa.Framework(), mvc.Framework()}
}
