"""How often each rule and fold fired in a sweep."""

import json
from collections import Counter

from svetools.process import run


class Firings(Counter):
    def know_rules(self, plugin):
        """Asks the `svefold` command beside the plugin, so that what never fires is listed too."""
        rules = json.loads(run(plugin.resolve().parent.parent / "bin/svefold", "rules", "--json"))
        # Remarks give the rules of a family its name.
        self.update({rule.get("family", rule["name"]): 0 for rule in rules})
        self.folds = [rule["name"] for rule in rules if rule["proof"] == "C++"]

    def table(self):
        return "".join(f"{count:9} {name}\n" for name, count in self.most_common())

    def rare_folds(self, least):
        return [f"{name} ({self[name]})" for name in self.folds if self[name] < least]
