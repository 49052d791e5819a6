// Package frontend is the lane for what runs in a browser: screens, the components and stores behind them, and the HTTP
// requests that they send.
//
// Package script does the parsing, name resolution and call linking. This lane adds the calls that a framework makes
// and that the source never spells: a template that uses a component, an action that reaches a store, a router that
// shows a page. Each framework is one package of hooks under internal.
//
// Package document first cuts the code out of files that are not plain scripts, such as Vue components and server
// templates. Package routes finds the screens, and httpclient the requests, mostly from the library rows in the folder
// rows. Package idiom holds the helpers that several frameworks share. The lane never matches a request to an endpoint:
// the core does, since the server may be in any language.
package frontend
