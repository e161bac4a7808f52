package vector

// AppendText adds a copy of s to a string or binary vector that is in its own buffers.
func (v *Vector) AppendText(s string) {
	v.Resize(v.rows + 1)
	v.SetText(v.rows-1, s)
}
