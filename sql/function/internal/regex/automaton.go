package regex

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// automaton tells whether a program of Go's engine matches, at one table look-up a character, where
// that engine follows each thread in turn. It makes its states as the text reaches them, and gives
// up for good on a pattern that needs too many.
type automaton struct {
	program *syntax.Prog
	states  []state
	byKey   map[string]stateID
	// ascii has a row for each state. Other characters go by the map.
	ascii  []stateID
	others map[transition]stateID
	seen   []bool // scratch, by instruction
	gaveUp bool
}

// The limits on one automaton's memory.
const (
	maxStates       = 512
	maxTransitions  = 1 << 14
	maxInstructions = 2000
)

// stateID is a position in states, or one of the outcomes.
type stateID int32

const (
	unknown stateID = -1 - iota
	matched
	hopeless
)

// state is the threads that wait for the next character, before they take their empty steps.
type state struct {
	threads  []uint32
	previous rune // one of contexts
	atEnd    stateID
}

type transition struct {
	from stateID
	char rune
}

func newAutomaton(tree *syntax.Regexp) (*automaton, error) {
	program, err := syntax.Compile(tree.Simplify())
	if err != nil {
		return nil, err
	}
	a := &automaton{
		program: program, byKey: map[string]stateID{}, others: map[transition]stateID{},
		seen: make([]bool, len(program.Inst)), gaveUp: len(program.Inst) > maxInstructions,
	}
	for _, previous := range contexts {
		a.add(state{[]uint32{uint32(program.Start)}, previous, unknown})
	}
	return a, nil
}

// search looks for a match from the position from on. It gives matched, hopeless or, if it has given
// up, unknown. No match starts before earliest.
func (a *automaton) search(s string, from int) (outcome stateID, earliest int) {
	if a.gaveUp {
		return unknown, from
	}
	at, earliest := stateID(0), from
	if from > 0 {
		at = contextOf(rune(s[from-1]))
	}
	for i := from; i < len(s); i++ {
		next := unknown
		if b := s[i]; b < utf8.RuneSelf {
			next = a.ascii[int(at)*utf8.RuneSelf+int(b)]
		}
		if next == unknown {
			char, size := utf8.DecodeRuneInString(s[i:])
			next, i = a.learn(transition{at, char}), i+size-1
		}
		if at = next; at < 0 {
			return at, earliest
		}
		if int(at) < len(contexts) {
			earliest = i + 1
		}
	}
	if a.states[at].atEnd == unknown {
		a.states[at].atEnd = a.step(transition{at, -1})
	}
	return a.states[at].atEnd, earliest
}

func (a *automaton) learn(t transition) stateID {
	if next, known := a.others[t]; known {
		return next
	}
	if a.gaveUp = len(a.states) == maxStates; a.gaveUp {
		return unknown
	}
	next := a.step(t)
	if t.char < utf8.RuneSelf {
		a.ascii[int(t.from)*utf8.RuneSelf+int(t.char)] = next
		return next
	}
	if len(a.others) == maxTransitions {
		clear(a.others)
	}
	a.others[t] = next
	return next
}

// step works out where a character leads. The end of the text is -1.
func (a *automaton) step(t transition) stateID {
	context := syntax.EmptyOpContext(a.states[t.from].previous, t.char)
	pending := slices.Clone(a.states[t.from].threads)
	var threads []uint32
	clear(a.seen)
	for len(pending) > 0 {
		pc := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; a.seen[pc] {
			continue
		}
		a.seen[pc] = true
		switch inst := &a.program.Inst[pc]; inst.Op {
		case syntax.InstMatch:
			return matched
		case syntax.InstAlt, syntax.InstAltMatch:
			pending = append(pending, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			pending = append(pending, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^context == 0 {
				pending = append(pending, inst.Out)
			}
		default:
			if inst.MatchRune(t.char) {
				threads = append(threads, inst.Out)
			}
		}
	}
	anchored := a.program.StartCond()&syntax.EmptyBeginText != 0
	switch {
	case t.char < 0, anchored && len(threads) == 0:
		return hopeless
	case len(threads) == 0:
		return contextOf(t.char)
	case !anchored:
		threads = append(threads, uint32(a.program.Start))
	}
	return a.intern(threads, contexts[contextOf(t.char)])
}

// contexts stand for all that an assertion can tell of the previous character. The first states are
// one for each, in which no match is under way.
var contexts = [...]rune{-1, '\n', 'a', ' '}

func contextOf(char rune) stateID {
	switch {
	case char == '\n':
		return 1
	case syntax.IsWordChar(char):
		return 2
	default:
		return 3
	}
}

func (a *automaton) intern(threads []uint32, previous rune) stateID {
	slices.Sort(threads)
	threads = slices.Compact(threads)
	key := []byte{byte(previous)}
	for _, pc := range threads {
		key = binary.AppendUvarint(key, uint64(pc))
	}
	id, known := a.byKey[string(key)]
	if !known {
		id = a.add(state{threads, previous, unknown})
		a.byKey[string(key)] = id
	}
	return id
}

func (a *automaton) add(s state) stateID {
	a.states = append(a.states, s)
	a.ascii = append(a.ascii, slices.Repeat([]stateID{unknown}, utf8.RuneSelf)...)
	return stateID(len(a.states) - 1)
}
