package layout

// Digest covers all that shapes the layout.
func (l *Layout) Digest() uint64 { return l.digest }
