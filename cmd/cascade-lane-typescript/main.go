// Command cascade-lane-typescript is the lane for TypeScript and JavaScript back ends.
package main

import (
	"github.com/cascade-graph/cascade/lanes/typescript"
	"github.com/cascade-graph/cascade/plugin-sdk/lane"
)

func main() { lane.Serve(typescript.New) }
