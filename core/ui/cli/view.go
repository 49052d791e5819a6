package cli

import (
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/ui/viewer"
)

func init() { register(newViewCommand) }

func newViewCommand(g *globals) *cobra.Command {
	cmd := &cobra.Command{Use: "view", Short: "Serve the tools to a browser on this machine", GroupID: groupServe, Args: cobra.NoArgs}
	port := cmd.Flags().Int("port", 7357, "the `PORT` on 127.0.0.1; 0 takes any that is free")
	asServer(cmd, g, func(service *tools.Service) error {
		if *port < 0 || *port > math.MaxUint16 {
			return usageErrorf("--port must be from 0 to %d", math.MaxUint16)
		}
		listener, err := viewer.Listen(*port)
		if err != nil {
			return err
		}
		secret, err := viewer.KeptSecret()
		if err != nil {
			secret = viewer.NewSecret()
			cmd.PrintErrf("cascade: this URL will not survive a restart, for its secret cannot be kept: %v\n", err)
		}
		fmt.Fprintf(cmd.OutOrStdout(), "Open %s in a browser. Ctrl-C stops the viewer.\n", viewer.URL(listener, secret))
		return viewer.Serve(cmd.Context(), listener, secret, service)
	})
	return cmd
}
