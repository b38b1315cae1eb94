"""GitHub's issue comments, after its REST documentation (API version 2022-11-28), for pull request o/r#7."""
from contextlib import contextmanager
from urllib.parse import parse_qs, urlparse

from loopback import Reply, serve

TOKEN = "ghs_t0ken-value"
BOT = {"login": "github-actions[bot]", "type": "Bot"}
FORBIDDEN = Reply({"message": "Resource not accessible by integration"}, 403)


def person(login):
    return {"login": login, "type": "User"}


class GitHub:
    def __init__(self, user, read_only):
        self.user, self.read_only = user, read_only
        self.comments = []
        self.faults = {}  # a method, and the replies that its next requests get
        self.url = self.requests = self.env = None

    def add(self, body, user):
        self.comments.append({"id": 5_000_000_000 + len(self.comments), "body": body, "user": user})
        return self.comments[-1]

    def methods(self):
        return [request.method for request in self.requests]

    def page(self, url):
        query = {key: int(values[0]) for key, values in parse_qs(url.query).items()}
        size, page = min(query.get("per_page", 30), 100), query.get("page", 1)
        links = {"prev": page - 1} if page > 1 else {}
        links |= {"next": page + 1} if page * size < len(self.comments) else {}
        link = ", ".join(f'<{self.url}/repositories/1/issues/7/comments?page={number}>; rel="{name}"'
                         for name, number in links.items())
        return Reply(self.comments[(page - 1) * size:page * size], headers={"Link": link or None})

    def write(self, request, comment):
        if self.read_only:
            return FORBIDDEN
        if len(request.json["body"]) > 65_536:
            return Reply({"message": "Validation Failed"}, 422)
        if comment is None:
            return Reply(self.add(request.json["body"], self.user), 201)
        comment["body"] = request.json["body"]
        return Reply(comment)

    def answer(self, request):
        url = urlparse(request.path)
        route = f"{request.method} {url.path.removeprefix('/api/v3')}"
        if self.faults.get(request.method):
            return self.faults[request.method].pop(0)
        if "User-Agent" not in request.headers or request.headers.get("Authorization") != f"Bearer {TOKEN}":
            return Reply({"message": "Bad credentials"}, 401)
        if route == "GET /user":
            return FORBIDDEN if self.user == BOT else Reply(self.user)
        if route == "GET /repos/o/r/issues/7/comments":
            return self.page(url)
        if route == "POST /repos/o/r/issues/7/comments":
            return self.write(request, None)
        for comment in self.comments:
            if route == f"PATCH /repos/o/r/issues/comments/{comment['id']}":
                return self.write(request, comment)
        return Reply({"message": "Not Found"}, 404)


@contextmanager
def github(user=BOT, read_only=False):
    """Its `env` points a program at it, with the path that GitHub Enterprise Server has."""
    hub = GitHub(user, read_only)
    with serve(hub.answer) as server:
        hub.url, hub.requests = server.url, server.requests
        hub.env = {"GITHUB_API_URL": f"{server.url}/api/v3", "GITHUB_TOKEN": TOKEN,
                   "GITHUB_REPOSITORY": "o/r"}
        yield hub
