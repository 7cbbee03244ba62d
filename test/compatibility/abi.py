"""Describes the C headers as the compiler sees them: one fact for each name."""

import os
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Iterator

Facts = dict[str, str]


def without_parameter_names(declaration: str) -> str:
    return re.sub(r"(?<=[\w*]) \w+(?=(\[\w*\])?[,)])", "", declaration)


def printed(name: str, text: str, *numbers: str) -> str:
    return f'printf("{name}: {text}\\n"{"".join(f", (long long)({number})" for number in numbers)});'


def struct_facts(name: str, body: str) -> Iterator[str]:
    # A struct that is an item of a list may grow too, because the caller gives its size.
    grows = body.strip().startswith("uint32_t size;") or name.endswith("_item")
    yield printed(f"struct {name}", f"%lld {'grows' if grows else 'fixed'}", f"sizeof({name})")
    for member in filter(None, map(str.strip, body.split(";"))):
        [field] = (re.findall(r"\(\*(\w+)\)", member) or re.findall(r"(\w+)(?:\[[^]]*\])*$", member))[:1]
        yield printed(f"member {name}.{field}", f"%lld {without_parameter_names(member)}", f"offsetof({name}, {field})")


def declaration_facts(text: str) -> Iterator[str]:
    if match := re.fullmatch(r"typedef struct (\w+) \{(.*)\} \1", text):
        yield from struct_facts(match[1], match[2])
    elif match := re.fullmatch(r"(?:typedef )?enum (\w*) ?\{(.*)\} ?\1", text):
        if match[1]:
            yield printed(f"enum {match[1]}", "%lld", f"sizeof({match[1]})")
        for value in re.findall(r"(?:^|,) (\w+)", match[2]):
            yield printed(f"value {value}", "%lld", value)
    elif "{" not in text and (match := re.match(r"typedef .*?(rep_\w+)(\)\(.*)?$", text)):
        yield printed(f"type {match[1]}", without_parameter_names(text))
    elif "{" not in text and (match := re.search(r"(rep_\w+)\(", text)):
        yield printed(f"function {match[1]}", without_parameter_names(text))
    else:
        raise ValueError(f"cannot describe `{text}`")


def describe(*folders: Path) -> str:
    headers = [header for folder in folders for header in sorted((folder / "replicate/c").glob("*.h"))]
    includes = "".join(f'#include "{header}"\n' for header in headers)
    # The facts are spelt as in C11: from C23 on, bool is no longer a macro for _Bool.
    compiler = [os.environ["CC"], "-std=c11", *(f"-I{folder}" for folder in folders), "-xc", "-"]
    expanded = subprocess.check_output([*compiler, "-E", "-dD"], input=includes, text=True)
    parts = re.split(r'^# \d+ "(.*)".*$', expanded, flags=re.MULTILINE)
    ours = "".join(text for file, text in zip(parts[1::2], parts[2::2]) if file.startswith(tuple(map(str, folders))))
    code = " ".join(re.sub(r'(?m)^#.*|__attribute__\(\(visibility\("default"\)\)\)', "", ours).split())
    statements = []
    for name, value in re.findall(r'(?m)^#define (REP_\w+) ([\d("].*)', ours):
        statements.append(f'printf("macro {name}: %s\\n", {name});' if value[0] == '"'
                          else printed(f"macro {name}", "%lld", name))
    for declaration in re.findall(r"((?:[^;{]|\{[^}]*\})+);", code):
        statements += declaration_facts(declaration.strip().replace("( ", "("))
    with tempfile.TemporaryDirectory() as folder:
        source = f"#include <stdio.h>\n{includes}int main(void) {{ {' '.join(statements)} }}"
        subprocess.run([*compiler, "-o", f"{folder}/abi"], input=source, text=True, check=True)
        return subprocess.check_output([f"{folder}/abi"], text=True)


def parse(text: str) -> Facts:
    return {name: fact for name, _, fact in (line.partition(": ") for line in text.splitlines())}


def breaks(old: Facts, new: Facts) -> list[str]:
    found = []
    for name, fact in old.items():
        now = new.get(name, "gone")
        grew = fact.endswith(" grows") and now.endswith(" grows") and int(now.split()[0]) > int(fact.split()[0])
        if now != fact and not grew:
            found.append(f"{name} was `{fact}`, and is `{now}`")
    for name in new.keys() - old.keys():
        owner = old.get(name.replace("member", "struct", 1).partition(".")[0])
        if owner and int(new[name].split()[0]) < int(owner.split()[0]):
            found.append(f"{name} lies within the old sizeof")
    return found
