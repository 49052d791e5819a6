package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cascade-graph/cascade/core/compare/verdict"
	"github.com/cascade-graph/cascade/core/state/project"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/tools/brief"
	"github.com/cascade-graph/cascade/core/tools/catalog"
	"github.com/cascade-graph/cascade/core/ui/term"
)

// addQueryCommands gives each tool of the catalog its command.
func addQueryCommands(root *cobra.Command, g *globals) {
	code := &cobra.Command{
		Use: "code", Short: "Find where to work: search, outline, trace and read the source", GroupID: groupAsk,
		Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	root.AddCommand(code)
	all := catalog.All()
	for _, tool := range all {
		q := &query{globals: g, catalog: all, tool: tool}
		if name, ok := strings.CutPrefix(tool.Command, "code "); ok {
			code.AddCommand(q.command(name, ""))
		} else {
			root.AddCommand(q.command(tool.Command, groupAsk))
		}
	}
}

// A query is the command of one tool.
type query struct {
	*globals
	catalog []*tools.Tool
	tool    *tools.Tool
	// isWhole marks a command that cannot be run again for its next page.
	isWhole bool

	json, noWatch bool
	format        string
}

func (q *query) command(name, group string) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: q.tool.Summary, Long: q.tool.Description, GroupID: group, Args: cobra.NoArgs, RunE: q.run}
	addParamFlags(cmd, q.params())
	flags := cmd.Flags()
	flags.BoolVar(&q.json, "json", false, "print exactly what MCP returns")
	addNoWatchFlag(cmd, &q.noWatch)
	flags.StringVar(&q.format, "format", tools.Text, "one of "+strings.Join(q.formats(), ", "))
	completeWith(cmd, "format", q.formats())
	return cmd
}

func addNoWatchFlag(cmd *cobra.Command, noWatch *bool) {
	cmd.Flags().BoolVar(noWatch, "no-watch", false, "use the stored graph without checking for saved edits")
}

// params leaves out format, of which a command has more than a call does.
func (q *query) params() []tools.Param {
	return slices.DeleteFunc(q.tool.AllParams(), func(p tools.Param) bool { return p.Name == "format" })
}

func (q *query) formats() []string {
	return append([]string{tools.Text, tools.Brief, tools.JSON}, slices.Sorted(maps.Keys(q.tool.Formats))...)
}

func (q *query) run(cmd *cobra.Command, words []string) error {
	switch {
	case !slices.Contains(q.formats(), q.format):
		return usageErrorf("--format must be one of %s", strings.Join(q.formats(), ", "))
	case q.json && q.format != "text" && q.format != "json":
		return usageErrorf("--json and --format %s exclude each other", q.format)
	case q.json:
		q.format = "json"
	}
	arguments, err := argumentsOf(cmd, q.params(), words)
	if err != nil {
		return err
	}
	q.liftBudgets(arguments)
	root, err := q.root()
	if err != nil {
		return err
	}
	p, err := project.Open(project.Options{Root: root, NoWatch: q.noWatch})
	if err != nil {
		return q.fail(cmd, err)
	}
	progress := newWaitLine(cmd.ErrOrStderr())
	service := tools.NewService(q.catalog, p)
	if q.tool.Formats[q.format] == nil {
		service.Format = q.format
	}
	response := service.Call(cmd.Context(), q.tool.Name, tools.Marshal(arguments), progress.show)
	progress.clear()
	return errors.Join(q.print(cmd, response), p.Close())
}

// liftBudgets drops the defaults that exist to spare an agent's context: bytes
// for a person, and rows too for a report that has no next page.
func (q *query) liftBudgets(arguments map[string]any) {
	isWholeJSON := q.isWhole && q.format == tools.JSON
	if (q.format != tools.JSON && q.format != tools.Brief || isWholeJSON) && arguments["maxBytes"] == nil {
		arguments["maxBytes"] = tools.MaxAnswerBytes
	}
	if (q.tool.Formats[q.format] != nil || isWholeJSON) && arguments["limit"] == nil {
		arguments["limit"] = tools.MaxLimit
	}
}

func (q *query) print(cmd *cobra.Command, response *tools.Response) error {
	var err error
	switch out := cmd.OutOrStdout(); {
	case response.Error != nil:
		return q.fail(cmd, response.Error)
	case q.format == "json":
		_, err = fmt.Fprintf(out, "%s\n", response.JSON())
	case q.format == tools.Text:
		err = brief.Print(out, response, q.spell)
	case q.format == tools.Brief:
		_, err = out.Write(brief.Text(response, q.spell))
	default:
		err = q.tool.Formats[q.format](out, response)
	}
	switch {
	case err != nil:
		return err
	case response.Outcome == verdict.Breaks:
		return exitWith(exitBreakage, nil)
	case response.Outcome == verdict.Incomplete:
		return exitWith(exitIncomplete, nil)
	}
	return nil
}

func (q *query) fail(cmd *cobra.Command, err error) error {
	failure := tools.AsError(err)
	if q.format == "json" {
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s\n", (&tools.Response{Error: failure}).JSON())
		return exitWith(exitCodeOf(failure), err)
	}
	return explained(failure, q.spell)
}

// spell turns the tools and arguments that advice puts in backquotes into commands and flags.
func (q *query) spell(advice string) string {
	parts := strings.Split(advice, "`")
	for i := 1; i < len(parts)-1; i += 2 {
		name, value, _ := strings.Cut(parts[i], "=")
		params := q.tool.AllParams()
		param := slices.IndexFunc(params, func(p tools.Param) bool { return p.Name == name })
		tool := slices.IndexFunc(q.catalog, func(t *tools.Tool) bool { return t.Name == name })
		switch {
		case tool >= 0:
			parts[i] = "cascade " + q.catalog[tool].Command
		case param >= 0 && params[param].Positional:
			parts[i] = strings.ToUpper(name)
		case param >= 0 || value != "":
			parts[i] = strings.TrimSpace("--" + flagName(name) + " " + value)
		default:
			parts[i] = "`" + parts[i] + "`"
		}
	}
	if len(parts)%2 == 0 {
		parts[len(parts)-1] = "`" + parts[len(parts)-1]
	}
	return strings.Join(parts, "")
}

// explained returns a tool's failure as a command's, with its candidates and remedy.
func explained(failure *tools.Error, spell func(string) string) error {
	lines := []string{spell(failure.Message)}
	for _, id := range failure.Candidates {
		lines = append(lines, "  "+term.Line(id))
	}
	if failure.Remedy != "" {
		lines = append(lines, "→ "+spell(failure.Remedy))
	}
	return exitWith(exitCodeOf(failure), errors.New(strings.Join(lines, "\n")))
}

// projectFailure is explained for a command that is no tool.
func projectFailure(err error) error {
	return explained(tools.AsError(err), func(text string) string { return text })
}

func exitCodeOf(failure *tools.Error) int {
	switch {
	case failure.Rejected:
		return exitRejected
	case failure.Code == tools.BadArgument:
		return exitUsage
	}
	return exitFailed
}

// open opens the one project of a command that is not a server.
func (g *globals) open(noWatch bool) (*project.Project, error) {
	root, err := g.root()
	if err != nil {
		return nil, err
	}
	p, err := project.Open(project.Options{Root: root, NoWatch: noWatch})
	if err != nil {
		return nil, projectFailure(err)
	}
	return p, nil
}
