// Command cascade answers what a change to a project can reach.
package main

import (
	"os"

	"github.com/cascade-graph/cascade/core/cli"
)

func main() {
	os.Exit(cli.Execute(cli.New()))
}
