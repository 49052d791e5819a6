package cli

import (
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cascade-graph/cascade/core/state/gate"
	"github.com/cascade-graph/cascade/core/state/project"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/ui/term"
)

func init() { register(newAnalyzeCommand) }

type analyzeFlags struct {
	project.AnalyzeOptions
	typed       project.Invocation
	laneRoots   []string
	reset, json bool
}

func newAnalyzeCommand(g *globals) *cobra.Command {
	var f analyzeFlags
	cmd := &cobra.Command{
		Use:     "analyze",
		Aliases: []string{"analyse"},
		Short:   "Read the project and publish its graph",
		Long: "Runs the lanes on what has changed, checks the result against the last accepted one and\n" +
			"publishes it. The selection flags are recorded: later runs and queries repeat them.",
		Example: "  cascade analyze\n  cascade analyze --extra-root ../web --dialect postgresql",
		GroupID: groupSetUp,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := f.settleInvocation(); err != nil {
				return err
			}
			return withProject(g, func(p *project.Project) error { return f.analyze(cmd, p) })
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&f.typed.ExtraRoots, "extra-root", nil, "also read the repository in `DIR` (repeats)")
	flags.StringArrayVar(&f.laneRoots, "lane-root", nil, "give a lane only this folder, with what Git ignores in it, as `LANE=DIR` (repeats)")
	flags.StringArrayVar(&f.typed.SkipLanes, "skip-lane", nil, "do not start this `LANE` (repeats)")
	flags.StringArrayVar(&f.typed.DDL, "ddl", nil, "take the schema from this `FILE|DIR|GLOB` (repeats)")
	flags.StringVar(&f.typed.Dialect, "dialect", "", "read SQL as the dialect `NAME`, such as mysql or postgresql")
	flags.StringVar(&f.typed.Profile, "profile", "", "use this `FILE` instead of .cascade/profile.json")
	flags.BoolVar(&f.reset, "reset", false, "forget the recorded selection")
	flags.BoolVar(&f.Cold, "cold", false, "use no cache")
	flags.BoolVar(&f.AcceptBaseline, "accept-baseline", false, "publish even if the gate would reject the run")
	flags.BoolVar(&f.json, "json", false, "print the outcome as JSON")
	return cmd
}

func (f *analyzeFlags) settleInvocation() error {
	f.typed.LaneRoots = map[string][]string{}
	for _, value := range f.laneRoots {
		lane, dir, _ := strings.Cut(value, "=")
		if lane == "" || dir == "" {
			return usageErrorf("--lane-root takes LANE=DIR, not %q", value)
		}
		f.typed.LaneRoots[lane] = append(f.typed.LaneRoots[lane], dir)
	}
	if f.reset || len(f.typed.Flags()) > 0 {
		f.Invocation = &f.typed
	}
	return nil
}

func (f *analyzeFlags) analyze(cmd *cobra.Command, p *project.Project) error {
	began := time.Now()
	progress := newWaitLine(cmd.ErrOrStderr())
	outcome, err := p.Analyze(cmd.Context(), f.AnalyzeOptions, progress.show)
	progress.clear()
	if failure, ok := errors.AsType[*project.Error](err); ok && f.json {
		err = errors.Join(err, json.NewEncoder(cmd.OutOrStdout()).Encode(map[string]any{"error": failure}))
	}
	if err != nil {
		return err
	}
	var replayed []string
	if f.Invocation == nil {
		replayed = outcome.Invocation.Flags()
	} else if err := p.MarkNamed(outcome.Invocation.ExtraRoots); err != nil {
		cmd.PrintErrln("the source of the extra roots will not be given out:", term.Line(err.Error()))
	}
	if f.json {
		return json.NewEncoder(cmd.OutOrStdout()).Encode(newAnalyzeJSON(outcome, replayed))
	}
	r := newRunReport(cmd.OutOrStdout())
	r.analysis(outcome, replayed, time.Since(began))
	return r.flush()
}

type analyzeJSON struct {
	Project           string         `json:"project"`
	Generation        string         `json:"generation"`
	Parsed            int            `json:"parsed"`
	Reused            int            `json:"reused"`
	Unchanged         bool           `json:"unchanged"`
	Verdict           gate.Verdict   `json:"verdict"`
	RecordedSelection []string       `json:"recordedSelection,omitempty"`
	Scope             project.Scope  `json:"scope"`
	Report            project.Report `json:"report"`
}

func newAnalyzeJSON(outcome *project.Outcome, replayed []string) analyzeJSON {
	s := outcome.Snapshot
	return analyzeJSON{s.Project, s.Generation, outcome.Parsed, outcome.Reused, outcome.Unchanged, s.Verdict, replayed, s.Scope, s.Report}
}

// withProject opens the one project of a set-up command, and turns its failures into exit codes.
func withProject(g *globals, use func(*project.Project) error) error {
	p, err := g.open(false)
	if err == nil {
		err = errors.Join(use(p), p.Close())
	}
	if failure, ok := errors.AsType[*project.Error](err); ok {
		return explained(tools.AsError(failure), func(text string) string { return text })
	}
	return err
}
