package config

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/project/layout"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// dialects maps a word of a JDBC URL, driver class or artifact to the dialect that it speaks.
var dialects = [...]struct{ word, dialect string }{
	{"mysql", "mysql"}, {"mariadb", "mysql"}, {"oceanbase", "mysql"}, {"tidb", "mysql"},
	{"postgres", "postgresql"}, {"kingbase", "postgresql"}, {"opengauss", "postgresql"},
	{"sqlserver", "sqlserver"}, {"mssql", "sqlserver"}, {"jtds", "sqlserver"},
	{"oracle", "oracle"}, {"tibero", "oracle"}, {":dm:", "oracle"}, {"dm.jdbc", "oracle"},
	{"hsql", "hsqldb"}, {"sqlite", "sqlite"}, {"h2", "h2"},
}

func dialectOf(text string) string {
	text = strings.ToLower(text)
	for _, d := range dialects {
		if strings.Contains(text, d.word) {
			return d.dialect
		}
	}
	return ""
}

// DataSources returns the databases that an application is configured for under any
// profile, or failing that, those that it has a driver for. The list is shared.
func (c *Config) DataSources(application *layout.Module) []fact.DataSource {
	return c.sources[application.Index]()
}

func (e *Env) dataSources() []fact.DataSource {
	var all []fact.DataSource
	add := func(source fact.DataSource) {
		if !slices.ContainsFunc(all, func(s fact.DataSource) bool {
			return s.Name == source.Name && s.Dialect == source.Dialect && s.Database == source.Database && s.Schema == source.Schema
		}) {
			all = append(all, source)
		}
	}
	for i, variant := range e.Variants() {
		for _, source := range variant.activeDataSources() {
			if source.Inactive = source.Inactive || i > 0; source.Dialect != "" || !source.Inactive {
				add(source)
			}
		}
	}
	if !slices.ContainsFunc(all, func(s fact.DataSource) bool { return s.Dialect != "" }) {
		for _, library := range e.module.Libraries() {
			if dialect := driverDialect(library); dialect != "" {
				add(fact.DataSource{Dialect: dialect, Inactive: true})
			}
		}
	}
	return all
}

func driverDialect(library string) string {
	_, artifact, _ := strings.Cut(library, ":")
	if strings.HasPrefix(artifact, "ojdbc") {
		return "oracle"
	}
	for _, driver := range [...]string{"mysql-connector", "mariadb-java", "postgresql", "mssql-jdbc", "h2", "hsqldb", "sqlite-jdbc", "quarkus-jdbc-"} {
		if strings.HasPrefix(artifact, driver) {
			return dialectOf(artifact)
		}
	}
	return ""
}

func (e *Env) activeDataSources() []fact.DataSource {
	sources := slices.Concat(e.propertySources(), e.xmlSources())
	if len(sources) == 0 {
		sources = e.looseSources()
	}
	schemaPaths := e.schemaPaths()
	if len(sources) == 0 {
		dialect := dialectOf(e.Get("spring.datasource.driver-class-name", "spring.jpa.database-platform", "spring.jpa.database",
			"spring.jpa.properties.hibernate.dialect", "spring.sql.init.platform", "quarkus.datasource.db-kind"))
		if dialect == "" && len(schemaPaths) == 0 {
			return nil
		}
		sources = []fact.DataSource{{Dialect: cmp.Or(dialect, e.embeddedDialect())}}
	}
	main := &sources[e.primary(sources)]
	main.Name, main.SchemaPaths = "", append(main.SchemaPaths, schemaPaths...)
	main.Schema = cmp.Or(plainName(e.Get("spring.jpa.properties.hibernate.default_schema", "spring.datasource.hikari.schema")), main.Schema)
	return sources
}

// embeddedDialect is what Spring Boot starts when no URL is configured.
func (e *Env) embeddedDialect() string {
	switch {
	case e.module.HasLibrary("com.h2database:"):
		return "h2"
	case e.module.HasLibrary("org.hsqldb:"):
		return "hsqldb"
	}
	return ""
}

func (e *Env) primary(sources []fact.DataSource) int {
	for _, name := range []string{"", e.Get("spring.datasource.dynamic.primary"), "master", "primary", "default", "dataSource"} {
		if i := slices.IndexFunc(sources, func(s fact.DataSource) bool { return s.Name == name }); i >= 0 {
			return i
		}
	}
	return 0
}

