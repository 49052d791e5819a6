package link

// Superseded reports whether an earlier Call hook has already said what the call does.
func (o *Out) Superseded() bool { return o.current.superseded }
