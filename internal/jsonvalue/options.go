package jsonvalue

// DefaultSyntax returns what Spark allows unless it is told otherwise.
func DefaultSyntax() Syntax { return Syntax{SingleQuotes: true, NonNumbers: true} }

// Flags returns the settings of an inference and a style by the names of Spark's options.
func Flags(in *Inference, style *Style) map[string]*bool {
	syntax := &in.Syntax
	return map[string]*bool{
		"allowSingleQuotes": &syntax.SingleQuotes, "allowComments": &syntax.Comments,
		"allowUnquotedFieldNames": &syntax.UnquotedNames, "allowNumericLeadingZeros": &syntax.LeadingZeros,
		"allowNonNumericNumbers": &syntax.NonNumbers, "allowUnquotedControlChars": &syntax.ControlChars,
		"allowBackslashEscapingAnyCharacter": &syntax.AnyEscape,

		"ignoreNullFields": &style.OmitNullFields, "pretty": &style.Pretty, "writeNonAsciiCharacterAsCodePoint": &style.ASCII,

		"primitivesAsString": &in.PrimitivesAsString, "prefersDecimal": &in.PrefersDecimal, "dropFieldIfAllNull": &in.DropNullFields,
	}
}