// propertySources reads every URL under a key with "datasource" in it. What the
// key says beyond the words of the frameworks is the source's name.
func (e *Env) propertySources() []fact.DataSource {
	var sources []fact.DataSource
	for _, key := range e.Keys("") {
		name := canonical(key)
		if !strings.HasSuffix(name, "url") || (!strings.Contains(name, "datasource") && name != "spring.r2dbc.url") {
			continue
		}
		source, ok := parseURL(e.Get(key))
		if !ok {
			continue
		}
		words := strings.Split(key, ".")
		for _, word := range words[1:max(len(words)-1, 1)] {
			if !slices.Contains([]string{"datasource", "datasources", "dynamic", "druid", "hikari", "jdbc", "r2dbc"}, canonical(word)) {
				source.Name = word
			}
		}
		if !slices.ContainsFunc(sources, func(s fact.DataSource) bool { return s.Name == source.Name }) {
			sources = append(sources, source)
		}
	}
	return sources
}

// looseSources reads a URL that the application hands to its pool in code. One of a database in memory is
// what a library falls back on, so it does not outrank any other.
func (e *Env) looseSources() []fact.DataSource {
	for _, key := range e.Keys("") {
		if strings.HasSuffix(canonical(key), "url") {
			if source, ok := parseURL(e.Get(key)); ok {
				source.Inactive = strings.Contains(e.Get(key), ":mem:")
				return []fact.DataSource{source}
			}
		}
	}
	return nil
}

func (e *Env) xmlSources() []fact.DataSource {
	var sources []fact.DataSource
	for _, bean := range e.Beans("DataSource", "HikariConfig") {
		if source, ok := parseURL(e.Value(bean, "url", "jdbcUrl", "URL")); ok {
			source.Name = bean.Attr("id")
			sources = append(sources, source)
		}
	}
	for _, embedded := range e.Elements("embedded-database") {
		sources = append(sources, fact.DataSource{Name: embedded.Attr("id"), Dialect: dialectOf(cmp.Or(embedded.Attr("type"), "hsql"))})
	}
	for _, root := range slices.Concat(e.Roots("persistence"), e.Roots("hibernate-configuration")) {
		for _, property := range root.Find("property") {
			value, _ := e.Resolve(cmp.Or(property.Attr("value"), property.Text()))
			if source, ok := parseURL(value); ok {
				sources = append(sources, source)
			}
		}
	}
	return sources
}

// schemaPaths takes each location to lie among the resources of the module that names it.
func (e *Env) schemaPaths() []string {
	var paths []string
	add := func(location, namedIn string) {
		if strings.Contains(location, "${") || strings.Contains(location, "file") && strings.Contains(location, ":") {
			return
		}
		resource := strings.ReplaceAll(ResourcePath(location), "{vendor}", "*")
		paths = append(paths, path.Join(e.layout.ModuleOf(namedIn).Dir, "src/main/resources", resource))
	}
	for _, key := range [...]string{"spring.sql.init.schema-locations", "spring.datasource.schema", "spring.flyway.locations", "spring.liquibase.change-log"} {
		for _, location := range e.List(key) {
			add(location, e.FileOf(key))
		}
	}
	for _, script := range e.Elements("script") {
		if location, _ := e.Resolve(script.Attr("location")); strings.HasSuffix(location, ".sql") {
			add(location, script.File)
		}
	}
	return paths
}

// parseURL keeps the dialect, database and schema of a JDBC or R2DBC URL, and nothing else.
func parseURL(url string) (source fact.DataSource, ok bool) {
	if !strings.HasPrefix(url, "jdbc:") && !strings.HasPrefix(url, "r2dbc:") {
		return source, false
	}
	address, options := url, ""
	if i := strings.IndexAny(url, "?;"); i >= 0 {
		address, options = url[:i], url[i+1:]
	}
	scheme, location, remote := strings.Cut(address, "//")
	scheme, _, _ = strings.Cut(scheme, "/")
	source.Dialect = dialectOf(scheme)
	if remote {
		_, source.Database, _ = strings.Cut(location[strings.LastIndexByte(location, '@')+1:], "/")
	} else if source.Dialect != "oracle" || strings.Contains(address, "@") {
		source.Database = address[strings.LastIndexAny(address, ":/@")+1:]
	}
	for _, option := range strings.FieldsFunc(options, func(r rune) bool { return r == '&' || r == ';' }) {
		switch name, value, _ := strings.Cut(option, "="); strings.ToLower(name) {
		case "databasename", "database":
			source.Database = value
		case "currentschema":
			source.Schema, _, _ = strings.Cut(value, ",")
		}
	}
	source.Database, source.Schema = plainName(source.Database), plainName(source.Schema)
	return source, true
}

// plainName returns "" for anything that is more than a name.
func plainName(name string) string {
	if strings.ContainsAny(name, "${}@:/=() ") {
		return ""
	}
	return name
}
