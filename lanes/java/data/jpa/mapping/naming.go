package mapping

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/project/config"
	"github.com/cascade-graph/cascade/lanes/java/spring/setting"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// naming holds the naming strategies of one persistence unit.
type naming struct {
	// Snake turns camelCase into snake_case, in explicit names too.
	Snake bool
	// Digits makes a digit count as a lower-case letter for Snake, as it does from Hibernate 6.
	Digits bool
	// JoinTableByAttribute names a join table after the attribute, as Spring Boot
	// does, and not after the target's table.
	JoinTableByAttribute bool
	// EmbeddedPath puts an embedded attribute's name in front of its columns.
	EmbeddedPath bool
}

// Physical returns the name that the database sees.
func (n naming) Physical(logical string) string {
	name := strings.Trim(logical, "`\"[]")
	switch {
	case !n.Snake:
		return name
	case n.Digits:
		return orm.SnakeCase(name, orm.BetweenLowerOrDigit)
	}
	return orm.SnakeCase(name, orm.BetweenLower)
}

// A strategy is how one module's entities get their names.
type strategy struct {
	naming
	// custom names a strategy of the project's own, which is taken to do what its base class does.
	custom string
	// lazyAlways says that the provider rewrites entity classes, and so can honour every LAZY.
	lazyAlways bool
	// updatesChangesOnly says that the provider is not Hibernate, and leaves unchanged columns out of an update.
	updatesChangesOnly bool
}

type strategyKey struct{ module int }

func strategyOf(file *model.File) strategy {
	return model.Memo(file.World(), strategyKey{file.Module.Index}, func() strategy { return readStrategy(file) })
}

// Like the other providers, these build plugins intercept an entity's fields.
var (
	rewriters      = []string{"quarkus-hibernate", "hibernate-enhance"}
	otherProviders = []string{"org.eclipse.persistence:org.eclipse", "eclipselink", "openjpa"}
)

func readStrategy(file *model.File) strategy {
	env := setting.Env(file)
	physical := cmp.Or(env.Get("spring.jpa.hibernate.naming.physical-strategy",
		"quarkus.hibernate-orm.physical-naming-strategy"),
		providerProperty(env, "hibernate.physical_naming_strategy"),
		providerProperty(env, "hibernate.ejb.naming_strategy"))
	implicit := cmp.Or(env.Get("spring.jpa.hibernate.naming.implicit-strategy"),
		providerProperty(env, "hibernate.implicit_naming_strategy"))
	boot := isBoot(file, env)
	s := strategy{naming: naming{
		Snake: boot && physical == "",
		JoinTableByAttribute: (boot && implicit == "") || strings.Contains(implicit, "SpringImplicit") ||
			strings.Contains(implicit, "LegacyHbm"),
		EmbeddedPath: strings.Contains(strings.ToLower(implicit), "component"),
	}}
	s.updatesChangesOnly = slices.ContainsFunc(otherProviders, file.Module.HasLibrary)
	for _, root := range env.Roots("persistence") {
		for _, provider := range root.Find("provider") {
			s.updatesChangesOnly = s.updatesChangesOnly || !strings.Contains(provider.Text(), "hibernate")
		}
	}
	s.lazyAlways = s.updatesChangesOnly || slices.ContainsFunc(rewriters, file.Module.HasLibrary) ||
		providerProperty(env, "hibernate.enhancer.enableLazyInitialization") == "true"
	if physical == "" {
		return s
	}
	class := file.World().Class(physical, file)
	if !class.IsLibrary() {
		s.custom = class.Name
	}
	s.Snake = class.IsLibrary() && isSnakeStrategy(physical) ||
		slices.ContainsFunc(class.Ancestors(), func(t *model.Type) bool {
			if t.Class.IsLibrary() {
				return isSnakeStrategy(t.Class.Name)
			}
			return spellsUnderscore(t.Class)
		})
	return s
}

// isSnakeStrategy recognises the libraries' strategies that write snake_case.
func isSnakeStrategy(class string) bool {
	return slices.ContainsFunc([]string{"Underscore", "Snake", "SpringPhysical", "Improved"}, func(word string) bool {
		return strings.Contains(class, word)
	})
}

// spellsUnderscore reports whether the code of a project's own strategy looks for capitals or lowers
// them, and has an underscore to put between words.
func spellsUnderscore(class *model.Class) bool {
	underscore, cases := false, false
	for _, frame := range model.FramesOf(class) {
		for e := range frame.Nodes() {
			name := strings.ToLower(e.Name())
			call, isCall := e.Call()
			converts := isCall && call.Method().IsLibrary() &&
				(strings.Contains(name, "snake") || strings.Contains(name, "underline"))
			if converts || e.Name() == "LOWER_UNDERSCORE" {
				return true
			}
			underscore = underscore || e.Kind() == ir.Literal && strings.Trim(e.Const().Text, "$012") == "_"
			cases = cases || isCall && (name == "tolowercase" || name == "isuppercase")
		}
	}
	return underscore && cases
}

// isBoot reports whether Spring Boot makes the entity manager factory, and so sets its defaults.
func isBoot(file *model.File, env *config.Env) bool {
	if len(env.Beans("EntityManagerFactoryBean", "SessionFactoryBean")) > 0 {
		return false
	}
	return file.Module.HasLibrary("spring-boot") || file.World().UsesAnnotation("SpringBootApplication") ||
		len(env.Keys("spring.jpa.")) > 0
}

// providerProperty finds one of Hibernate's own settings wherever it can be written.
func providerProperty(env *config.Env, name string) string {
	if value := env.Get("spring.jpa.properties."+name, name); value != "" {
		return value
	}
	for _, root := range slices.Concat(env.Roots("persistence"), env.Roots("hibernate-configuration"),
		env.Roots("beans")) {
		for _, node := range slices.Concat(root.Find("property"), root.Find("prop"), root.Find("entry")) {
			if cmp.Or(node.Attr("name"), node.Attr("key")) == name {
				value, _ := env.Resolve(cmp.Or(node.Attr("value"), node.Text()))
				return value
			}
		}
	}
	return ""
}
