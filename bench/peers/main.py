"""Runs one job, such as learners.forest. It takes the arguments as JSON on standard input, and prints the result."""
import importlib
import json
import sys
import warnings

warnings.simplefilter("ignore")
module, name = sys.argv[1].split(".")
work = getattr(importlib.import_module(module), name)
if "torch" in sys.modules:
    sys.modules["torch"].set_flush_denormal(True)
print(json.dumps(work(**json.load(sys.stdin))))
