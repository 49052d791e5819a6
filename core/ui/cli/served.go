package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/cascade-graph/cascade/core/state/project"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/tools/catalog"
)

// asServer gives cmd the flags of a server and makes it run serve, with each
// project open and refreshing in the background until serve returns.
func asServer(cmd *cobra.Command, g *globals, serve func(*tools.Service) error) {
	var noWatch bool
	var packs []string
	addNoWatchFlag(cmd, &noWatch)
	cmd.Flags().StringArrayVar(&packs, "pack", nil, "serve the snapshot in this `DIR`, without its source")
	cobra.CheckErr(cmd.MarkFlagDirname("pack"))
	cmd.RunE = func(*cobra.Command, []string) error {
		projects, err := openServed(g.roots, packs, noWatch)
		if err == nil {
			for _, p := range projects {
				p.Watch()
			}
			err = serve(tools.NewService(catalog.All(), projects...))
		}
		for _, p := range projects {
			err = errors.Join(err, p.Close())
		}
		return err
	}
}

func openServed(roots, packs []string, noWatch bool) ([]*project.Project, error) {
	if len(roots)+len(packs) == 0 {
		roots = []string{""}
	}
	var wanted []project.Options
	for _, root := range roots {
		wanted = append(wanted, project.Options{Root: root, NoWatch: noWatch, Server: true})
	}
	for _, pack := range packs {
		wanted = append(wanted, project.Options{Pack: pack, Server: true})
	}
	var projects []*project.Project
	for _, options := range wanted {
		p, err := project.Open(options)
		if err != nil {
			return projects, projectFailure(err)
		}
		if !slices.ContainsFunc(projects, func(other *project.Project) bool { return p.Root() != "" && other.Root() == p.Root() }) {
			projects = append(projects, p)
		} else if err := p.Close(); err != nil {
			return projects, err
		}
	}
	return projects, nil
}
