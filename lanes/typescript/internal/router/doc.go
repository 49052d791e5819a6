// Package router reads the routes of Express, Koa, Hono and Fastify, wherever their routers are mounted.
//
// The four work alike. Code makes a router, adds routes and middleware to it, and mounts it on another, often in
// another file. What differs is in servers.go: how a router is made, which calls do what, and the rules of matching.
//
// A router is identified by the call that made it, together with the calls of the factories and the subclasses that it
// was made through. A Fastify plugin's is identified by the plugin's function. The survey publishes each call that may
// mount a router or add middleware, and each argument that may hand a router to a parameter. From those, one table of
// the whole project is made. To place a route, the file that declares it follows the table upwards to an application,
// which gives its prefixes and the middleware that runs with it.
//
// Projects often wrap a router in a controller class or a helper of their own. A call that looks like a route is
// therefore followed into the project's functions, with its arguments, down to the call on the real router. Code in a
// base class is read once for each subclass.
//
// All but Fastify try routes in the order in which they were added. The calls on the way down, each with its position
// in its function, become the endpoint's fact.Routing, from which the core tells which of two routes takes a request.
// The same order says which middleware comes before a route. Calls in different functions have no known order.
package router
