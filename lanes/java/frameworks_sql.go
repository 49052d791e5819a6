package java

import "github.com/cascade-graph/cascade/lanes/java/link"

// sqlFrameworks lists the packages for MyBatis, MyBatis-Plus and JDBC.
func sqlFrameworks() []link.Framework {
	return nil
}
