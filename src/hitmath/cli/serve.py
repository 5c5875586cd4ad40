"""Start the web page and the HTTP API.

examples:
  hitmath serve
  hitmath serve --port 8080 --no-open
  hitmath serve --lan

Only this machine is served, unless --lan lets in phones and tablets. The link that it prints then carries a new
token, and requests without it are refused. The API is described at /openapi.json.
"""

import argparse
import secrets
import sys
import webbrowser
from threading import Thread

from hitmath.web import server
from hitmath.web.gate import is_loopback


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=8020, metavar="N", help="0 takes any free one (default: 8020)")
    parser.add_argument("--lan", action="store_true", help="serve the local network too, behind a token")
    parser.add_argument("--host", metavar="ADDRESS", help="the address to listen on; all but loopback need the token")
    parser.add_argument(
        "--open", action=argparse.BooleanOptionalAction, help="open the page in a browser (default: on a terminal)"
    )


def run(args: argparse.Namespace) -> None:
    host = args.host or (server.EVERYWHERE if args.lan else "127.0.0.1")
    token = secrets.token_urlsafe(12) if args.lan or not is_loopback(host) else None
    with server.listen(host, args.port) as listener:
        here, *elsewhere = server.links(listener, token)
        print(f"hitmath is at {here}", *(f"On your network: {link}" for link in elsewhere), sep="\n")
        print("Press Ctrl+C to stop.", flush=True)
        if sys.stdout.isatty() if args.open is None else args.open:
            Thread(target=webbrowser.open, args=(here,), daemon=True).start()  # Some browsers do not return.
        server.serve(listener, token)
