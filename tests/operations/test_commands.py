import pytest

PUSH = '{"web": {"contact": "mailto:ops@example.org"}}'


@pytest.mark.slow
def test_a_command_that_needs_tables_says_how_to_make_them(bare_server):
    for command in (
        "seed",
        "remove_demo",
        "verify",
        "rebuild",
        "backup file",
        "enroll_otp ana",
        "changepassword ana",
        "send_test_push ana",
    ):
        (line,) = bare_server.run(*command.split(), STB_PUSH=PUSH).stderr.splitlines()
        assert "Run `shutthebox migrate` first." in line, command
