"""Sending a message to an Apprise address. An address is a secret, so it is never logged or quoted."""

import logging
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Literal, NamedTuple

from pydantic import SecretStr

from footy.errors import FootyError

if TYPE_CHECKING:
    from apprise import Apprise

_MOST_SECONDS = 10

Problems = Mapping[str, str]  # a sentence for each, by a key that lasts as long as the problem does


class Message(NamedTuple):
    title: str
    body: str
    kind: Literal["info", "success", "failure"] = "info"


class Undelivered(FootyError):
    pass


def changes(told: Problems, problems: Problems) -> Iterator[tuple[Message, dict[str, str]]]:
    """A message on what has ended and one on what has begun, each with what the owner knows after it."""
    lasting = {key: text for key, text in told.items() if key in problems}
    if over := [f"Over: {text}" for key, text in told.items() if key not in problems]:
        still = [f"Not yet over: {problems[key]}" for key in lasting]
        yield Message("footy has recovered", "\n".join(over + still), "success"), lasting
    if new := {key: text for key, text in problems.items() if key not in told}:
        yield Message("footy needs attention", "\n".join(new.values()), "failure"), lasting | new


def send(address: SecretStr, message: Message) -> None:
    from apprise import NotifyFormat

    if not service_at(address).notify(
        message.body, message.title, message.kind, NotifyFormat.TEXT, timeout=_MOST_SECONDS
    ):
        raise Undelivered("did not take a message, which will be sent again")


def service_at(address: SecretStr) -> "Apprise":
    from apprise import Apprise  # slow to load

    # Their warnings quote addresses.
    logging.getLogger("apprise").propagate = False
    logging.getLogger("urllib3").setLevel(logging.ERROR)
    service = Apprise()
    if not service.add(address.get_secret_value()):
        raise Undelivered("is not an address that Apprise can use")
    return service
