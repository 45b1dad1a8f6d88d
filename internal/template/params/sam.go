package params

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

// samEnvironments returns the environments of a samconfig file, whose settings are under ENVIRONMENT.COMMAND.parameters.
func samEnvironments(root *tree.Node) (names []string) {
	for _, environment := range root.Entries() {
		if slices.ContainsFunc(environment.Value.Entries(), func(command tree.Field) bool { return command.Value.Get("parameters").Is(tree.Map) }) {
			names = append(names, environment.Key)
		}
	}
	return names
}

// samConfig reads what sam deploy would. A setting of the deploy section replaces
// that of the global section whole, so two lists of overrides are never merged.
func (d document) samConfig(name string) (File, error) {
	name = cmp.Or(name, "default")
	environment := d.Root.Get(name)
	if !environment.Is(tree.Map) {
		return File{}, invalid(0, "there is no environment "+diag.Clip(name, 80), "Choose one with --config-env: "+diag.Some(samEnvironments(d.Root), 20)+".")
	}
	for _, command := range []string{"global", "deploy"} {
		if err := checkSection(environment.Get(command)); err != nil {
			return File{}, err
		}
	}
	setting := func(key string) *tree.Node {
		return cmp.Or(environment.Get("deploy").Get("parameters").Get(key), environment.Get("global").Get("parameters").Get(key))
	}
	text := func(key string) string {
		if value := setting(key); value.IsScalar() {
			return d.Spelling(value)
		}
		return ""
	}
	parameters, err := d.overridesFrom(".", setting("parameter_overrides"))
	return File{Parameters: parameters, StackName: text("stack_name"), Region: text("region"), Profile: text("profile"), SAM: true}, err
}

// checkSection refuses overrides that SAM would pass over in silence, which would leave every parameter at its default.
func checkSection(command *tree.Node) error {
	const key = "parameter_overrides"
	if misplaced := command.Get(key); misplaced != nil {
		return invalid(misplaced.Origin.Line, "SAM does not read "+key+" here", "Move it under parameters, as in default.deploy.parameters.")
	}
	for _, f := range command.Get("parameters").Entries() {
		if f.Key != key && diag.Nearest(f.Key, []string{key}) != "" {
			return invalid(f.Origin.Line, "the key "+f.Key+" is unknown", "Did you mean "+key+"?")
		}
	}
	return nil
}

var plainInteger = regexp.MustCompile(`^(0|-?[1-9]\d*)$`)

// losesSpelling reports whether SAM would load a value as something other than text, and so need not deploy it as typed.
func (d document) losesSpelling(n *tree.Node) bool {
	return (n.Is(tree.Bool) || d.LooksLikeNumber(n)) && !plainInteger.MatchString(d.Spelling(n))
}

const (
	samKey = `([A-Za-z0-9]+|"[A-Za-z0-9]+"|'[A-Za-z0-9]+')`
	// A value is in double quotes, in single quotes, or a word. A backslash keeps the next character from ending it.
	samValue = `("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|(?:[^ "\\]|\\.)+)`
)

var (
	shortOverride = regexp.MustCompile(`^` + samKey + `=` + samValue)
	longOverride  = regexp.MustCompile(`^ParameterKey=` + samKey + `,ParameterValue=` + samValue)
)

// splitOverrides reads text such as: Env=prod Title="My shop". Where SAM would drop a part of
// the text or run two lines together, as in Title=My shop, it fails.
func splitOverrides(text string, line int) (parameters []Parameter, _ error) {
	const fixQuotes = `Write KEY=VALUE with spaces between parameters, and put a value that is empty or has spaces in quotes: Title="My shop".`
	text = strings.TrimSpace(text)
	long := strings.HasPrefix(text, "ParameterKey=")
	form := shortOverride
	if long {
		form = longOverride
	}
	for text != "" {
		if strings.HasPrefix(text, "ParameterKey=") != long {
			return nil, invalid(line, "parameter_overrides mixes KEY=VALUE with ParameterKey=KEY,ParameterValue=VALUE", "Use one of the two, as SAM would drop the others.")
		}
		match := form.FindStringSubmatch(text)
		if match == nil {
			return nil, invalid(line, "a part of parameter_overrides is not KEY=VALUE", fixQuotes)
		}
		value, after := match[2], text[len(match[0]):]
		text = strings.TrimLeft(after, " \t\n")
		gap := after[:len(after)-len(text)]
		switch {
		case text != "" && gap == "":
			return nil, invalid(line, "a value in parameter_overrides has a quote or a backslash out of place", `Put the whole value in quotes, and write a quote inside it as \".`)
		case !isQuoted(value) && strings.ContainsAny(value, "\t\n"), text != "" && !long && !strings.HasSuffix(gap, " "):
			return nil, invalid(line, "parameter_overrides has a line break or a tab where SAM needs a space", "Write it as a list, with one KEY=VALUE in each item.")
		}
		parameters = append(parameters, Parameter{Key: unquote(match[1]), Value: unquote(value), Line: line})
	}
	return parameters, nil
}

func isQuoted(text string) bool {
	return len(text) > 1 && text[0] == text[len(text)-1] && (text[0] == '"' || text[0] == '\'')
}

// unquote undoes SAM's three escapes. Any other backslash is part of the value.
func unquote(text string) string {
	if isQuoted(text) {
		text = text[1 : len(text)-1]
	}
	return strings.NewReplacer(`\ `, ` `, `\"`, `"`, `\'`, `'`).Replace(text)
}
