package fact

// An Endpoint is an HTTP route, or a named operation, served by the shard's application.
type Endpoint struct {
	// Method is upper case, or "ANY". For an operation it is the protocol, such as "GRAPHQL".
	Method string `msgpack:"method"`
	// Path includes prefixes set in code but no context path. A parameter is
	// "{name}"; "{*name}" and "**" match the rest of a path, "*" one segment.
	Path string `msgpack:"path"`
	// Operation takes the place of Path where clients ask for the endpoint by name, as in "Query.orders".
	Operation string `msgpack:"operation,omitempty"`
	Handler   string `msgpack:"handler"`
	// Before lists code that the framework runs as part of this handler.
	Before []string `msgpack:"before,omitempty"`
	// Around lists the middleware and guards that are attached to this very route, outermost first.
	Around []Around `msgpack:"around,omitempty"`
	Line   int      `msgpack:"line,omitempty"`
	Grade  Grade    `msgpack:"grade,omitempty"`
	Rule   string   `msgpack:"rule,omitempty"`
	// Routing is nil for the usual rules: see Routing.
	Routing *Routing `msgpack:"routing,omitempty"`
}

// An Around is code that runs with many endpoints and belongs to none: a filter, interceptor, guard or middleware.
// Answers keep it out of an endpoint's own lists, but an endpoint fails when it does.
//
// In Shard.Arounds it applies to those endpoints of the shard's application that Paths, Except and Methods select.
// In Endpoint.Around it applies to that endpoint, and the three are ignored.
type Around struct {
	Handler string `msgpack:"handler"`
	// Kind is the framework's own word, such as filter or guard.
	Kind string `msgpack:"kind,omitempty"`
	// Paths and Except are spelled like Endpoint.Path, and "**" may stand anywhere in them. No Paths means all.
	Paths  []string `msgpack:"paths,omitempty"`
	Except []string `msgpack:"except,omitempty"`
	// Methods are upper case. None means all.
	Methods []string `msgpack:"methods,omitempty"`
	Grade   Grade    `msgpack:"grade,omitempty"`
}

// Routing says how a router chooses this endpoint. Usually text must agree in case, a trailing slash makes no
// difference, and at the first segment where two routes differ, text beats a parameter.
type Routing struct {
	IgnoresCase bool `msgpack:"ignoresCase,omitempty"`
	// StrictSlash has a request end in a slash exactly if the endpoint's Path does.
	StrictSlash bool `msgpack:"strictSlash,omitempty"`
	// Subtree has the endpoint serve every path below its own too.
	Subtree bool `msgpack:"subtree,omitempty"`
	// Constraints hold, by a parameter's name, the regular expression that its whole value must match.
	Constraints map[string]string `msgpack:"constraints,omitempty"`
	// Order places the route among those that fit one request. Two orders are compared at the first step where they
	// differ, and only if both have the same Scope there. The lower Position wins.
	Order []Step `msgpack:"order,omitempty"`
	// PassesOn says that the handler may leave a request to the routes after it.
	PassesOn bool `msgpack:"passesOn,omitempty"`
}

// A Step is a part of Routing.Order, such as the place of a call in the function that Scope names.
type Step struct {
	Scope    string `msgpack:"scope,omitempty"`
	Position int    `msgpack:"position,omitempty"`
}

// An Entry is a way in other than HTTP.
type Entry struct {
	// ID starts with EntryPrefix.
	ID string `msgpack:"id"`
	// Kind is schedule, queue, event or a word of the lane's own.
	Kind string `msgpack:"kind"`
	// Name is the cron expression, topic or event.
	Name    string `msgpack:"name,omitempty"`
	Handler string `msgpack:"handler"`
	Line    int    `msgpack:"line,omitempty"`
}

// A Screen is a page of the shard's application.
type Screen struct {
	// Path is the route, with parameters as "{name}". A view with no route in
	// the source has a View name instead.
	Path  string `msgpack:"path,omitempty"`
	View  string `msgpack:"view,omitempty"`
	Title string `msgpack:"title,omitempty"`
	// Renders lists the components, resolvers and files that the screen runs.
	Renders []string `msgpack:"renders,omitempty"`
	Line    int      `msgpack:"line,omitempty"`
	Grade   Grade    `msgpack:"grade,omitempty"`
	Rule    string   `msgpack:"rule,omitempty"`
}

