package parquet

import "io"

// window reads a stretch of a file. It reads ahead, so that small neighbours come with what is asked for.
type window struct {
	file       io.ReaderAt
	end, ahead int64
	bytes      buffer[byte] // the file's from at on
	at         int64
}

func newWindow(ahead int64, memory *arena) window {
	return window{ahead: ahead, bytes: newBuffer[byte](memory)}
}

// aim moves to a stretch that ends at end.
func (w *window) aim(file io.ReaderAt, end int64) {
	w.file, w.end = file, end
	w.bytes.fresh(0)
}

// has reports whether size bytes from offset on are within the file, before the stretch's end.
func (w *window) has(offset, size int64) bool {
	return offset >= int64(len(magic)) && size > 0 && size <= w.end-offset
}

// fetch returns size bytes of the stretch from offset on. They are valid until the next call.
func (w *window) fetch(offset int64, size int) ([]byte, error) {
	data := w.bytes.values()
	if offset < w.at || offset+int64(size) > w.at+int64(len(data)) {
		data, w.at = w.bytes.fresh(int(min(int64(size)+w.ahead, w.end-offset))), offset
		if err := readAt(w.file, data, offset); err != nil {
			w.bytes.fresh(0)
			return nil, err
		}
	}
	return data[offset-w.at:][:size], nil
}
