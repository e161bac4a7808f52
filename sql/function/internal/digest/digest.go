// Package digest holds the hash functions and the ciphers.
package digest

import (
	"crypto/md5"  //nolint:gosec // SQL's md5 is asked for by name
	"crypto/sha1" //nolint:gosec // and so is sha1
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"hash"
	"hash/crc32"
	"slices"

	"github.com/glintsql/glint/internal/sparkhash"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/function/internal/chars"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// Family is the hash functions and the ciphers.
var Family = function.Family{Name: "Hash and cipher", Functions: slices.Concat(hashFunctions, aesFunctions)}

var hashFunctions = []function.Function{
	{
		Name: "hash", Usage: "hash(value, ...)", Doc: "Spark's 32-bit Murmur3 hash of the values, which may be of any type but maps.",
		Examples: []function.Example{{SQL: "hash(42)", Want: "29417773"}},
		Scalar:   bindHash(types.Int, sparkhash.Murmur3),
	},
	{
		Name: "xxhash64", Usage: "xxhash64(value, ...)", Doc: "Spark's 64-bit xxHash of the values, which may be of any type but maps.",
		Examples: []function.Example{{SQL: "xxhash64(42)", Want: "-387659249110444264"}},
		Scalar:   BindXXHash64,
	},
	{
		Name: "crc32", Usage: "crc32(bin)", Doc: "The CRC-32 checksum of the bytes.",
		Examples: []function.Example{{SQL: "crc32('a')", Want: "3904355907"}},
		Scalar: function.Overloads(function.Unary(types.Binary, types.BigInt, func(s string) int64 {
			return int64(crc32.ChecksumIEEE(chars.Bytes(s)))
		})),
	},
	{
		Name: "md5", Usage: "md5(bin)", Doc: "The MD5 digest of the bytes, in hexadecimal.",
		Examples: []function.Example{{SQL: "md5('a')", Want: "0cc175b9c0f1b6a831c399e269772661"}},
		Scalar:   bindDigest(md5.New),
	},
	{
		Name: "sha1", Aliases: []string{"sha"}, Usage: "sha1(bin)", Doc: "The SHA-1 digest of the bytes, in hexadecimal.",
		Examples: []function.Example{{SQL: "sha1('a')", Want: "86f7e437faa5a7fce15d1ddcb9eaeaea377667b8"}},
		Scalar:   bindDigest(sha1.New),
	},
	{
		Name: "sha2", Usage: "sha2(bin, bits)",
		Doc:      "The SHA-2 digest of the bytes, in hexadecimal. It has 224, 256, 384 or 512 bits; 0 means 256, and any other number gives NULL.",
		Examples: []function.Example{{SQL: "left(sha2('a', 256), 16)", Want: "ca978112ca1bbdca"}},
		Scalar:   function.Fixed(types.String, function.Traits{Total: true}, newSHA2, 2, types.Binary, types.Int),
	},
}

func bindHash[H int32 | int64](result types.Type, algorithm sparkhash.Algorithm[H]) function.Binder[function.Scalar] {
	kernel := function.Stateless(func(f *function.Frame) error {
		algorithm.Rows(vector.Values[H](f.Out), f.Args)
		return nil
	})
	return func(c *function.Call) (*function.Scalar, error) {
		if err := c.CheckArity(1, function.Variadic); err != nil {
			return nil, err
		}
		if slices.ContainsFunc(c.Types(), func(t types.Type) bool { return t.Contains(types.MapKind) }) {
			return nil, c.Mismatch("a map cannot be hashed, since the order of its entries means nothing")
		}
		return function.Fixed(result, function.Traits{SeesNulls: true, Total: true}, kernel, 1, c.Types()...)(c)
	}
}

// digester writes digests in hexadecimal.
type digester struct {
	hash hash.Hash
	sum  []byte
}

func (d *digester) row(buf []byte, f *function.Frame, i int) ([]byte, error) {
	d.hash.Reset()
	_, err := d.hash.Write(f.Args[0].Bytes(i))
	d.sum = d.hash.Sum(d.sum[:0])
	return hex.AppendEncode(buf, d.sum), err
}

func bindDigest(newHash func() hash.Hash) function.Binder[function.Scalar] {
	return function.Fixed(types.String, function.Traits{Total: true}, func() function.Kernel {
		return chars.Builder((&digester{hash: newHash()}).row).Kernel
	}, 1, types.Binary)
}

func newSHA2() function.Kernel {
	byBits := map[int64]*digester{
		0: {hash: sha256.New()}, 224: {hash: sha256.New224()}, 256: {hash: sha256.New()},
		384: {hash: sha512.New384()}, 512: {hash: sha512.New()},
	}
	return chars.Builder(func(buf []byte, f *function.Frame, i int) ([]byte, error) {
		if d := byBits[f.Args[1].Int64(i)]; d != nil {
			return d.row(buf, f, i)
		}
		return nil, function.ErrNull
	}).Kernel
}

// BindXXHash64 binds xxhash64.
var BindXXHash64 = bindHash(types.BigInt, sparkhash.XXH64)
