package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/ui/mcpserver"
)

func init() { register(newMCPCommand) }

func newMCPCommand(g *globals) *cobra.Command {
	cmd := &cobra.Command{Use: "mcp", Short: "Serve the tools to an agent over standard input and output", GroupID: groupServe, Args: cobra.NoArgs}
	formats := []string{tools.JSON, tools.Brief}
	format := cmd.Flags().String("format", tools.JSON, "answer in json or in brief text, unless a call says which")
	completeWith(cmd, "format", formats)
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if !slices.Contains(formats, *format) {
			return usageErrorf("--format must be one of %s", strings.Join(formats, ", "))
		}
		return nil
	}
	asServer(cmd, g, func(service *tools.Service) error {
		service.Format = *format
		return mcpserver.Serve(cmd.Context(), service, version(), cmd.InOrStdin(), cmd.OutOrStdout())
	})
	return cmd
}
