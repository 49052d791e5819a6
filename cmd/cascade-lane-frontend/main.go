// Command cascade-lane-frontend is Cascade's lane for screens and their requests.
package main

import (
	"github.com/cascade-graph/cascade/lanes/frontend"
	"github.com/cascade-graph/cascade/plugin-sdk/lane"
)

func main() { lane.Serve(frontend.New) }
