package discover

import (
	"bytes"

	"github.com/vmihailenco/msgpack/v5"
)

// Encode returns the result as bytes that only this build need read, so that a later process can Rehash it.
func (r *Result) Encode() []byte {
	var buffer bytes.Buffer
	encoder := msgpack.NewEncoder(&buffer)
	encoder.UseArrayEncodedStructs(true)
	_ = encoder.EncodeMulti(r, r.consulted) // plain data always encodes
	return buffer.Bytes()
}

// Decode is the inverse of Encode.
func Decode(data []byte) (*Result, error) {
	r := new(Result)
	return r, msgpack.NewDecoder(bytes.NewReader(data)).DecodeMulti(r, &r.consulted)
}
