package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cascade-graph/cascade/core/input/discover"
	"github.com/cascade-graph/cascade/core/input/profile"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/ui/agent"
	"github.com/cascade-graph/cascade/core/ui/term"
)

func init() { register(newAgentCommand) }

// An agentSetUp is the agent command with its flags.
type agentSetUp struct {
	*globals
	client                       string
	write, writeConfig, absolute bool
}

func clientNames() (names []string) {
	for _, client := range agent.Clients() {
		names = append(names, client.Name)
	}
	return names
}

func newAgentCommand(g *globals) *cobra.Command {
	a, names := &agentSetUp{globals: g}, clientNames()
	cmd := &cobra.Command{
		Use:     "agent --client " + strings.Join(names, "|"),
		Short:   "Print or install an agent's instructions and MCP configuration",
		GroupID: groupSetUp,
		Args:    cobra.NoArgs,
		RunE:    a.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&a.client, "client", "", "one of "+strings.Join(names, ", "))
	flags.BoolVar(&a.write, "write", false, "install the instructions in the client's file, as a managed block")
	flags.BoolVar(&a.writeConfig, "write-config", false,
		"do that, and add the server to the client's MCP file for this project")
	flags.BoolVar(&a.absolute, "absolute", false, "name this executable and this project by their paths on this machine")
	completeWith(cmd, "client", names)
	return cmd
}

func (a *agentSetUp) run(cmd *cobra.Command, _ []string) error {
	i := slices.Index(clientNames(), a.client)
	if i < 0 {
		return usageErrorf("--client must be one of %s", strings.Join(clientNames(), ", "))
	}
	client := agent.Clients()[i]
	p, err := a.open(true)
	if err != nil {
		return err
	}
	server, notes, err := a.server(client, p.Root())
	if err = errors.Join(err, p.Close()); err != nil {
		return err
	}
	if err := a.setUp(cmd.OutOrStdout(), client, p.Root(), server); err != nil {
		return err
	}
	if client.Note != "" {
		notes = append(notes, client.Note)
	}
	for _, note := range notes {
		cmd.PrintErrln(note)
	}
	return nil
}

// server leaves out this machine's paths where it can, and its notes say why it could not.
func (a *agentSetUp) server(client agent.Client, root string) (server agent.Server, notes []string, err error) {
	executable, err := os.Executable()
	if err != nil {
		return server, nil, err
	}
	command, where := []string{executable}, []string{"--root", root}
	if !a.absolute {
		if shared := client.SharedCommand(executable, root, version()); shared != nil {
			command = shared
		} else {
			notes = append(notes, "The configuration holds this executable's path. "+
				"For one that a team can commit, put cascade on PATH or make it a dependency with npm.")
		}
		switch {
		case client.Root != "":
			where = []string{"--root", client.Root}
		case isFoundInEveryClone(root):
			where = nil
		default:
			notes = append(notes, "The configuration holds this project's path, as it lies inside another. "+
				"For one that a team can commit, run cascade init first and commit the profile too.")
		}
	}
	args := slices.Concat(command[1:], []string{"mcp"}, where, []string{"--format", tools.Brief})
	return agent.Server{Command: command[0], Args: args}, notes, nil
}

// isFoundInEveryClone reports whether a server that starts anywhere in the project will take root for it.
func isFoundInEveryClone(root string) bool {
	if _, err := os.Lstat(filepath.Join(root, profile.DefaultPath)); err == nil {
		return true
	}
	if top, found := discover.Repository(root); found {
		return top == root
	}
	return discover.ProjectRoot(root) == root
}

func (a *agentSetUp) setUp(w io.Writer, client agent.Client, root string, server agent.Server) error {
	block, err := client.Config(server)
	if err != nil {
		return err
	}
	var changes []agent.Change
	switch {
	case a.writeConfig:
		changes, err = client.Install(root, &server)
	case a.write:
		changes, err = client.Install(root, nil)
	default:
		fmt.Fprintf(w, "Instructions for %s (--write installs them):\n\n", client.InstructionsFile(root))
		fmt.Fprint(w, agent.Instructions)
	}
	for _, change := range changes {
		fmt.Fprintln(w, change.Outcome, change.Path)
	}
	if err == nil && !a.writeConfig {
		fmt.Fprintf(w, "\nMCP configuration for %s (--write-config adds it):\n\n", client.ConfigFile(root))
		fmt.Fprint(w, term.Block(block))
	}
	return err
}
