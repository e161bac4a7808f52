package digest

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"slices"
	"strings"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/function/internal/chars"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

var aesFunctions = []function.Function{
	{
		Name: "aes_encrypt", Usage: "aes_encrypt(bin, key[, mode[, padding[, iv[, aad]]]])",
		Doc: "The bytes encrypted by AES with a key of 16, 24 or 32 bytes. The mode is 'GCM', the default, with the padding 'NONE', " +
			"or 'CBC' or 'ECB' with 'PKCS'; 'DEFAULT' is the right padding for each. In GCM and CBC the result starts with " +
			"the initialization vector, of 12 or 16 bytes, which is random unless iv is given. GCM also authenticates aad.",
		Examples: []function.Example{{SQL: "hex(aes_encrypt('a', 'sixteen byte key', 'ECB'))", Want: "C290972D5E0B85366B498FF73F5D36D1"}},
		Scalar:   bindEncrypt,
	},
	{
		Name: "aes_decrypt", Usage: "aes_decrypt(bin, key[, mode[, padding[, aad]]])", Doc: "The bytes that `aes_encrypt` was given.",
		Examples: []function.Example{{SQL: "aes_decrypt(aes_encrypt('hush', 'sixteen byte key'), 'sixteen byte key')", Want: "hush"}},
		Scalar:   bindDecrypt,
	},
	{
		Name: "try_aes_decrypt", Usage: "try_aes_decrypt(bin, key[, mode[, padding[, aad]]])",
		Doc:      "Like `aes_decrypt`, but NULL where that is an error.",
		Examples: []function.Example{{SQL: "try_aes_decrypt(aes_encrypt('hush', 'sixteen byte key'), 'another long key')", Want: "NULL"}},
		Scalar:   function.Try(bindDecrypt),
	},
}

// bindEncrypt makes a call that may draw its vector volatile, so that no two rows share one, which
// would give GCM's secrecy away.
func bindEncrypt(c *function.Call) (*function.Scalar, error) {
	mode, iv := c.Constant(2, types.String), c.Constant(4, types.Binary)
	repeatable := mode != nil && strings.EqualFold(mode.Text(0), ecb.name) || iv != nil && iv.Text(0) != ""
	return function.Fixed(types.Binary, function.Traits{Volatile: !repeatable}, newCipher((*aesCipher).encrypt),
		2, types.Binary, types.Binary, types.String, types.String, types.Binary, types.Binary)(c)
}

var bindDecrypt = function.Fixed(types.Binary, function.Traits{}, newCipher((*aesCipher).decrypt),
	2, types.Binary, types.Binary, types.String, types.String, types.Binary)

type aesMode struct {
	name, padding string
	ivSize        int
}

var (
	gcm = aesMode{"GCM", "NONE", 12}
	cbc = aesMode{"CBC", "PKCS", aes.BlockSize}
	ecb = aesMode{"ECB", "PKCS", 0}
)

// aesCipher is set up for the key and mode of the current row. No error shows a key or data.
type aesCipher struct {
	mode  aesMode
	key   []byte
	block cipher.Block
	aead  cipher.AEAD
}

func newCipher(apply func(c *aesCipher, buf []byte, arg func(int) []byte) ([]byte, error)) func() function.Kernel {
	return func() function.Kernel {
		var c aesCipher
		return chars.Builder(func(buf []byte, f *function.Frame, i int) ([]byte, error) {
			mode, padding := gcm.name, "DEFAULT"
			if len(f.Args) > 2 {
				mode = f.Args[2].Text(i)
			}
			if len(f.Args) > 3 {
				padding = f.Args[3].Text(i)
			}
			if err := c.setUp(f.Args[1].Bytes(i), mode, padding); err != nil {
				return nil, err
			}
			return apply(&c, buf, func(n int) []byte {
				if n >= len(f.Args) {
					return nil
				}
				return f.Args[n].Bytes(i)
			})
		}).Kernel
	}
}

