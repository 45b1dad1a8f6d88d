// Package datalookup gives CloudFormation data sources.
package datalookup

import _ "embed"

//go:embed macro-template.yaml
var macroTemplate string

// MacroTemplate returns the CloudFormation template that installs the macro.
func MacroTemplate() string { return macroTemplate }
