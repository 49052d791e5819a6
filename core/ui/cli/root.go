// Package cli is the cascade command line. Each command lives in a file of its
// own and adds itself with register.
package cli

import (
	"github.com/spf13/cobra"
)

// The groups that `cascade help` sorts commands into.
const (
	groupSetUp = "setup"
	groupAsk   = "ask"
	groupServe = "serve"
)

// globals holds the flags that every command takes.
type globals struct {
	// roots holds each --root as typed. Only servers take more than one.
	roots []string
}

// root returns the one --root, or "" when the current project is meant.
func (g *globals) root() (string, error) {
	switch len(g.roots) {
	case 0:
		return "", nil
	case 1:
		return g.roots[0], nil
	}
	return "", usageErrorf("--root can be given once here; only mcp and view serve several projects")
}

var builders []func(*globals) *cobra.Command

// register adds a top-level command. Call it from init.
func register(build func(*globals) *cobra.Command) { builders = append(builders, build) }

// New returns the root command, to be run by Execute.
func New() *cobra.Command {
	g := &globals{}
	root := &cobra.Command{
		Use:   "cascade",
		Short: "What a change can reach, from a screen down to a database column and back",
		Long: "Cascade reads a project's source and answers what a change can reach, from a screen\n" +
			"down to a database column and back. It never builds or runs the project.",
		Example: "  cascade overview\n" +
			"  cascade impact orders.total\n" +
			"  cascade flow 'POST /orders'\n" +
			"  cascade agent --client claude-code --write",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("cascade {{.Version}}\n")
	root.PersistentFlags().StringArrayVar(&g.roots, "root", nil, "project `DIR` (default: the project around the current folder)")
	cobra.CheckErr(root.MarkPersistentFlagDirname("root"))
	root.AddGroup(
		&cobra.Group{ID: groupAsk, Title: "Ask:"},
		&cobra.Group{ID: groupSetUp, Title: "Set up:"},
		&cobra.Group{ID: groupServe, Title: "Serve:"},
	)
	addQueryCommands(root, g)
	for _, build := range builders {
		root.AddCommand(build(g))
	}
	return root
}