func (c *aesCipher) setUp(key []byte, mode, padding string) error {
	if c.block == nil || !bytes.Equal(key, c.key) {
		block, err := aes.NewCipher(key)
		if err != nil {
			return sqlerr.InvalidParameterValue.New("an AES key has 16, 24 or 32 bytes, not %d", len(key))
		}
		aead, err := cipher.NewGCM(block)
		if err != nil {
			return sqlerr.UnsupportedFeature.New("AES is not available: %w", err)
		}
		c.key, c.block, c.aead = bytes.Clone(key), block, aead
	}
	for _, c.mode = range []aesMode{gcm, cbc, ecb} {
		if strings.EqualFold(mode, c.mode.name) && (strings.EqualFold(padding, c.mode.padding) || strings.EqualFold(padding, "DEFAULT")) {
			return nil
		}
	}
	return sqlerr.UnsupportedFeature.New("AES is supported in the mode GCM with the padding NONE, and in CBC and ECB with PKCS")
}

func (c *aesCipher) checkAAD(aad []byte) error {
	if len(aad) > 0 && c.mode != gcm {
		return sqlerr.UnsupportedFeature.New("AES in the mode %s authenticates no additional data", c.mode.name)
	}
	return nil
}

func (c *aesCipher) encrypt(buf []byte, arg func(int) []byte) ([]byte, error) {
	data, iv, aad := arg(0), arg(4), arg(5)
	switch {
	case len(iv) == 0:
		iv = make([]byte, c.mode.ivSize)
		_, _ = rand.Read(iv) // it never fails
	case c.mode == ecb:
		return nil, sqlerr.UnsupportedFeature.New("AES in the mode ECB takes no initialization vector")
	case len(iv) != c.mode.ivSize:
		return nil, sqlerr.InvalidParameterValue.New("the initialization vector of %s has %d bytes, not %d", c.mode.name, c.mode.ivSize, len(iv))
	}
	if buf = append(buf, iv...); c.mode == gcm {
		return c.aead.Seal(buf, iv, data, aad), nil
	}
	padding := aes.BlockSize - len(data)%aes.BlockSize
	buf = append(append(buf, data...), bytes.Repeat([]byte{byte(padding)}, padding)...)
	if body := buf[len(iv):]; c.mode == cbc {
		cipher.NewCBCEncrypter(c.block, iv).CryptBlocks(body, body)
	} else {
		for block := range slices.Chunk(body, aes.BlockSize) {
			c.block.Encrypt(block, block)
		}
	}
	return buf, c.checkAAD(aad)
}

func (c *aesCipher) decrypt(buf []byte, arg func(int) []byte) ([]byte, error) {
	data, aad := arg(0), arg(4)
	if err := c.checkAAD(aad); err != nil {
		return nil, err
	}
	if size := c.mode.ivSize; len(data) >= size {
		if plain, ok := c.open(buf, data[:size], data[size:], aad); ok {
			return plain, nil
		}
	}
	return nil, sqlerr.InvalidParameterValue.New("the data was not encrypted in the mode %s with this key, or was changed since", c.mode.name)
}

func (c *aesCipher) open(buf, iv, body, aad []byte) ([]byte, bool) {
	if c.mode == gcm {
		plain, err := c.aead.Open(buf, iv, body, aad)
		return plain, err == nil
	}
	if len(body) == 0 || len(body)%aes.BlockSize != 0 {
		return buf, len(body) == 0
	}
	if buf = append(buf, body...); c.mode == cbc {
		cipher.NewCBCDecrypter(c.block, iv).CryptBlocks(buf, buf)
	} else {
		for block := range slices.Chunk(buf, aes.BlockSize) {
			c.block.Decrypt(block, block)
		}
	}
	padding := buf[len(buf)-1]
	plain, padded := bytes.CutSuffix(buf, bytes.Repeat([]byte{padding}, int(padding)))
	return plain, padded && 1 <= padding && padding <= aes.BlockSize
}
