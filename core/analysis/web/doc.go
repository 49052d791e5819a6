// Package web joins the web facts of all lanes: endpoints to their handlers, screens to their code, views to their
// templates, messages to their listeners, and requests to the endpoints that serve them. It knows no language,
// framework or lane.
//
// Most of it is about requests. A request's URL is taken apart into an address, in which unknown text is a hole. The
// sender's proxy rules, the host and the port then narrow the applications that may serve it. Within an application a
// trie of the routes finds the closest fit, and each route's fact.Routing corrects that for the server in question:
// case, the trailing slash, constraints on parameters, and the order in which routes are tried.
//
// Deployments often add or strip a prefix in a place that the repository does not show. So requests are grouped by the
// client that sends them. If most of one client's match nothing, each proposes the shifts of its path that would make
// it match, and a shift that wins clearly is applied and reported. Edges found that way are never exact. Requests to a
// public host take no part in this, since that host is most likely someone else's.
//
// A request may also name its endpoint outright, as those of RPC and GraphQL do. It is then looked up by that name, and
// the fields that it selects are followed through the result types to the endpoints that resolve them.
//
// A request that matches nothing becomes a gap, which says why.
package web
