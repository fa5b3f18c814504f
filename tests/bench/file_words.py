"""What the bench's page must never say."""

import re

FILE_WORDS = re.compile(
    r"""
    `                                           # a key or a command
    | (?<![\w-])--?[a-z]                        # a flag
    | \[\[?(classified|hero|goals|scenes|variants)  # a heading
    | \b(goals|scenes)\[\d | \b(classified|hero)\.[a-z]+\b(?!\.\w+\.\w)  # a key's path
    | \b[a-z_]+\ =\ ["\[{]                      # a line of TOML
    | \bhitlab\ [a-z]+ | \bsim\.[a-z] | \bTOML\b | \[object\ Object
    """,
    re.VERBOSE,
)
