package cli

import "github.com/spf13/cobra"

// newParametersTopic is no command, but a text for datalookup help.
func newParametersTopic() *cobra.Command {
	return &cobra.Command{
		Use:   "parameters",
		Short: "Help on -p, parameter files and samconfig",
		Long: `A parameter needs a value only if a lookup depends on it. -p wins over any file,
and a later file over an earlier one. A parameter of an SSM type is given by
name. AllowedValues is checked; other constraints are left to CloudFormation.

--parameters FILE takes these forms, in JSON or YAML:
  a map (also TOML)      {"Env": "prod"}
  the AWS CLI's list     [{"ParameterKey": "Env", "ParameterValue": "prod"}]
  its --cli-input-json   {"StackName": "shop", "Parameters": [...]}
  CodePipeline's         {"Parameters": {"Env": "prod"}}
  Git sync's             {template-file-path: a.yaml, parameters: {Env: prod}}
  assignments            ["Env=prod"]
  samconfig (also TOML)  parameter_overrides = "Env=prod"
  plain lines            Env=prod, or a comment that starts with #

A file is TOML if its name ends in .toml. A value is text as typed, so 1.10 and
yes stay so. A list is "a,b" or [a, b]. In plain lines, quotes and a later # are
part of the value. The AWS CLI's UsePreviousValue works, and ResolvedValue is
ignored. No error quotes a value, since it may be a password.

StackName, and samconfig's stack_name, region and profile, stand in for --stack,
--region and --profile. A flag wins, even an empty one such as --stack ''.

As in sam deploy, a setting of samconfig comes from the deploy section of the
environment (--config-env, or default), or else from its global section. The
two lists of overrides are not merged, and within one a later value wins.
parameter_overrides is text in either of SAM's spellings, a map, or a list of
these. An item file://PATH, or the key $include, reads overrides from up to 100
other files. Such a path starts in the current folder or, in an included file,
in that file's folder. A map's own keys win over those that it includes.`,
	}
}
