package config

// Sources returns the path and the hash of each file that holds configuration. With the layout,
// they decide every answer.
func (c *Config) Sources() (sources []string) {
	for _, f := range c.relevant {
		sources = append(sources, f.path, f.hash+f.partsHash)
	}
	return sources
}
