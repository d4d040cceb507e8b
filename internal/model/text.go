package model

// IsText reports whether each value of f is one text that a tool takes whole.
func (f *Field) IsText() bool { return f.Kind == Unknown || f.Kind == String && !f.List }
