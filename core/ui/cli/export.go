package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/cascade-graph/cascade/core/tools/export"
)

func init() { register(newExportCommand) }

func newExportCommand(g *globals) *cobra.Command {
	var noWatch, values bool
	cmd := &cobra.Command{
		Use: "export", Short: "Write the whole graph as JSON Lines", GroupID: groupAsk, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			p, err := g.open(noWatch)
			if err != nil {
				return err
			}
			progress := newWaitLine(cmd.ErrOrStderr())
			snapshot, err := p.Snapshot(cmd.Context(), progress.show)
			progress.clear()
			if err != nil {
				return errors.Join(projectFailure(err), p.Close())
			}
			if values {
				return errors.Join(export.WriteValues(cmd.OutOrStdout(), snapshot.Graph), p.Close())
			}
			return errors.Join(export.Write(cmd.OutOrStdout(), snapshot.Graph), p.Close())
		},
	}
	addNoWatchFlag(cmd, &noWatch)
	cmd.Flags().BoolVar(&values, "values", false, "write the lanes' value flow as text instead, to debug a lane")
	cmd.Flags().Bool("json", true, "the output is JSON in any case")
	cmd.Flags().Lookup("json").Hidden = true
	return cmd
}
