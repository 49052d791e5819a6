package model

// KnownOrigins is Origins within the context at hand: reaching a parameter records no Need. It suits
// a question that most callers would answer alike, where copies for all of them would be wasted.
func (e Expr) KnownOrigins() []Expr {
	if !e.Exists() {
		return nil
	}
	w := e.Frame.file.w
	defer func(previous uint8) { w.distance = previous }(w.distance)
	w.distance = MaxDistance + 1
	return e.Origins()
}
