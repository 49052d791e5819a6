package cli

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/ui/agent"
	"github.com/cascade-graph/cascade/core/ui/term"
)

func init() { register(newAgentCommand) }

func newAgentCommand(g *globals) *cobra.Command {
	var name string
	var write, writeConfig bool
	var names []string
	clients := agent.Clients()
	for _, client := range clients {
		names = append(names, client.Name)
	}
	cmd := &cobra.Command{
		Use: "agent --client " + strings.Join(names, "|"), Short: "Print or install an agent's instructions and MCP configuration",
		GroupID: groupSetUp, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			i := slices.Index(names, name)
			if i < 0 {
				return usageErrorf("--client must be one of %s", strings.Join(names, ", "))
			}
			root, server, err := agentServer(g)
			if err != nil {
				return err
			}
			return setUpAgent(cmd.OutOrStdout(), clients[i], root, server, write || writeConfig, writeConfig)
		},
	}
	cmd.Flags().StringVar(&name, "client", "", "one of "+strings.Join(names, ", "))
	cmd.Flags().BoolVar(&write, "write", false, "install the instructions in the client's file, as a managed block")
	cmd.Flags().BoolVar(&writeConfig, "write-config", false, "do that, and add the server to the client's MCP file for this project")
	completeWith(cmd, "client", names)
	return cmd
}

func agentServer(g *globals) (root string, server agent.Server, err error) {
	executable, err := os.Executable()
	if err != nil {
		return "", server, err
	}
	p, err := g.open(true)
	if err != nil {
		return "", server, err
	}
	return p.Root(), agent.Server{Command: executable, Args: []string{"mcp", "--root", p.Root(), "--format", tools.Brief}}, p.Close()
}

func setUpAgent(w io.Writer, client agent.Client, root string, server agent.Server, instructions, config bool) error {
	block, err := client.Config(server)
	if err != nil {
		return err
	}
	var changes []agent.Change
	switch {
	case config:
		changes, err = client.Install(root, &server)
	case instructions:
		changes, err = client.Install(root, nil)
	default:
		fmt.Fprintf(w, "Instructions for %s (--write installs them):\n\n%s", client.InstructionsFile, agent.Instructions)
	}
	for _, change := range changes {
		fmt.Fprintln(w, change.Outcome, change.Path)
	}
	if err == nil && !config {
		fmt.Fprintf(w, "\nMCP configuration for %s (--write-config adds it):\n\n%s", client.ConfigFile, term.Block(block))
	}
	return err
}
