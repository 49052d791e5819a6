package web

import (
	"slices"
	"strings"
)

// A directory narrows the applications that may serve a path. Asking each of them
// would cost requests times applications.
type directory struct {
	servers  []*application
	position map[*application]int
	// routes holds every endpoint, bare and under each context path.
	routes trie
	// gateways are the positions of the servers that may pass any request on.
	gateways []int
}

func newDirectory(servers []*application, endpoints []*endpoint) *directory {
	d := &directory{servers: servers, position: map[*application]int{}}
	for i, app := range servers {
		if d.position[app] = i; len(app.Proxies) > 0 {
			d.gateways = append(d.gateways, i)
		}
	}
	for _, e := range endpoints {
		d.routes.insert(segments(e.path), e)
		for _, host := range e.hosts {
			for _, context := range host.ContextPaths {
				d.routes.insert(slices.Concat(segments(cleanPath(context)), segments(e.path)), e)
			}
		}
	}
	return d
}

// candidates returns, in order, at least every server that has a route for the attempt or may forward it.
func (d *directory) candidates(a attempt) []*application {
	if a.guess {
		return d.servers
	}
	positions := slices.Clone(d.gateways)
	d.routes.eachFit(segments(strings.ToLower(a.path)), func(endpoints []*endpoint) {
		for _, e := range endpoints {
			for _, host := range e.hosts {
				if i, serves := d.position[host]; serves {
					positions = append(positions, i)
				}
			}
		}
	})
	slices.Sort(positions)
	var apps []*application
	for _, i := range slices.Compact(positions) {
		apps = append(apps, d.servers[i])
	}
	return apps
}
