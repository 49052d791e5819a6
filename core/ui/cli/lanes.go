package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/cascade-graph/cascade/core/state/project"
	"github.com/cascade-graph/cascade/core/ui/term"
)

func init() { register(newLanesCommand) }

func newLanesCommand(g *globals) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "lanes",
		Short: "List the lanes found, with version and path",
		Long: "Lanes are executables named cascade-lane-*, looked for on CASCADE_LANE_PATH, beside\n" +
			"cascade and on PATH, in that order. Of several with one name the first runs.",
		GroupID: groupSetUp,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return withProject(g, func(p *project.Project) error {
				lanes := p.Lanes(cmd.Context())
				if asJSON {
					return json.NewEncoder(cmd.OutOrStdout()).Encode(map[string]any{"lanes": lanes})
				}
				return printLanes(cmd.OutOrStdout(), lanes)
			})
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the list as JSON")
	return cmd
}

func printLanes(out io.Writer, lanes []project.Lane) error {
	if len(lanes) == 0 {
		return errors.New("no lane was found on CASCADE_LANE_PATH, beside cascade or on PATH")
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	var failures strings.Builder
	for _, lane := range lanes {
		version, remark := lane.Version, ""
		if lane.Unused != "" {
			version, remark = "-", "  (not used: "+lane.Unused+")"
		} else if lane.Failure != "" {
			version, remark = "-", "  (broken: see below)"
			fmt.Fprintf(&failures, "\n%s\n`cascade analyze --skip-lane %s` runs without it.\n", lane.Failure, lane.Name)
		}
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\n", term.Line(lane.Name), term.Line(version), term.Line(lane.Path+remark)) // Flush reports a failure
	}
	if err := table.Flush(); err != nil {
		return err
	}
	_, err := io.WriteString(out, term.Block(failures.String()))
	return err
}
