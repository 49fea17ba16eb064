"""A request for the person's consent, as the consent page and the terminal both put it."""

import sys
from dataclasses import dataclass

from .data import Refusal


@dataclass(frozen=True)
class Question:
    """What is asked, what a yes does, and the `command` that asks the same in a terminal."""

    title: str
    consequence: str
    facts: tuple[tuple[str, str], ...]
    yes: str
    command: str
    warnings: tuple[str, ...] = ()

    @staticmethod
    def printable(text: object) -> str:
        """A stranger's text without the characters that steer a terminal or reorder a line."""
        return "".join(char if char.isprintable() else " " for char in str(text))

    def ask_in_terminal(self) -> bool:
        """Ask the person at the keyboard. A tool call has none, and there is no flag for yes."""
        if not (sys.stdin.isatty() and sys.stdout.isatty()):
            raise Refusal(f"this needs your answer, so run it yourself in a terminal: {self.command}")
        facts = (f"  {name}: {value}" for name, value in self.facts)
        for line in (self.title, self.consequence, *facts, *(f"Warning: {text}" for text in self.warnings)):
            print(self.printable(line))
        try:
            return input(f"{self.yes}? [y/N] ").strip().lower() in ("y", "yes")
        except EOFError:
            return False
