package java

import (
	"github.com/cascade-graph/cascade/lanes/java/link"
	"github.com/cascade-graph/cascade/lanes/java/spring/boot"
	"github.com/cascade-graph/cascade/lanes/java/spring/mvc"
)

// springFrameworks lists the packages for Spring, JAX-RS and JPA.
func springFrameworks() []link.Framework {
	return []link.Framework{boot.Framework(), mvc.Framework()}
}
