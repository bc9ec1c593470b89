"""Runs inside gdb: prints as JSON each number that is in scope, at every statement of the program."""

import json

import gdb  # type: ignore[import]

NUMBERS = (gdb.TYPE_CODE_INT, gdb.TYPE_CODE_FLT, gdb.TYPE_CODE_BOOL, gdb.TYPE_CODE_ENUM)


def numbers(name: str, value: gdb.Value, may_follow: bool) -> dict[str, object]:
    """By the expression that reaches each. None stands for what is optimized out."""
    kind = value.type.strip_typedefs()
    if kind.code == gdb.TYPE_CODE_PTR and may_follow and not value.is_optimized_out:
        is_structure = kind.target().strip_typedefs().code == gdb.TYPE_CODE_STRUCT
        return numbers(name, value.dereference(), False) if is_structure else {}
    if kind.code == gdb.TYPE_CODE_STRUCT:
        parts = [
            numbers(f"{name}.{field.name}", value[field], False) for field in kind.fields() if field.name
        ]
        return {name: number for part in parts for name, number in part.items()}
    if kind.code not in NUMBERS:
        return {}
    if value.is_optimized_out:
        return {name: None}
    convert = {gdb.TYPE_CODE_FLT: float, gdb.TYPE_CODE_BOOL: bool, gdb.TYPE_CODE_ENUM: str}.get(
        kind.code, int
    )
    return {name: convert(value)}


def numbers_of_symbol(symbol: gdb.Symbol, frame: gdb.Frame) -> dict[str, object]:
    try:
        return numbers(symbol.name, symbol.value(frame), True)
    except gdb.error as error:
        # gdb 13 refuses an expression in which gcc has put this before a piece.
        if "DW_OP_GNU_uninit" not in str(error):
            raise
        return {}


def in_scope(frame: gdb.Frame) -> dict[str, object]:
    """A variable that has yet to be set would differ from run to run."""
    found: dict[str, object] = {}
    block, line = frame.block(), frame.find_sal().line
    while True:
        for symbol in block:
            if symbol.is_argument or (symbol.is_variable and symbol.line < line):
                found = numbers_of_symbol(symbol, frame) | found
        if block.function:
            return found
        block = block.superblock


def main() -> None:
    gdb.execute("set breakpoint always-inserted on")
    gdb.execute("starti", to_string=True)
    symtab = gdb.lookup_global_symbol("settle").symtab
    mappings = gdb.execute("info proc mappings", to_string=True).split("objfile\n")[1]
    base = int(mappings.split()[0], 16)
    for address in {entry.pc for entry in symtab.linetable()}:
        block = gdb.block_for_pc(address)
        if block and block.function or block and block.superblock and block.superblock.function:
            gdb.Breakpoint(f"*{address}", internal=True).silent = True
    hits = []
    while gdb.execute("continue", to_string=True) is not None and gdb.selected_inferior().pid:
        frame = gdb.selected_frame()
        function, block = frame.function(), gdb.block_for_pc(frame.pc())
        # At the start of an inlined call gdb shows the caller.
        is_innermost = (frame.block().start, frame.block().end) == (block.start, block.end)
        is_past_prologue = frame.find_sal().line > function.line + 1
        usable = is_innermost and is_past_prologue and function.name != "main"
        hits.append({"address": frame.pc() - base, "values": in_scope(frame) if usable else {}})
    print("HITS", json.dumps(hits))


main()
