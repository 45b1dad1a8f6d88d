"""Edits each value of a SAM template in turn, and prints what SAM makes of it before and after.

A value is changed, removed, added, or written another way. Each edit is one line of JSON. An edit that SAM refuses is left out.
"""

import copy
import functools
import json
import logging
import sys

from boto3 import Session
from samtranslator.model.exceptions import InvalidDocumentException
from samtranslator.parser.parser import Parser
from samtranslator.translator import translator
from samtranslator.yaml_helper import yaml_parse

# Values that SAM checks against a list of its own.
OTHER = {
    "SQS": "SNS", "NONE": "AWS_IAM", "PER_API": "SHARED", "REGIONAL": "EDGE", "String": "Number", "Active": "PassThrough",
    "get": "post", "Retain": "Delete", "Read": "Write", "x86_64": "arm64",
}

# Each translation would otherwise start a session and validate SAM's own policy templates, which is most of its time.
SESSION = Session()
translator.make_policy_template_for_function_plugin = functools.cache(translator.make_policy_template_for_function_plugin)


def translate(template):
    return translator.Translator({}, Parser(), boto_session=SESSION).translate(copy.deepcopy(template), {})


def places(value, path):
    """Yields the path of each value, without going into a function."""
    yield path, value
    if isinstance(value, dict) and not any(key == "Ref" or key.startswith("Fn::") for key in value):
        for key, item in value.items():
            yield from places(item, path + [key])
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from places(item, path + [index])


def edited(template, path, value):
    result = holder = copy.deepcopy(template)
    for step in path[:-1]:
        holder = holder[step]
    if value is None:
        del holder[path[-1]]
    else:
        holder[path[-1]] = value
    return result


def differences(before, after, path):
    if isinstance(before, dict) and isinstance(after, dict):
        for key in {**before, **after}:
            yield from differences(before.get(key), after.get(key), path + [key])
    elif before != after:
        yield path


def changes(before, after):
    """Yields each changed property, and with no path each resource that is gone or may be."""
    before, after = before["Resources"], after["Resources"]
    for name, resource in before.items():
        if name not in after or after[name].get("Condition") != resource.get("Condition"):
            yield {"Type": resource["Type"], "Path": []}
            continue
        for path in differences(resource.get("Properties", {}), after[name].get("Properties", {}), ["Properties"]):
            yield {"Type": resource["Type"], "Path": path}


def report(edit, before, after):
    """Each side is a SAM template and its translation."""
    print(json.dumps({"Edit": edit, "Changes": list(changes(before[1], after[1])), "Before": before, "After": after}))


def main():
    logging.disable()
    with open(sys.argv[1], encoding="utf-8") as file:
        templates = [json.loads(json.dumps(yaml_parse(text))) for text in file.read().split("\n---\n")]
    for template in templates:
        name, resource = next(iter(template["Resources"].items()))
        template["Transform"] = "AWS::Serverless-2016-10-31"
        original = template, translate(template)
        for path, value in places(resource["Properties"], ["Properties"]):
            others = [None] if len(path) > 1 and isinstance(path[-1], str) else []
            if isinstance(value, bool):
                others += [not value, {"Fn::Sub": json.dumps(value)}]
            elif isinstance(value, int):
                others.append(value + 1)
            elif isinstance(value, str):
                others.append(OTHER.get(value, value + "2"))
                others.append({"Fn::Sub": value})
            for other in others:
                changed, respelled = edited(template, ["Resources", name] + path, other), isinstance(other, dict)
                try:
                    remade = changed, translate(changed)
                except InvalidDocumentException:
                    continue
                except (AttributeError, TypeError):
                    # The translator fails like this on a function in some places that take only text.
                    if respelled:
                        continue
                    raise
                edit = {"Type": resource["Type"], "Resource": resource, "Path": [str(step) for step in path]}
                report({**edit, "Removed": other is None, "Respelled": respelled}, original, remade)
                if other is None:
                    report({**edit, "Added": True}, remade, original)


main()
