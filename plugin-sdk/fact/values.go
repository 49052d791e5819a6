package fact

// Values says how values move through a shard's code. Package flow writes and reads it. It travels
// packed, because the core stores it as it is and unpacks only what a question needs.
type Values struct {
	// Strings holds every text once. The first Defined of them are the ids of what Code describes.
	Strings []string `msgpack:"strings"`
	Defined int      `msgpack:"defined"`
	Code    []byte   `msgpack:"code"`
}
