package changes

// Committed implements discover.History.
func (p *Past) Committed() []string {
	var paths []string
	for name, file := range p.files {
		if file.regular() {
			paths = append(paths, name)
		}
	}
	return paths
}
