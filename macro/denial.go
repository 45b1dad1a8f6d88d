package macro

import (
	"regexp"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/policy/parameter"
	"github.com/datalookup/datalookup/internal/query"
	"github.com/datalookup/datalookup/internal/transform"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// This file completes the command that a denial ends with. The command reads the template without AWS, and
// so knows neither this deployment's parameters nor what other lookups found.

// mostFlagBytes keeps a message with many denials within Lambda's limit.
const mostFlagBytes = 2000

var (
	endsWithCommand = regexp.MustCompile(`Run datalookup (install|policy) [^.]*TEMPLATE [^.]*\.$`)
	needsNoQuotes   = regexp.MustCompile(`^[\w+=,./:@-]+$`)
)

// completeCommands changes the failures in place.
func (r Request) completeCommands(failures diag.List, template *tree.Node, out *transform.Output) {
	parameters := r.parameterFlags(template, out.Decisive)
	for i, d := range failures {
		command := endsWithCommand.FindStringSubmatch(d.Fix)
		if command == nil {
			continue
		}
		flags := parameters
		at := slices.IndexFunc(out.Lookups, func(l transform.Lookup) bool { return l.Name == d.Subject })
		if command[1] == "install" && at >= 0 && out.Lookups[at].Query != nil {
			flags += allowFlags(d.Cause, out.Lookups[at].Query, out)
		}
		failures[i].Fix = strings.TrimSuffix(d.Fix, ".") + flags + "."
	}
}

// parameterFlags gives each parameter that decided a lookup, and for which the command would otherwise take another value or none.
func (r Request) parameterFlags(template *tree.Node, decisive []string) (flags string) {
	for _, name := range decisive {
		declared, given := cfn.ParameterOf(template, name), r.parameter(intrinsics.Reference{Name: name}).Value
		if declared.Node == nil || declared.Stored() || given == nil {
			continue
		}
		var items []string
		for _, item := range given.Elements() {
			items = append(items, item.Scalar())
		}
		value := given.Scalar() + strings.Join(items, ",")
		if fallback := declared.Default(); fallback != nil && fallback.Scalar() == value {
			continue
		}
		if flag := flagOf("-p", name+"="+value); len(flags)+len(flag) <= mostFlagBytes {
			flags += flag
		}
	}
	return flags
}

// allowFlags names the role or the SSM parameters that a lookup was denied, since install allows neither on a guess.
// It leaves a word in capitals for what the lookup does not fix, or what a message may not quote.
func allowFlags(cause string, q *query.Query, out *transform.Output) (flags string) {
	private := func(text string) bool { return out.Conceal(diag.List{{Fix: text}})[0].Fix != text }
	switch {
	case strings.Contains(cause, "sts:AssumeRole ") && q.RoleArn != "":
		if private(q.RoleArn) {
			return " --allow-role ARN"
		}
		return flagOf("--allow-role", q.RoleArn)
	case q.Type.Name != parameter.Type || !strings.Contains(cause, "ssm:GetParameters "):
		return ""
	case strings.HasPrefix(cause, "parameter "):
		// The denial is not the lookup's own, but that of an input of an SSM type, whose Default --for allows.
		return ""
	}
	identifiers := q.Identifiers
	if identifiers == nil {
		identifiers = []string{q.Plan().Identifier}
	}
	for _, identifier := range identifiers {
		paths := parameter.PathsOf(q, identifier)
		for _, path := range slices.DeleteFunc(slices.Clone(paths), parameter.IsPublic) {
			flags += flagOf("--allow-parameter", path)
		}
		if paths == nil || private(identifier) || private(flags) || len(flags) > mostFlagBytes {
			return " --allow-parameter PATH"
		}
	}
	return flags
}

// flagOf writes a flag so that a shell takes its value for one word, and runs nothing in it.
func flagOf(flag, value string) string {
	if !needsNoQuotes.MatchString(value) {
		value = "'" + strings.ReplaceAll(diag.Printable(value), "'", `'\''`) + "'"
	}
	return " " + flag + " " + value
}
