"""Keep e-mail addresses, web addresses and phone numbers out of a pack, which is made to be passed on."""

import re

# Full-width forms count too. Possessive runs that cannot start mid-run keep the search linear.
_NAME = r"A-Za-z0-9Ａ-Ｚａ-ｚ０-９._%+\-．＿－"
_REST = r"[!-~！-～]*+"
_ENDING = r"(?:com|org|net|edu|gov|info|biz|io|jp|uk|de|cn|local|example)"
_ADDRESS = re.compile(
    rf"(?<![{_NAME}])(?=[{_NAME}]*?[@＠:：.．][!-~！-～])"
    rf"(?:[{_NAME}]++(?:[@＠][{_NAME}]++|[:：][/／]{{2}}{_REST})"
    rf"|www\.{_REST}|[{_NAME}]+?\.{_ENDING}(?![A-Za-z]){_REST})"
    r"|[+＋(（]?\d(?:[\-‐−－ー().（） ]{0,2}+\d){8,}+"
)
_PRIVATE = re.compile(r"[@＠].*[.．]|[/／]{2}|^[^A-Za-z]*$")


def without_addresses(text: str) -> str:
    """They become marks of the same length, so that offsets hold and no phrase runs across one."""
    return _ADDRESS.sub(lambda found: "*" * len(found[0]), text)


def has_private_address(title: str) -> bool:
    """A title may well be a bare domain, such as Amazon.com."""
    return any(_PRIVATE.search(address) for address in _ADDRESS.findall(title))
