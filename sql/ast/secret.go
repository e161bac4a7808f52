package ast

import (
	"regexp"
	"strings"
)

var secretKey = regexp.MustCompile(`(?i)passw|pwd|secret|token|credential|^url$`)

// Shown returns the option's value as plans and descriptions show it. As in Spark, it hides a
// password, and a url because that may hold one.
func (o Option) Shown() string {
	if secretKey.MatchString(o.Key) || strings.HasPrefix(o.Value, "jdbc:") {
		return "*********(redacted)"
	}
	return o.Value
}

// String returns the key and what [Option.Shown] gives.
func (o Option) String() string { return "{" + o.Key + " " + o.Shown() + "}" }
