package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cascade-graph/cascade/core/observe"
	"github.com/cascade-graph/cascade/core/observe/evidence"
	"github.com/cascade-graph/cascade/core/state/project"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/tools/catalog"
	observetool "github.com/cascade-graph/cascade/core/tools/observe"
	"github.com/cascade-graph/cascade/core/tools/target"
	"github.com/cascade-graph/cascade/core/ui/term"
)

func init() { register(newObserveCommand) }

// An observation is one run of the command.
type observation struct {
	cmd    *cobra.Command
	files  []string
	port   int
	forget bool
}

func newObserveCommand(g *globals) *cobra.Command {
	o := &observation{}
	tool := observetool.Tool(o.record)
	q := &query{globals: g, catalog: append(catalog.All(), tool), tool: tool, isWhole: true}
	o.cmd = q.command("observe [FILE…]", groupSetUp)
	o.cmd.Args, o.cmd.ValidArgsFunction = cobra.ArbitraryArgs, nil
	o.cmd.Example = "  cascade observe traces.jsonl session.har\n  cascade observe --listen 4318\n" +
		"  cascade observe --forget 'GET /orders'"
	o.cmd.Flags().IntVar(&o.port, "listen", 0, "receive OTLP over HTTP on this loopback `PORT`, until interrupted")
	o.cmd.Flags().BoolVar(&o.forget, "forget", false, "drop what is kept: all of it, or that of one named target")
	o.cmd.MarkFlagsMutuallyExclusive("listen", "forget")
	o.cmd.RunE = func(cmd *cobra.Command, words []string) error {
		switch {
		case o.forget && len(words) > 0 && strings.Join(words, "") == "": // as from a variable that is not set
			return usageErrorf("the target to forget is empty; leave it out to forget everything")
		case o.forget:
			return o.drop(g, strings.Join(words, " "), q.noWatch)
		case o.listens() && len(words) > 0:
			return usageErrorf("give files or --listen, not both")
		case o.port < 0 || o.port > 65535:
			return usageErrorf("--listen takes a port from 0 to 65535")
		}
		o.files = words
		return q.run(cmd, nil)
	}
	return o.cmd
}

func (o *observation) listens() bool { return o.cmd.Flags().Changed("listen") }

func (o *observation) record(call *tools.Call, session *observe.Session) (*observe.Report, error) {
	keeper := &observe.Keeper{Session: session, Root: call.Project.Root()}
	switch {
	case o.listens():
		return o.listen(call.Context, keeper)
	case len(o.files) == 0:
		return nil, nil
	}
	progress := newWaitLine(o.cmd.ErrOrStderr())
	defer progress.clear()
	if err := session.ReadFiles(call.Context, o.files, o.cmd.InOrStdin(), progress.showBytes); err != nil {
		return nil, tools.Errorf(tools.BadArgument, "%v", err)
	}
	progress.show(project.Progress{Stage: "holding the traces against the graph"})
	return keeper.Keep(call.Context)
}

func (o *observation) listen(ctx context.Context, keeper *observe.Keeper) (*observe.Report, error) {
	progress := newWaitLine(o.cmd.ErrOrStderr())
	defer progress.clear()
	return keeper.Listen(ctx, o.port, func(url string) {
		o.cmd.PrintErrf("Receiving traces at %s until you press Ctrl-C.\n", url)
	}, func(read observe.Read) {
		progress.show(project.Progress{Stage: "received " + tools.Count(read.Spans, "span")})
	})
}

func (o *observation) drop(g *globals, name string, noWatch bool) error {
	p, err := g.open(noWatch)
	if err != nil {
		return err
	}
	ctx, what := o.cmd.Context(), "all that was observed"
	if name == "" {
		err = evidence.ForgetAll(ctx, p.Root())
	} else {
		what, err = "what was observed of "+term.Line(name), forgetTarget(ctx, p, name)
	}
	if err == nil {
		_, err = fmt.Fprintf(o.cmd.OutOrStdout(), "Forgot %s.\n", what)
	}
	return errors.Join(err, p.Close())
}

// forgetTarget takes the name as it is kept first, since the graph may have lost it or never have had it.
func forgetTarget(ctx context.Context, p *project.Project, name string) error {
	snapshot, err := p.Snapshot(ctx, nil)
	if err != nil {
		return projectFailure(err)
	}
	ids := []string{name, "endpoint:" + name, "table:" + name, "column:" + name}
	if n, err := target.Resolve(snapshot, name); err == nil {
		ids = append(ids, snapshot.Graph.ID(n))
	}
	found := false
	err = evidence.Update(ctx, p.Root(), func(file *evidence.File) {
		for _, id := range ids {
			found = found || file.Forget(id)
		}
	})
	if err == nil && !found {
		return fmt.Errorf("nothing was observed of %q; `cascade observe` lists what was", name)
	}
	return err
}
