package jsonvalue

import "strings"

// MaxNames is the most different names that inference takes, over all objects.
const MaxNames = 20480

// nameSet numbers the names of the objects in one place. As these mostly repeat one order and
// spelling, it remembers what led up to each value, and first tries whether that comes again.
type nameSet struct {
	numbers map[string]int
	// entries has the start of an object, then a stand-in for the names past MaxNames, and then each name.
	entries []nameEntry
}

type nameEntry struct {
	name string
	next int  // the entry that followed this one last time
	lead lead // the text from the value before to this one's, with its comma
	// firstLead is the text from the opening brace.
	firstLead lead
}

// lead is the text that comes before a value. An empty one is not known.
type lead []byte

// starts reports whether the lead is at a position in a text that has room for it.
func (l lead) starts(text string, at int) bool {
	if len(l) < 8 {
		return len(l) > 0 && text[at:at+len(l)] == string(l)
	}
	last := len(l) - 8
	differences := eightBytes(view(l), last) ^ eightBytes(text, at+last)
	for i := 0; i < last; i += 8 {
		differences |= eightBytes(view(l), i) ^ eightBytes(text, at+i)
	}
	return differences == 0
}

// The first entries of a nameSet.
const (
	noName = iota
	otherName
	firstName
)

func newNameSet(names ...string) *nameSet {
	set := &nameSet{numbers: map[string]int{}, entries: make([]nameEntry, firstName, firstName+len(names))}
	for _, name := range names {
		set.add(name)
	}
	return set
}

func (set *nameSet) add(name string) int {
	set.numbers[name] = len(set.entries)
	set.entries = append(set.entries, nameEntry{name: name})
	return len(set.entries) - 1
}

func (set *nameSet) number(name string) int {
	if n, known := set.numbers[name]; known {
		return n
	}
	if len(set.numbers) > MaxNames {
		return otherName
	}
	return set.add(strings.Clone(name))
}

// expected returns the name that is likely to follow another, and its lead.
func (set *nameSet) expected(last int) (int, lead) {
	n := set.entries[last].next
	if last == noName {
		return n, set.entries[n].firstLead
	}
	return n, set.entries[n].lead
}

// nextField moves to the first token of an object's next value, and returns the number of its name.
// It takes the number of the field before, or noName at the start, and gives noName at the end.
func (s *Scanner) nextField(set *nameSet, last int) int {
	n, lead := set.expected(last)
	if end := s.at + len(lead); end < len(s.input) && lead.starts(s.input, s.at) {
		s.at = end
		s.token = s.value(s.peek())
		return n
	}
	return s.learnField(set, last)
}

func (s *Scanner) learnField(set *nameSet, last int) int {
	const longestLead = 256
	start := s.at
	if !s.More() {
		return noName
	}
	n := set.number(s.Text())
	if s.Next() != End && s.start-start <= longestLead {
		lead := &set.entries[n].lead
		if last == noName {
			lead = &set.entries[n].firstLead
		}
		*lead, set.entries[last].next = append((*lead)[:0], s.input[start:s.start]...), n
	}
	return n
}
