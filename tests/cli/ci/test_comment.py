"""cu-comment against a stand-in for GitHub."""
import json
import time

import pytest
from github import BOT, TOKEN, github, person
from harness import sh, write
from loopback import Reply

TAG = "<!-- cu-profiler-report -->\n"
LIMIT = 65_536


@pytest.fixture
def hub():
    with github() as hub:
        yield hub


def comment(hub, text="report", arguments="--pr 7", code=0, **env):
    result = sh(f"cu-comment {arguments}", code, text.encode(errors="surrogateescape"), **{**hub.env, **env})
    assert TOKEN not in result.out + result.err
    return result


def bodies(hub):
    return [each["body"] for each in hub.comments]


def test_one_comment_is_kept_across_pages(hub):
    for _ in range(230):
        hub.add("hello", person("dev"))
    assert "posted the comment on o/r#7" in comment(hub, "first").err
    hub.add("later", person("dev"))
    assert "updated" in comment(hub, 'second "é"\n', "--pr 7 --trace").err
    assert bodies(hub)[230:] == [TAG + 'second "é"\n', "later"]
    assert hub.methods() == ["GET"] * 3 + ["POST"] + ["GET"] * 3 + ["PATCH"]
    assert len({request.connection for request in hub.requests}) == 2
    assert hub.requests[0].headers["Accept"] == "application/vnd.github+json"


def test_an_unchanged_report_is_not_sent_again(hub):
    hub.add(TAG + "report", BOT)
    assert "nothing changed" in comment(hub, "report\n").err
    assert hub.methods() == ["GET"]


def test_each_marker_has_its_own_comment(hub):
    for text, marker in (("a", "vault"), ("b", "vault-2"), ("c", "vault")):
        comment(hub, text, f"--pr 7 --marker {marker}")
    assert bodies(hub) == ["<!-- vault -->\nc", "<!-- vault-2 -->\nb"]


def test_peoples_copies_of_the_report_are_left_alone(hub):
    hub.add(f"> {TAG}> quoted", person("dev"))
    hub.add(TAG + "pasted", person("dev"))
    comment(hub)
    assert bodies(hub) == [f"> {TAG}> quoted", TAG + "pasted", TAG + "report"]


def test_a_personal_token_updates_its_own_comment():
    with github(person("robot")) as hub:
        hub.add(TAG + "pasted", person("dev"))
        comment(hub, "first")
        comment(hub, "second")
    assert bodies(hub) == [TAG + "pasted", TAG + "second"]


@pytest.mark.parametrize("event, reference", [
    ({"pull_request": {"number": 7}, "number": 8}, "refs/pull/9/merge"),
    ({"number": 7}, ""),
    ({"issue": {"number": 7}}, "refs/heads/main"),
    ({}, "refs/pull/7/merge"),
])
def test_the_number_comes_from_the_workflow(hub, event, reference):
    write("event.json", json.dumps(event))
    comment(hub, arguments="", GITHUB_EVENT_PATH="event.json", GITHUB_REF=reference)
    assert bodies(hub) == [TAG + "report"]


def test_a_push_posts_nothing_and_needs_no_token(hub):
    result = comment(hub, arguments="", GITHUB_REF="refs/heads/7", GITHUB_TOKEN="")
    assert "not for a pull request" in result.err and not hub.requests


def test_files_as_people_save_them(hub):
    write("r.md", "a\r\nb\r\n".encode("utf-16"))
    comment(hub, arguments="--input r.md --pr 7 --repo o/r", GITHUB_REPOSITORY="x/y",
            GITHUB_TOKEN=TOKEN + "\n")
    comment(hub, "bad \udcff byte", "--input - --pr 7 --marker m")
    assert bodies(hub) == [TAG + "a\nb\n", "<!-- m -->\nbad \ufffd byte"]


def test_a_dry_run_prints_the_body(hub):
    write("r.md", "text\n")
    assert comment(hub, arguments="r.md --dry-run", GITHUB_TOKEN="").out == TAG + "text\n"
    assert not hub.requests


def test_the_cap_counts_characters(hub):
    comment(hub, "é" * (LIMIT - len(TAG)))
    assert len(bodies(hub)[0]) == LIMIT and bodies(hub)[0].endswith("é")
    for text in ("x" * (LIMIT - len(TAG) + 1), "😀" * 40_000, "| a | b |\n" * 10_000):
        comment(hub, text)
        (body,) = bodies(hub)
        assert body.startswith(TAG + text[:10_000]) and body.endswith("limit of 65,536 characters._\n")
        assert LIMIT - 20 < len(body.encode("utf-16-le")) // 2 <= LIMIT
    assert "| a | b |\n\n_This report" in body