// A Request is an HTTP call that the core matches to an endpoint.
type Request struct {
	From string `msgpack:"from"`
	// Method is upper case, or empty when unknown.
	Method string `msgpack:"method,omitempty"`
	// URL is as complete as the source allows, base URL included, with a Hole
	// for each unknown part. It holds no credentials and no query values.
	URL string `msgpack:"url"`
	// Operation takes the place of URL. It names an endpoint outright, by its Operation or its Path.
	Operation string `msgpack:"operation,omitempty"`
	// Selection lists the fields that are asked of the operation's result, separated by spaces. Each is a path such as
	// "owner.name", in which "<User>" is a step that narrows the type. A field with an endpoint is requested too.
	Selection string `msgpack:"selection,omitempty"`
	// Client names the client instance, so that a prefix can be inferred from
	// all of its requests.
	Client string `msgpack:"client,omitempty"`
	// Service is the name of the application called, where the code gives one.
	Service string `msgpack:"service,omitempty"`
	// Line is in the shard's file, also when From is a copy.
	Line int `msgpack:"line,omitempty"`
	// Position tells apart the calls that share From and Line, counting from 0, so that their values do not mix.
	Position int   `msgpack:"position,omitempty"`
	Grade    Grade `msgpack:"grade,omitempty"`
	// FromServer says that a server sends it, so that an unknown host is unlikely to be the sender's own.
	FromServer bool `msgpack:"fromServer,omitempty"`
}

// A ResultType is a type of a schema such as GraphQL's, which the core needs to follow a Request's Selection.
// Several shards may each describe a part of one.
type ResultType struct {
	Name   string        `msgpack:"name"`
	Fields []ResultField `msgpack:"fields,omitempty"`
	// Supertypes are the interfaces, unions and base classes that it belongs to.
	Supertypes []string `msgpack:"supertypes,omitempty"`
}

// A ResultField is a field that has fields of its own. Type is a name, without the marks of lists and null.
type ResultField struct {
	Name string `msgpack:"name"`
	Type string `msgpack:"type"`
}

// CallersURL as a Request's URL says that it is a parameter: the request is only sent if something calls From.
const CallersURL = "${url from the caller}"

// A Message is sent to a queue or as an event. The core leads it to the handlers of the entries with that name.
// The step is asynchronous unless the entry's kind is "event".
type Message struct {
	From string `msgpack:"from"`
	// Topic has a Hole for each unknown part.
	Topic string `msgpack:"topic"`
	// Job is the name of a job on the queue that Topic names. The entries named "<Topic> <Job>" take it if there are
	// any, and else those of the whole queue. With a Hole it may be any job.
	Job string `msgpack:"job,omitempty"`
	// Line is in the shard's file, also when From is a copy.
	Line int `msgpack:"line,omitempty"`
}

// A View says that a handler answers with a server-rendered page.
type View struct {
	Handler string `msgpack:"handler"`
	// Name is the view name as the code gives it, such as "orders/list".
	Name string `msgpack:"name"`
	Line int    `msgpack:"line,omitempty"`
}

// A Template offers the shard's file as a server-rendered page. The core joins
// a View to the template whose path, less its extension, ends in the view's name.
type Template struct {
	// Symbol is the node that the page's requests and scripts hang from.
	Symbol string `msgpack:"symbol"`
}

// An Application describes a deployable thing that shards name in Shard.App.
// Several shards may each describe a part of one.
type Application struct {
	Name string `msgpack:"name"`
	// Dir is its folder; "." is the project root.
	Dir string `msgpack:"dir,omitempty"`
	// Includes names the library modules whose facts it also serves.
	Includes []string `msgpack:"includes,omitempty"`
	// Aliases are the names by which other services call it.
	Aliases []string `msgpack:"aliases,omitempty"`
	// ContextPaths and Ports hold one value for each configuration in the repository.
	ContextPaths []string `msgpack:"contextPaths,omitempty"`
	Ports        []int    `msgpack:"ports,omitempty"`
	Proxies      []Proxy  `msgpack:"proxies,omitempty"`
	// ViewPrefixes are the folders that view names are relative to.
	ViewPrefixes []string `msgpack:"viewPrefixes,omitempty"`
}

// A Proxy forwards requests whose path starts with Prefix: a development
// server's rule, a rewrite or a gateway route.
type Proxy struct {
	Prefix string `msgpack:"prefix"`
	// Replacement takes the place of Prefix; it equals Prefix when the path is kept.
	Replacement string `msgpack:"replacement,omitempty"`
	// Target is a URL without credentials, whose host may be an application's alias.
	Target string `msgpack:"target,omitempty"`
}
