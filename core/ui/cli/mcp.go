package cli

import (
	"github.com/spf13/cobra"

	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/ui/mcpserver"
)

func init() { register(newMCPCommand) }

func newMCPCommand(g *globals) *cobra.Command {
	cmd := &cobra.Command{Use: "mcp", Short: "Serve the tools to an agent over standard input and output", GroupID: groupServe, Args: cobra.NoArgs}
	asServer(cmd, g, func(service *tools.Service) error {
		return mcpserver.Serve(cmd.Context(), service, version(), cmd.InOrStdin(), cmd.OutOrStdout())
	})
	return cmd
}
