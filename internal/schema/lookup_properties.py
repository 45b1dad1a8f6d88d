"""A cfn-lint rule for the properties of DataLookup's lookups. Load it with --append-rules."""

from difflib import get_close_matches

from cfnlint.rules import CloudFormationLintRule, RuleMatch

NAMES = "PROPERTY_NAMES".split()


class LookupProperties(CloudFormationLintRule):
    id = "E9701"
    shortdesc = "A lookup has only the properties that DataLookup knows"
    description = "cfn-lint does not hold a resource's properties to a schema from --registry-schemas."
    tags = ["resources"]

    def match(self, cfn):
        matches = []
        for name, resource in cfn.get_resources().items():
            kind, properties = resource.get("Type"), resource.get("Properties")
            if not str(kind).startswith("Lookup::") or not isinstance(properties, dict):
                continue
            known = NAMES + ["TypeName"] if kind == "Lookup::Resource" else NAMES
            if kind == "Lookup::Values":
                known = ["Inputs", "Attributes"]
            for key in properties:
                if key in known or key == "Ref" or str(key).startswith("Fn::"):
                    continue
                message = f"A lookup has no property {key!r}."
                for near in get_close_matches(str(key), known, 1):
                    message += f" Did you mean {near!r}?"
                matches.append(RuleMatch(["Resources", name, "Properties", key], message))
        return matches
