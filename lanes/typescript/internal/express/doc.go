// Package express reads the routes of Express applications and routers, wherever they are mounted.
//
// A router is identified by the call that made it. The survey publishes each use() call under the routers that it
// mounts, and each argument that may hand a router to a parameter. To place a route, the file that declares it follows
// those upwards to an application, which gives its prefixes.
//
// Express tries routes in the order in which they were added. The calls on the way down, each with its position in its
// function, become the endpoint's fact.Routing, from which the core tells which of two routes takes a request. Calls in
// different functions have no known order.
package express
