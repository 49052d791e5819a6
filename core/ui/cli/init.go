package cli

import (
	"github.com/spf13/cobra"

	"github.com/cascade-graph/cascade/core/input/profile"
	"github.com/cascade-graph/cascade/core/state/project"
)

func init() { register(newInitCommand) }

func newInitCommand(g *globals) *cobra.Command {
	return &cobra.Command{
		Use:     "init",
		Short:   "Say what Cascade finds here, and write a profile to edit",
		Long:    "Discovers the project and writes .cascade/profile.json, unless there is one.\nEvery other command works without it.",
		GroupID: groupSetUp,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return withProject(g, func(p *project.Project) error {
				found, err := p.Init(cmd.Context())
				if err != nil {
					return err
				}
				r := newRunReport(cmd.OutOrStdout())
				r.discovery(p, found)
				return r.flush()
			})
		},
	}
}

func (r *runReport) discovery(p *project.Project, found *project.Discovery) {
	const shownSchema = 3
	r.line("Project", "%s in %s", p.Name(), p.Root())
	r.scope(found.Scope)
	if count := len(found.Schema); count > 0 {
		r.line("Schema", "to be chosen from %s", someOf(found.Schema[:min(count, shownSchema)], count))
	} else {
		r.line("Schema", "no DDL was found; tables will come from the code, or from --ddl")
	}
	if found.Created {
		r.line("Profile", "wrote %s", profile.DefaultPath)
	} else {
		r.line("Profile", "kept %s as it is", profile.DefaultPath)
	}
	r.line("Next", "cascade overview")
}
