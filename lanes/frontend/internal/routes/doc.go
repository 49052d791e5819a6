// Package routes finds an application's screens: in route records, which Vue, React and Angular spell much alike, in
// JSX, in file names, and among the views that a router loads by name.
//
// A route's full path depends on the routes above it, which may be in other files. So the survey only publishes
// candidates: the calls that make a router, and each object or element that looks like a route. One pass over the whole
// project then walks the tree down from every router, joining paths and collecting the components around each route.
// A candidate that no router leads to is walked as a root of its own, so that a table which reaches its router in a way
// that cannot be followed still gives screens.
//
// A layout around many screens is called a shell. Its requests would make every screen seem to use the same tables, so
// it counts with one screen, and is only a guess for the rest.
package routes
