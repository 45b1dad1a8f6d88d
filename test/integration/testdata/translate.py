"""Prints what the SAM transform makes of a packaged JSON template."""

import json
import sys

from samtranslator.parser.parser import Parser
from samtranslator.translator.translator import Translator

with open(sys.argv[1], encoding="utf-8") as file:
    template = json.load(file)
json.dump(Translator({}, Parser()).translate(template, {}), sys.stdout, sort_keys=True)
