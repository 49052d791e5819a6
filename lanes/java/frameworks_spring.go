package java

import "github.com/cascade-graph/cascade/lanes/java/link"

// springFrameworks lists the packages for Spring, JAX-RS and JPA.
func springFrameworks() []link.Framework {
	return nil
}
