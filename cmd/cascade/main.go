// Command cascade answers what a change to a project can reach.
package main

import (
	"os"

	"github.com/cascade-graph/cascade/core/ui/cli"
)

func main() {
	root := cli.New()
	// Added here so that the core and the suite need not know each other.
	if lanes, _, err := root.Find([]string{"lanes"}); err == nil {
		lanes.AddCommand(newConformanceCommand())
	}
	os.Exit(cli.Execute(root))
}
