package jobs

import (
	"maps"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// EmitNamedJobs adds an entry for each name that a processor compares its job's with. The handler is a copy of the
// processor with only the branches for that name, so that whoever adds one job does not reach the code of the others.
func EmitNamedJobs(u *script.Unit, queue string, processor *eval.Value, line int) {
	if processor.Kind != eval.Function {
		return
	}
	var names []string
	var reads []ir.Node
	constants := map[ir.Node]*eval.Value{}
	for read, compared := range comparisons(processor.Node) {
		value := u.Eval(compared, processor.Env)
		if name, ok := value.Constant(); ok {
			names, reads, constants[compared] = append(names, name), append(reads, read), value
		}
	}
	var given []*eval.Value
	for param := range processor.Node.All(ir.Param) {
		given = append(given, u.Eval(param, nil))
	}
	_, subject, _ := strings.Cut(processor.Node.Symbol(), ":")
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		args := &eval.Args{Values: given, Assumed: maps.Clone(constants)}
		for _, read := range reads {
			args.Assumed[read] = eval.Text(name)
		}
		if id := u.Copy(processor, args); id != "" {
			emit(u, subject+" "+name, fact.Entry{Kind: "queue", Name: queue + " " + name, Handler: id, Line: line})
		}
	}
}

// comparisons yields each reading of the job's name in a condition, with what it is compared to.
func comparisons(processor ir.Node) func(yield func(read, compared ir.Node) bool) {
	return func(yield func(read, compared ir.Node) bool) {
		job := processor.Get(ir.Param)
		for branch := range processor.Find(ir.Case) {
			read, compared := branch.Parent().Get(ir.Test), branch.Get(ir.Test)
			if isNameOf(job, read) && compared.Exists() && !yield(read, compared) {
				return
			}
		}
		for test := range processor.Find(ir.Binary) {
			read, compared := test.Get(ir.Left), test.Get(ir.Right)
			if !isNameOf(job, read) {
				read, compared = compared, read
			}
			isEquality := slices.Contains([]string{"==", "===", "!=", "!=="}, test.Text())
			if isEquality && isNameOf(job, read) && !yield(read, compared) {
				return
			}
		}
	}
}

// isNameOf reports whether an expression is job.name, or a constant that holds it.
func isNameOf(job, n ir.Node) bool {
	if definition := n.Definition(); definition.Kind() == ir.Var && definition.Has(ir.Const) {
		n = definition.Get(ir.Value)
	}
	for n.Kind() == ir.Cast {
		n = n.Get(ir.Value)
	}
	if part := n.Definition(); part.Kind() == ir.Part && part.Text() == "name" {
		whole := part.Parent().Parent()
		return whole == job || job.Exists() && whole.Get(ir.Value).Definition() == job
	}
	return n.Kind() == ir.Member && n.Text() == "name" && job.Exists() && n.Get(ir.Base).Definition() == job
}
