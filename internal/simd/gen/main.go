// Command gen writes the AVX2 assembly of package simd. Run it with go generate in that package.
// It is a module of its own so that avo is no dependency of the library.
package main

import (
	"encoding/binary"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func main() {
	ConstraintExpr("!purego")
	unpack()
	unpackRuns()
	widen()
	selections()
	arithmetic()
	reductions()
	gather("gather32AVX2", 4)
	gather("gather64AVX2", 8)
	spread()
	snappy()
	candidate()
	delimiters()
	Generate()
}

// function starts a function that keeps none of its pointers.
func function(name, signature string, doc ...string) {
	TEXT(name, NOSPLIT, signature)
	Pragma("noescape")
	Doc(doc...)
}

func param(name string) Register  { return Load(Param(name), GP64()) }
func base(name string) Register   { return Load(Param(name).Base(), GP64()) }
func length(name string) Register { return Load(Param(name).Len(), GP64()) }

func zero() GPVirtual {
	r := GP64()
	XORL(r.As32(), r.As32())
	return r
}

func zeroVector() VecVirtual {
	y := YMM()
	VPXOR(y, y, y)
	return y
}

// broadcast32 returns the low half of r in every 32-bit lane.
func broadcast32(r Register) VecVirtual {
	y := YMM()
	VMOVQ(r, y.AsX())
	VPBROADCASTD(y.AsX(), y)
	return y
}

func broadcast64(r Register) VecVirtual {
	y := YMM()
	VMOVQ(r, y.AsX())
	VPBROADCASTQ(y.AsX(), y)
	return y
}

var tables = map[string]Mem{}

// table returns read-only data of size bytes, of which byte i is at(i). One name is one table.
func table(name string, size int, at func(i int) int) Mem {
	if data, ok := tables[name]; ok {
		return data
	}
	data := GLOBL(name, RODATA|NOPTR)
	tables[name] = data
	for offset := 0; offset < size; offset += 8 {
		var word [8]byte
		for i := range word {
			word[i] = byte(at(offset + i))
		}
		DATA(offset, U64(binary.LittleEndian.Uint64(word[:])))
	}
	return data
}

// lanes returns a vector constant whose lanes have width bytes, and of which lane i is at(i).
func lanes(name string, width int, at func(i int) int) Mem {
	return table(name, 32, func(i int) int { return at(i/width) >> (i % width * 8) })
}

func splat(name string, width, value int) Mem {
	return lanes(name, width, func(int) int { return value })
}

// op applies a three-operand instruction, in the assembler's order, and returns its result.
func op(instruction func(...Op), operands ...Op) VecVirtual {
	y := YMM()
	instruction(append(operands, y)...)
	return y
}

// op3 is op for the instructions that have no masked form.
func op3(instruction func(a, b, dst Op), a, b Op) VecVirtual {
	y := YMM()
	instruction(a, b, y)
	return y
}

// blend returns the bytes of set where mask has its top bit, and those of unset elsewhere.
func blend(mask, set, unset Op) VecVirtual {
	y := YMM()
	VPBLENDVB(mask, set, unset, y)
	return y
}

func load(m Mem) VecVirtual {
	y := YMM()
	VMOVDQU(m, y)
	return y
}
