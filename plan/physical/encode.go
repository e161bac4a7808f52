package physical

import (
	"bytes"
	"encoding/gob"
	"reflect"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/sqlerr"
)

// wireNode is a Node with its operator in the one field of Op that is set, which spares gob a
// process-wide registry of types.
type wireNode struct {
	Node
	Op struct {
		Scan      *Scan
		Values    *Values
		Read      *Read
		Recursive *Recursive
		Filter    *Filter
		Project   *Project
		Generate  *Generate
		Union     *Union
		Probe     *Probe
		Aggregate *Aggregate
		Window    *Window
		TopN      *TopN
		Result    *Result
		Collect   *Collect
		Shuffle   *Shuffle
		Sort      *Sort
		Index     *Index
		Value     *Value
	}
	Inputs []wireNode
}

type wirePlan struct {
	Session
	Roots  []wireNode
	Looped []bool
}

// Encode returns the plan as bytes. A table that has no descriptor cannot travel: it is pinned to
// this process, and the bytes refer to its place in the returned list.
func (p *Plan) Encode() (data []byte, pinned []catalog.Table, err error) {
	w := wirePlan{Session: p.Session}
	for _, stage := range p.Stages {
		w.Roots, w.Looped = append(w.Roots, toWire(stage.Root, &pinned)), append(w.Looped, stage.Looped)
	}
	var buf bytes.Buffer
	if err := gob.NewEncoder(&buf).Encode(w); err != nil {
		return nil, nil, sqlerr.Internal.New("encoding a plan: %w", err)
	}
	return buf.Bytes(), pinned, nil
}

// Decode reverses [Plan.Encode].
func Decode(data []byte, pinned []catalog.Table) (*Plan, error) {
	var w wirePlan
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&w); err != nil {
		return nil, sqlerr.Internal.New("decoding a plan: %w", err)
	}
	p := &Plan{Session: w.Session}
	for i, root := range w.Roots {
		p.Stages = append(p.Stages, &Stage{fromWire(root, pinned), w.Looped[i]})
	}
	return p, nil
}

func toWire(n *Node, pinned *[]catalog.Table) wireNode {
	w, op := wireNode{Node: *n}, n.Op
	w.Node.Op, w.Node.Inputs = nil, nil
	if original, ok := op.(*Scan); ok && original.Table != nil {
		scan := *original
		if portable, ok := scan.Table.(catalog.Portable); ok {
			scan.Descriptor = new(portable.Descriptor())
		} else {
			scan.Pin, *pinned = len(*pinned), append(*pinned, scan.Table)
		}
		scan.Table, op = nil, &scan
	}
	value := reflect.ValueOf(op)
	reflect.ValueOf(&w.Op).Elem().FieldByName(value.Elem().Type().Name()).Set(value)
	for _, input := range n.Inputs {
		w.Inputs = append(w.Inputs, toWire(input, pinned))
	}
	return w
}

func fromWire(w wireNode, pinned []catalog.Table) *Node {
	n := w.Node
	for _, field := range reflect.ValueOf(w.Op).Fields() {
		if !field.IsNil() {
			n.Op = field.Interface().(Operator)
		}
	}
	if scan := w.Op.Scan; scan != nil && scan.Descriptor == nil {
		scan.Table = pinned[scan.Pin]
	}
	for _, input := range w.Inputs {
		n.Inputs = append(n.Inputs, fromWire(input, pinned))
	}
	return &n
}
