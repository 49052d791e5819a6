package mvc

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/lanes/java/spring/setting"
)

const maxPredicateSteps = 500

// A verdict is ordered so that "and" is min and "or" is max.
type verdict int

const (
	no verdict = iota
	maybe
	yes
)

func verdictOf(holds bool) verdict {
	if holds {
		return yes
	}
	return no
}

// A evaluator decides a Predicate<Class<?>> for one controller.
type evaluator struct {
	class *model.Class
	steps int
}

func (j *evaluator) predicate(e model.Expr) verdict {
	origins := e.Origins()
	if j.steps++; len(origins) != 1 || j.steps > maxPredicateSteps {
		return maybe
	}
	call, isCall := origins[0].Call()
	switch name := call.Name(); {
	case !isCall:
		return j.only(origins[0].Results())
	case call.Kind() == ir.MethodRef && call.Method().HasBody():
		return j.only(model.FrameOf(call.Method()).Results())
	case call.Kind() != ir.Call:
		return maybe
	case name == "and":
		return min(j.predicate(call.Receiver()), j.predicate(call.Arg(0)))
	case name == "or":
		return max(j.predicate(call.Receiver()), j.predicate(call.Arg(0)))
	case name == "negate":
		return yes - j.predicate(call.Receiver())
	case name == "not":
		return yes - j.predicate(call.Arg(0))
	case name == "build":
		return j.predicate(call.Receiver())
	case name == "builder":
		return no
	case name == "forAnyHandlerType":
		return yes
	case strings.HasPrefix(name, "for"):
		return j.selector(call)
	default:
		return max(j.selector(call), j.predicate(call.Receiver()))
	}
}

// selector decides one selector of a HandlerTypePredicate, which any of its arguments satisfies.
func (j *evaluator) selector(call model.Call) verdict {
	result := no
	for _, arg := range call.Args() {
		named := arg.Const().Type.Erasure()
		switch name := strings.ToLower(strings.TrimPrefix(call.Name(), "for")); {
		case name == "basepackage":
			result = max(result, j.compare(arg, func(pkg string) bool { return meta.InPackage(j.class, pkg) }))
		case named == nil:
			result = max(result, maybe)
		case name == "annotation":
			result = max(result, verdictOf(meta.OnClass(j.class, named.Qualified) != nil))
		case name == "assignabletype":
			result = max(result, verdictOf(j.class.Extends(named)))
		case name == "basepackageclass":
			result = max(result, verdictOf(meta.InPackage(j.class, packageOf(named))))
		}
	}
	return result
}

func (j *evaluator) only(results []model.Expr) verdict {
	if len(results) != 1 {
		return maybe
	}
	return j.condition(results[0])
}

func (j *evaluator) condition(e model.Expr) verdict {
	if j.steps++; j.steps > maxPredicateSteps {
		return maybe
	}
	if v := e.Const(); v.Kind == model.Bool {
		return verdictOf(v.Text == "true")
	}
	if call, ok := e.Call(); ok {
		return j.test(call)
	}
	var operands []verdict
	for _, child := range e.Children() {
		operands = append(operands, j.condition(child))
	}
	switch name := e.Name(); {
	case len(operands) == 0:
	case name == "&&":
		return slices.Min(operands)
	case name == "||":
		return slices.Max(operands)
	case name == "!":
		return yes - operands[0]
	case name == "!=" && strings.HasSuffix(e.Child(0).Name(), "Annotation"):
		return operands[0]
	}
	return maybe
}

var stringTests = map[string]func(text, other string) bool{
	"startsWith": strings.HasPrefix, "endsWith": strings.HasSuffix, "contains": strings.Contains,
	"equals": func(text, other string) bool { return text == other },
}

func (j *evaluator) test(call model.Call) verdict {
	name, args := call.Name(), call.Args()
	if len(args) == 0 {
		return maybe
	}
	if marker := args[len(args)-1].Const().Type.Erasure(); marker != nil && strings.Contains(name, "Annot") {
		if name == "isAnnotationPresent" || name == "getAnnotation" {
			return verdictOf(j.class.Annotations().Get(marker.Qualified) != nil)
		}
		return verdictOf(meta.OnClass(j.class, marker.Qualified) != nil)
	}
	if base := call.Receiver().Const().Type.Erasure(); base != nil && name == "isAssignableFrom" {
		return verdictOf(j.class.Extends(base))
	}
	if subject := j.nameIn(call.Receiver()); subject != "" && stringTests[name] != nil {
		return j.compare(args[0], func(other string) bool { return stringTests[name](subject, other) })
	}
	if subject := j.nameIn(call.Arg(1)); subject != "" && name == "match" {
		return j.compare(args[0], func(pattern string) bool {
			matched, _ := doublestar.Match(strings.ReplaceAll(pattern, ".", "/"), strings.ReplaceAll(subject, ".", "/"))
			return matched
		})
	}
	return maybe
}

func (j *evaluator) compare(e model.Expr, test func(string) bool) verdict {
	text := setting.Text(e)
	if text == "" || strings.Contains(text, "${") {
		return maybe
	}
	return verdictOf(test(text))
}

// nameIn returns the name of the class or of its package, if e asks for one.
func (j *evaluator) nameIn(e model.Expr) string {
	origins := e.Origins()
	if len(origins) != 1 {
		return ""
	}
	call, ok := origins[0].Call()
	switch name := call.Name(); {
	case !ok:
		return ""
	case name == "getPackageName", name == "getName" && call.Receiver().Name() == "getPackage":
		return j.class.File().Package()
	case name == "getName", name == "getCanonicalName":
		return j.class.Qualified
	case name == "getSimpleName":
		return j.class.Name
	}
	return ""
}
