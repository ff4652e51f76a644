"""Reads edits as JSON. Fails unless each one compiles, and only adds what names Botscent to the old syntax."""

import ast
import base64
import json
import sys


class WithoutBotscent(ast.NodeTransformer):
    def __init__(self) -> None:
        self.removed = 0

    def visit(self, node: ast.AST) -> ast.AST | None:
        is_ours = isinstance(node, (ast.ImportFrom, ast.Expr, ast.Constant)) and any(
            word in ast.unparse(node) for word in ("botscent", "Botscent(app)", "Botscent_(app)", "Ours(app)")
        )
        self.removed += is_ours
        return None if is_ours else self.generic_visit(node)


def read(encoded: str) -> tuple[str | None, str, int]:
    source = base64.b64decode(encoded)
    compile(source, "edited", "exec", dont_inherit=True)  # also refuses an import above __future__
    tree, remover = ast.parse(source), WithoutBotscent()
    return ast.get_docstring(tree), ast.dump(remover.visit(tree)), remover.removed


originals: dict[str, tuple[str | None, str, int]] = {}
for edit in json.load(sys.stdin):
    if edit["Before"] not in originals:
        originals[edit["Before"]] = read(edit["Before"])
    before, after = originals[edit["Before"]], read(edit["After"])
    if before[:2] != after[:2] or after[2] <= before[2]:
        sys.exit(f"the syntax is not the old one plus Botscent:\n{base64.b64decode(edit['After']).decode(errors='replace')}")