def test_a_cut_closes_what_would_hide_its_notice(hub):
    comment(hub, "<details>\n\n```\nx\n```\n\n</details>\n<details><summary>Tree</summary>\n\n````text\n"
            + "```\n</details>\n" * 10_000 + "````\n\n</details>\n")
    assert "\n````\n\n</details>\n\n_This report" in bodies(hub)[0]


@pytest.mark.parametrize("has_comment", [False, True])
def test_a_forks_token_is_a_note(has_comment):
    with github(read_only=True) as hub:
        if has_comment:
            hub.add(TAG + "old", BOT)
        assert comment(hub).err.startswith("note: no comment was posted: the token is read-only")


def test_rate_limits_are_waited_out(hub):
    spent = {"x-ratelimit-remaining": 0, "x-ratelimit-reset": int(time.time()) - 5}
    hub.faults = {"GET": [Reply({"message": "API rate limit exceeded"}, 403, spent)],
                  "POST": [Reply({"message": "secondary rate limit"}, 403, {"retry-after": 0})]}
    assert comment(hub).err.count("rate limited (HTTP 403)") == 2
    assert bodies(hub) == [TAG + "report"]


def test_a_quota_that_is_spent_for_an_hour_fails_at_once(hub):
    spent = {"x-ratelimit-remaining": 0, "x-ratelimit-reset": int(time.time()) + 3600}
    hub.faults["GET"] = [Reply({}, 403, spent)]
    assert "asks for a wait of 3" in comment(hub, code=3).err


def test_a_post_that_may_have_landed_is_not_repeated(hub):
    hub.faults["POST"] = [Reply({}, 502)]
    assert "posting the comment" in comment(hub, code=3).err
    assert hub.methods() == ["GET", "POST"]


def test_an_update_is_repeated_and_outlives_a_deletion(hub):
    hub.add(TAG + "old", BOT)
    hub.faults["PATCH"] = [Reply({}, 502, {"Retry-After": 0}), Reply({"message": "Not Found"}, 404)]
    comment(hub)
    assert hub.methods() == ["GET", "PATCH", "PATCH", "POST"]


@pytest.mark.parametrize("method, reply, said", [
    ("GET", Reply({"message": f"Bad credentials: {TOKEN}"}, 401), "Bad credentials: ***; check GITHUB_TOKEN"),
    ("GET", Reply({"message": "Not Found"}, 404), "check the repository"),
    ("GET", Reply({"message": "Moved Permanently"}, 301, {"Location": "/moved"}), "has moved"),
    ("GET", Reply(b"<html>"), "not a reply of GitHub's"),
    ("POST", Reply({"message": "Resource not accessible by personal access token"}, 403), "needs the right"),
])
def test_other_refusals_are_exit_3(hub, method, reply, said):
    hub.faults[method] = [reply]
    assert said in comment(hub, code=3).err


def test_endless_pages(hub):
    hub.faults["GET"] = [Reply([], headers={"Link": f'<{hub.url}/more>; rel="next"'})] * 101
    assert "too many to search" in comment(hub, code=3).err
    assert hub.methods() == ["GET"] * 100


@pytest.mark.parametrize("arguments, env, said", [
    ("--pr 7", {"GITHUB_TOKEN": ""}, "GITHUB_TOKEN is not set"),
    ("--pr 7", {"GITHUB_TOKEN": f"{TOKEN}\nmore"}, "white space"),
    ("--pr 7", {"GITHUB_REPOSITORY": ""}, "no repository"),
    ("--pr 7", {"GITHUB_API_URL": "127.0.0.1"}, "GITHUB_API_URL must be a URL"),
    ("--pr 7 --repo o/r/issues", {}, "OWNER/REPO"),
    ("--pr 7 --repo ../r", {}, "OWNER/REPO"),
    ("--pr 0", {}, "at least 1"),
    ("--pr 7 --marker 'a --> b'", {}, "--marker"),
    ("--pr 7 --input missing.md", {}, "missing.md"),
    ("--pr 7 --input /dev/null", {}, "is empty"),
    ("--pr 7 --input a.md b.md", {}, "one file"),
    ("", {"GITHUB_EVENT_PATH": "event.json"}, "event.json:1: malformed JSON"),
])
def test_bad_settings_send_nothing(hub, arguments, env, said):
    write("event.json", "{")
    assert said in comment(hub, arguments=arguments, code=2, **env).err
    assert not hub.requests
