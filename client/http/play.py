"""A person plays against three bots: play.py hardenberg|bauernheinrich NAME [de|en]"""

import json
import os
import sys
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.request import Request, urlopen

SERVER = os.environ.get("STICH_SERVER", "http://127.0.0.1:50051")
game, name, language = [*sys.argv, "de"][1:4] if len(sys.argv) > 2 else sys.exit(__doc__)
headers = {"content-type": "application/json", "stich-language": language}


def call(method: str, **fields: Any) -> Any:
    url, body = f"{SERVER}/stich.v1.MatchService/{method}", json.dumps(fields).encode()
    try:
        return json.load(urlopen(Request(url, body, headers)))
    except HTTPError as refusal:
        sys.exit(json.load(refusal)["message"])
    except URLError as error:
        sys.exit(f"{SERVER}: {error.reason}")


def choose(view: Any) -> Any:
    guide = view["guide"]
    print("", guide["title"], guide["aim"], *guide["tableLines"], "", sep="\n")
    print(*guide.get("handLabels", []), sep=", ", end=f"\n{guide['prompt']}\n")
    actions = view["legalMoves"] + view.get("sideActions", [])
    labels = guide["moveLabels"] + guide.get("sideActionLabels", [])
    for number, label in enumerate(labels, 1):
        print(f"{number:4}  {label}")
    choices = {str(number): action for number, action in enumerate(actions, 1)}
    while (typed := input(f"1-{len(choices)}> ").strip()) not in choices:
        pass
    return choices[typed]


match = call("CreateMatch", settings={game.lower(): {}}, bots=[{}, {}, {}])["matchId"]
headers["authorization"] = "Bearer " + call("JoinMatch", matchId=match, name=name)["seatToken"]
after = 0
view: Any = {}
while "result" not in view:
    reply = call("Poll", matchId=match, after=after)
    after, view = after + len(reply.get("events", [])), reply.get("view", {})
    for sentence in reply.get("sentences", []):
        print("!" if sentence.get("notable") else " ", sentence["text"])
    if "legalMoves" in view:
        try:
            call("Act", matchId=match, after=after, action=choose(view))
        except (EOFError, KeyboardInterrupt):
            sys.exit("")
print("", *view["guide"]["tableLines"], sep="\n")
