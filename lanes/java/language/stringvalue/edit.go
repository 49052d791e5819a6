package stringvalue

import (
	"maps"
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
)

// An edit sets or extends a variable or a builder.
type edit struct {
	value   []Text
	appends bool
	// arms are the branches that the edit lies in, by their If, Switch or Try.
	arms choices
}

type choices map[model.Expr]model.Expr

// armsOf returns the branches around e, in its frame and in those that it was entered from.
func armsOf(e model.Expr) choices {
	arms := choices{}
	eachArm(e, func(branch, arm model.Expr) { arms[branch] = arm })
	return arms
}

func eachArm(e model.Expr, visit func(branch, arm model.Expr)) {
	for ; e.Exists(); e = e.Frame.Caller.Expr {
		for parent := e.Parent(); parent.Exists(); e, parent = parent, parent.Parent() {
			if kind := e.Kind(); kind == ir.Case || kind == ir.Catch || kind == ir.Block && parent.Kind() == ir.If {
				visit(parent, e)
			}
		}
	}
}

func (c choices) allows(arms choices) bool {
	for branch, arm := range arms {
		if chosen, made := c[branch]; made && chosen != arm {
			return false
		}
	}
	return true
}

func (s *evaluator) variable(use model.Expr) []Text {
	variable := use.Variable()
	values, unknown := variable.InitialValues()
	edits := []edit{{value: s.union(use, values, unknown)}}
	for _, change := range variable.Assignments() {
		if !change.Precedes(use) {
			continue
		}
		e := edit{appends: change.Name() != "=", arms: armsOf(change)}
		switch value := change.Child(1); {
		case e.appends:
			e.value = s.operand(value)
		case value.Kind() == ir.Binary && value.Child(0).Variable() == variable:
			e.value, e.appends = s.concatenation(value.Children()[1:]), true
		default:
			e.value = s.texts(value)
		}
		edits = append(edits, e)
	}
	return s.render(edits, armsOf(use))
}

// builder returns what the builder at use holds by the time that end is read.
func (s *evaluator) builder(use, end model.Expr) (texts []Text) {
	for _, origin := range use.Origins() {
		edits := []edit{{value: hole(origin)}}
		if origin.Kind() == ir.New {
			edits[0].value = []Text{nil}
			if initial := (model.Call{Expr: origin}).Arg(0); initial.Exists() &&
				mayBeText(initial) && !isNumber(initial) {
				edits[0].value = s.operand(initial)
			}
		}
		if lambda := origin.Parent(); lambda.Kind() == ir.Lambda && lambda.Parent().Name() == "buildString" {
			edits[0].value = []Text{nil}
		}
		for _, call := range origin.CallsOn() {
			switch {
			case !call.Precedes(end):
			case call.Name() == "appendLine":
				line := s.concat(s.concatenation(call.Args()), literal("\n"))
				edits = append(edits, edit{line, true, armsOf(call.Expr)})
			case call.Name() == "append" && len(call.Args()) == 1:
				edits = append(edits, edit{s.operand(call.Arg(0)), true, armsOf(call.Expr)})
			case emptiesBuilder(call):
				edits = append(edits, edit{[]Text{nil}, false, armsOf(call.Expr)})
			case call.Name() == "append" || call.Name() == "insert" || call.Name() == "replace":
				edits = append(edits, edit{hole(call.Expr), true, armsOf(call.Expr)})
			}
		}
		taken := armsOf(origin)
		maps.Copy(taken, armsOf(use))
		texts = s.addTexts(texts, s.render(edits, taken)...)
	}
	return texts
}

// isNumber reports a value that a builder's constructor takes for its capacity.
func isNumber(e model.Expr) bool {
	return e.IsPrimitive() || e.Kind() == ir.Unary || e.Kind() == ir.Binary && e.Name() != "+"
}

func emptiesBuilder(call model.Call) bool {
	end, _ := call.Arg(1).Call()
	measured := end.Receiver().Variable()
	toEnd := end.Name() == "length" && measured.Exists() && measured == call.Receiver().Variable()
	return (call.Name() == "setLength" || call.Name() == "delete" && toEnd) && call.Arg(0).Const().Text == "0"
}

// render plays the edits along enough paths for each to show in some result: first the path
// with the most edits, then one for each edit left out, and last the one with the fewest.
func (s *evaluator) render(edits []edit, taken choices) (texts []Text) {
	edits = slices.DeleteFunc(edits, func(e edit) bool { return !taken.allows(e.arms) })
	shown := make([]bool, len(edits))
	for i, wanted := range edits {
		if shown[i] {
			continue
		}
		if s.walk.Exceeds(textCap, len(texts)+1) {
			break
		}
		path := maps.Clone(taken)
		maps.Copy(path, wanted.arms)
		for j, e := range edits {
			// A later assignment would hide the wanted edit, so its branch is avoided.
			if path.allows(e.arms) && (e.appends || j <= i) {
				maps.Copy(path, e.arms)
			}
		}
		if len(wanted.arms) > 0 || avoidable(edits, path) {
			texts = s.addTexts(texts, s.play(edits, path, shown)...)
		}
	}
	if avoidable(edits, taken) {
		texts = s.addTexts(texts, s.play(edits, taken, shown)...)
	}
	return texts
}

// avoidable reports whether the edits that path does not choose can all be skipped: they
// cannot where both arms of an if-else hold one.
func avoidable(edits []edit, path choices) bool {
	var skipped []choices
	for _, e := range edits {
		if path.allows(e.arms) && !path.chooses(e.arms) {
			skipped = append(skipped, e.arms)
		}
	}
	for _, arms := range skipped {
		for branch := range arms {
			if _, chosen := path[branch]; !chosen && unavoidable(branch, skipped) && path.chooses(armsOf(branch)) {
				return false
			}
		}
	}
	return true
}

// unavoidable reports whether every way through an If passes one of the edits.
func unavoidable(branch model.Expr, edits []choices) bool {
	if branch.Kind() != ir.If || !branch.Child(2).Exists() {
		return false
	}
	depth := 1
	eachArm(branch, func(_, _ model.Expr) { depth++ })
	for _, arm := range branch.Children()[1:] {
		direct := slices.ContainsFunc(edits, func(arms choices) bool {
			return arms[branch] == arm && len(arms) == depth
		})
		if !direct && !unavoidable(arm.Child(0), edits) {
			return false
		}
	}
	return true
}

func (c choices) chooses(arms choices) bool {
	for branch, arm := range arms {
		if c[branch] != arm {
			return false
		}
	}
	return true
}

func (s *evaluator) play(edits []edit, path choices, shown []bool) (texts []Text) {
	var since []int
	var appended [][]Text
	for i, e := range edits {
		switch {
		case !path.chooses(e.arms):
			continue
		case e.appends && texts != nil:
			appended = append(appended, e.value)
		default:
			texts, since, appended = e.value, nil, nil
		}
		since = append(since, i)
	}
	for _, i := range since {
		shown[i] = true
	}
	return s.concatAll(texts, appended)
}
