"""Blind changes to the text of LLVM IR. Many give invalid IR, which the caller throws away."""

import random
import re

WORDS = [
    ["add", "sub", "xor", "or", "and", "mul"],
    ["eq", "ne", "ugt", "ult", "uge", "slt"],
    ["true", "false"],
    ["zext", "sext"],
    ["i32", "i16", "i8"],
]
# What stands before an attribute or a flag, and those that may follow it.
ADDITIONS = [
    (r"\bptr(?= [%@n])", ["noalias", "readonly", "readnone", "captures(none)", "byval(i32)"]),
    (r"\bi32(?= (noundef )?[%\d])", ["range(i32 0, 2)", "inreg", "returned"]),
    (r"\b(call|invoke)", ["fastcc", "win64cc", "preserve_mostcc"]),
    (r"\b(add|sub)", ["nuw", "nsw"]),
    (r"(?<=[\w)])\)(?=( #\d+)?$)", ["nounwind", "noreturn", "memory(none)", "memory(read)"]),
]


def replace(dice: random.Random, line: str, pattern: str, options: list[str]) -> str:
    found = list(re.finditer(pattern, line))
    if not found or not options:
        return line
    match = dice.choice(found)
    return line[: match.start()] + match.expand(dice.choice(options)) + line[match.end() :]


def mutate(dice: random.Random, lines: list[str], body: list[int]) -> dict[int, str]:
    """New text for one or two of the lines in `body`."""
    at = dice.choice(body)
    line = lines[at]
    near = "\n".join(lines[other] for other in body if abs(other - at) < 25)
    match dice.choice(
        ["delete", "repeat", "swap", "value", "label", "symbol", "number", "word", "add"]
    ):
        case "delete":
            return {at: ""}
        case "repeat":
            return {at: f"{line}\n{line}"}
        case "swap":
            return {at: lines[at + 1], at + 1: line}
        case "value":
            values = re.findall(r"(%[\w.]+) =", near)
            return {at: replace(dice, line, r"(?<!^  )%[\w.]+", [*values, "null", "0", "undef"])}
        case "label":
            return {at: replace(dice, line, r"label %[\w.]+", re.findall(r"label %[\w.]+", near))}
        case "symbol":
            symbols = re.findall(r"@\w+", near)
            variant = replace(dice, line, r"(?<=[CD])[12](?=E)|(?<=_Zd)[la]", list("12la"))
            return {at: dice.choice([replace(dice, line, r"@\w+", symbols), variant])}
        case "number":
            return {at: replace(dice, line, r"(?<= )-?\d+\b", ["0", "1", "2", "4", r"\g<0>1"])}
        case "word":
            words = dice.choice(WORDS)
            return {at: replace(dice, line, rf"\b({'|'.join(words)})\b", words)}
        case _:
            pattern, words = dice.choice(ADDITIONS)
            return {at: replace(dice, line, pattern, [rf"\g<0> {word}" for word in words])}
