package function

import "errors"

// ErrBulky is the error of a kernel that would rather be given fewer rows at a time.
var ErrBulky = errors.New("the results for this many rows are too large together")

// bulkyBytes is the size of a batch's results past which it is better computed in pieces.
const bulkyBytes = 32 << 20

// CheckBulk returns [ErrBulky] if results of this many bytes are large and the caller can try
// again with fewer rows. A kernel whose results may far outgrow its arguments asks before it builds them.
func (f *Frame) CheckBulk(bytes int64) error {
	if bytes > bulkyBytes && f.Task.Divisible {
		return ErrBulky
	}
	return nil
}
