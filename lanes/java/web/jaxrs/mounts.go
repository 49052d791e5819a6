package jaxrs

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/sqlsite"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/lanes/java/spring/setting"
)

// A mount is a JAX-RS application at a path.
type mount struct {
	path string
	file *model.File
	// packages and classes are what it registers. With neither, it takes any resource.
	packages []string
	classes  []*model.Class
}

// prefixes returns the paths of the applications that serve a resource: those that name it, or else all that may.
func prefixes(out *link.Out, resource *model.Class) []string {
	var named, others []string
	for _, m := range model.Memo(out.World, mountsKey{}, func() []mount { return findMounts(out.World) }) {
		switch inPackage := func(pkg string) bool { return meta.InPackage(resource, pkg) }; {
		case !out.File.Reaches(m.file):
		case slices.Contains(m.classes, resource) || slices.ContainsFunc(m.packages, inPackage):
			named = append(named, m.path)
		default:
			others = append(others, m.path)
		}
	}
	switch {
	case named != nil:
		return named
	case others != nil:
		return others
	}
	return []string{""}
}

type mountsKey struct{}

func findMounts(w *model.World) (mounts []mount) {
	for _, class := range meta.Annotated(w, applicationPath...) {
		m := mount{path: pathIn(class.Annotations().Get(applicationPath...)), file: class.File()}
		m.readClass(class)
		mounts = append(mounts, m)
	}
	for _, class := range meta.Setup(w) {
		if !sqlsite.Imports(class.File(), "org.glassfish.jersey.servlet") &&
			!sqlsite.Imports(class.File(), "io.dropwizard.") {
			continue
		}
		for _, frame := range model.FramesOf(class) {
			for call := range frame.Calls() {
				if m, mounted := mountAt(call); mounted {
					mounts = append(mounts, m)
				}
			}
		}
	}
	return mounts
}

// mountAt reads a call that is given Jersey's servlet and a mapping such as "/api/*", as embedded servers and
// Spring Boot's registration are, or Dropwizard's own setting.
func mountAt(call model.Call) (m mount, mounted bool) {
	m.file, mounted = call.Frame.File(), call.Name() == "setUrlPattern"
	mapped := false
	for _, arg := range call.Args() {
		if arg.Type().Is("java.lang.String") && !mapped {
			m.path, mapped = strings.CutSuffix(setting.Text(arg), "/*")
		}
	}
	for _, arg := range call.Args() {
		mounted = mapped && m.readServlet(arg, maxWrappers) || mounted
	}
	return m, mapped && mounted
}

// maxWrappers is how many objects, such as a holder, may lie between the call and the servlet.
const maxWrappers = 3

func (m *mount) readServlet(e model.Expr, wrappers int) (found bool) {
	const container = "org.glassfish.jersey.servlet.ServletContainer"
	for _, origin := range e.KnownOrigins() {
		creation, _ := origin.Call()
		switch {
		case origin.Const().Type.Is(container):
			found = true
		case origin.Kind() != ir.New || wrappers == 0:
		case creation.On(container):
			found = true
			m.readCalls(creation.Arg(0).CallsOn())
			for _, t := range creation.Arg(0).Actual() {
				m.readClass(t.Erasure())
			}
		default:
			for _, arg := range creation.Args() {
				found = m.readServlet(arg, wrappers-1) || found
			}
		}
	}
	return found
}

// readClass reads what an application's own class registers.
func (m *mount) readClass(class *model.Class) {
	if class.IsLibrary() {
		return
	}
	for _, frame := range model.FramesOf(class) {
		m.readCalls(slices.Collect(frame.Calls()))
	}
}

func (m *mount) readCalls(calls []model.Call) {
	for _, call := range calls {
		args := call.Args()
		scans := call.Name() == "packages"
		if call.Name() == "property" && call.Arg(0).Name() == "PROVIDER_PACKAGES" {
			scans, args = true, args[1:]
		}
		for _, arg := range args {
			switch own, _ := arg.Call(); {
			case arg.Kind() == ir.ClassLit:
				m.classes = append(m.classes, arg.Const().Type.Erasure())
			case arg.Kind() == ir.New:
				m.classes = append(m.classes, arg.Type().Erasure())
			case scans && own.Name() == "getPackageName":
				m.packages = append(m.packages, packageOf(own.Receiver()))
			case scans && arg.Const().Kind == model.String:
				m.packages = append(m.packages, strings.FieldsFunc(arg.Const().Text, isSeparator)...)
			}
		}
	}
}

func isSeparator(r rune) bool { return strings.ContainsRune(" ,;\n", r) }

// packageOf returns the package of Type.class, or of getClass().
func packageOf(class model.Expr) string {
	if named := class.Const().Type.Erasure(); !named.IsLibrary() {
		return named.File().Package()
	}
	return class.Frame.File().Package()
}
