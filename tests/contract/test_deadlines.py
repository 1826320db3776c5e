"""A test that waits for ever hides what went wrong until the whole run is cut off."""

import ast

from tests.support.server import PROJECT

ALWAYS_NEED_A_TIMEOUT = {"subprocess.run", "subprocess.check_output", "asyncio.wait"}
ENDLESS_WITHOUT_AN_ARGUMENT = {"wait", "result", "join", "communicate"}


def is_endless(call):
    name, keywords = ast.unparse(call.func), {keyword.arg for keyword in call.keywords}
    if name in ALWAYS_NEED_A_TIMEOUT:
        return "timeout" not in keywords
    return name.rpartition(".")[2] in ENDLESS_WITHOUT_AN_ARGUMENT and not call.args and not keywords


def test_every_wait_for_a_process_thread_or_future_has_a_deadline():
    endless = [
        f"{path.relative_to(PROJECT)}:{node.lineno}"
        for path in PROJECT.glob("tests/**/*.py")
        if "node_modules" not in path.parts
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Call) and is_endless(node)
    ]
    assert endless == []
