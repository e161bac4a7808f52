package chars

import "encoding/base64"

// AppendBase64 appends data in Base64 as MIME has it, with CR LF between lines of 76 characters.
func AppendBase64(buf, data []byte) []byte {
	const bytesPerLine = 76 / 4 * 3
	for ; len(data) > bytesPerLine; data = data[bytesPerLine:] {
		buf = append(base64.StdEncoding.AppendEncode(buf, data[:bytesPerLine]), "\r\n"...)
	}
	return base64.StdEncoding.AppendEncode(buf, data)
}
