// Command cascade-lane-java is the lane for Java. Cascade starts it; people need not.
package main

import (
	"github.com/cascade-graph/cascade/lanes/java"
	"github.com/cascade-graph/cascade/plugin-sdk/lane"
)

func main() { lane.Serve(java.New) }
