package mybatis

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/bean"
	"github.com/cascade-graph/cascade/lanes/java/data/mybatis/mapperxml"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A parameterObject is what MyBatis hands to a statement: the method's only argument, or a map of all of them.
type parameterObject struct {
	// whole is the only argument, if it has no name.
	whole *model.Type
	named map[string]*model.Type
	// closed says that named holds every name that the method gives, and adder what may add more.
	closed bool
	adder  string
	// doubt says why the statement may get something else.
	doubt string
}

// linkParameters links a statement to the fields that it reads of its parameter, and returns those that are missing.
func (d *definition) linkParameters(out *link.Out) (faults []fact.Fault) {
	paths, locals := slices.Clone(d.statement.Parameters), slices.Clone(d.statement.Locals)
	for _, fragment := range d.shared().fragments {
		paths, locals = union(paths, fragment.statement.Parameters...), append(locals, fragment.statement.Locals...)
	}
	object, bound := d.parameterObject(), len(paths)
	// The holes in a provider's text are Java's expressions, and not OGNL's.
	isProvided := slices.ContainsFunc(d.method().Annotations(), func(a *model.Annotation) bool {
		return strings.HasSuffix(annotationKind(a), "Provider")
	})
	for _, hole := range d.shared().holes {
		if !isProvided && mapperxml.IsPath(hole) {
			paths = union(paths, hole)
		}
	}
	for i, path := range paths {
		head, _, _ := strings.Cut(path, ".")
		// A fragment may use the variable of any loop around its inclusion, so nothing is certain of such a path.
		at := slices.IndexFunc(locals, func(local mapperxml.Local) bool { return local.Name == head })
		if at >= 0 {
			path = locals[at].Path + path[len(head):]
		}
		found := object.follow(path)
		for _, field := range found.fields {
			out.Edge(fact.Edge{From: d.id, To: field.ID(), Type: fact.Uses, Line: d.Span.Line})
		}
		if fault := found.fault; fault.Cause != "" && at < 0 {
			doubt := object.doubt
			// A "${…}" that does not start at the parameter may be filled before the statement runs.
			if _, isNamed := object.named[head]; i >= bound && !isNamed && len(found.fields) == 0 {
				doubt = cmp.Or(doubt, "MyBatis's configuration may have a variable of that name")
			}
			if doubt != "" {
				fault.Doubt, fault.Tolerated = cmp.Or(fault.Doubt, doubt), true
			}
			if !slices.ContainsFunc(faults, func(known fact.Fault) bool { return known.Cause == fault.Cause }) {
				faults = append(faults, fault)
			}
		}
	}
	return faults
}

// readable also admits the methods that OGNL takes for a property.
func readable(class *model.Class, name string) bool {
	return bean.Readable(class, name) || len(class.MethodsNamed(name)) > 0
}

func (o parameterObject) follow(path string) property {
	head, rest, _ := strings.Cut(path, ".")
	t, isNamed := o.named[head]
	switch {
	case head == "_parameter":
		return follow(o.whole, rest, readable)
	case head == "" || head == "_databaseId":
		return property{}
	case isNamed:
		return follow(t, rest, readable)
	case o.closed:
		// The SQL is sound and the method may be unused, so this is held only against the change that does it.
		return property{fault: fact.Fault{
			Cause: "its method has no parameter named " + head, Doubt: o.adder, Tolerated: true,
		}}
	}
	return follow(o.whole, path, readable)
}

// pagingTypes are the arguments that MyBatis keeps for itself.
var pagingTypes = []string{"org.apache.ibatis.session.RowBounds", "org.apache.ibatis.session.ResultHandler"}

func (d *definition) parameterObject() (o parameterObject) {
	method, mapper := d.method(), d.source.mapper()
	if method == nil {
		return parameterObject{
			whole: d.source.class(d.statement.ParameterType).Type(), doubt: "MyBatis does not enforce parameterType",
		}
	}
	if slices.ContainsFunc(mapper.MethodsNamed(d.name), func(m *model.Method) bool {
		return m != method && !m.HasBody()
	}) {
		o.doubt = "the mapper has several methods of this name"
	}
	if method.Annotations().Get(annotations+"Lang") != nil {
		o.doubt = "its language driver may rewrite the statement"
	}
	// A stub does not say by which names the library hands over the arguments. An insert gets the bare entity.
	if method.IsLibrary() && (d.Tag != "insert" || d.source.file.Resource() == nil) {
		return parameterObject{}
	}
	parameters := slices.DeleteFunc(slices.Clone(method.Parameters()), func(p model.Parameter) bool {
		return p.Type.Is(pagingTypes...)
	})
	o.named, o.closed = map[string]*model.Type{}, len(parameters) > 0
	for i, p := range parameters {
		t, given := mapper.Type().Member(method.Class, p.Type), p.Annotations.Get(annotations+"Param")
		names := []string{p.Name, "arg" + strconv.Itoa(i), strconv.Itoa(i)}
		switch {
		case given != nil:
			names, o.closed = []string{given.Text("value")}, o.closed && given.Value("value").Kind == model.String
		case len(parameters) > 1:
		case t.Element() != nil:
			names = append(names, "collection", "list", "array")
		case hasTypeHandler(t.Erasure()):
			return parameterObject{}
		default:
			return parameterObject{whole: t, doubt: o.doubt}
		}
		for _, name := range append(names, "param"+strconv.Itoa(i+1)) {
			o.named[name] = t
		}
	}
	if running := meta.Running(meta.Subtypes(mapper.File().World(), plugins...), mapper.File()); len(running) > 0 {
		o.adder = "the plugin " + running[0].Name + " may add it"
	}
	return o
}

var plugins = []string{
	"org.apache.ibatis.plugin.Interceptor", "com.baomidou.mybatisplus.extension.plugins.inner.InnerInterceptor",
}

// hasTypeHandler reports whether the project binds objects of the class as single values, under any name.
func hasTypeHandler(class *model.Class) bool {
	if class.IsLibrary() {
		return false
	}
	handlers := []string{"org.apache.ibatis.type.BaseTypeHandler", "org.apache.ibatis.type.TypeHandler"}
	return slices.ContainsFunc(meta.Subtypes(class.File().World(), handlers...), func(handler *model.Class) bool {
		handled := []*model.Type{handler.Type().As(handlers...).Arg(0)}
		for _, listed := range handler.Annotations().Get("org.apache.ibatis.type.MappedTypes").Value("value").Items() {
			handled = append(handled, listed.Type)
		}
		return slices.ContainsFunc(handled, func(t *model.Type) bool {
			return !t.Erasure().IsLibrary() && class.Extends(t.Erasure())
		})
	})
}
