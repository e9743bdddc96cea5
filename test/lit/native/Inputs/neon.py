"""Writes a program that prints a hash of each Neon intrinsic whose name matches a pattern.

usage: neon.py PATTERN < arm_neon.h
Intrinsics with an immediate are macros, which get 1. Any NaN that arithmetic gives counts as one.
"""

import re
import sys

PRELUDE = r"""
#include <arm_acle.h>
#include <arm_neon.h>
#include <stdio.h>
#include <string.h>
static unsigned long long State = 1, Hash;
static unsigned char Memory[64];
// Small and extreme lanes are the likeliest to go wrong. Bit 6 stays clear in the top byte of any
// float, so that none is a signalling NaN.
__attribute__((noinline)) static void fill(void *To, int Size, int Real) {
  static const unsigned char Edges[] = {0, 0, 1, 3, 0x7f, 0x80, 0xff, 0xfd};
  for (int I = 0; I < Size; ++I) {
    State = State * 6364136223846793005 + 1442695040888963407;
    unsigned char Byte = State >> 63 ? State >> 40 : Edges[State >> 40 & 7];
    ((unsigned char *)To)[I] = Real && I % 2 ? 0x3c + (Byte & 0x87) : Byte;
  }
}
__attribute__((noinline)) static void mix(const void *From, int Size, int Lane) {
  for (int I = 0; I < Size; I += Lane ? Lane : 1) {
    unsigned long long Bits = 0;
    unsigned long long Infinity = Lane == 2 ? 0x7c00 : Lane == 4 ? 0x7f800000 : 0x7ffull << 52;
    memcpy(&Bits, (const char *)From + I, Lane ? Lane : 1);
    Hash = Hash * 31 + (Lane && (Bits & ~(1ull << (8 * Lane - 1))) > Infinity ? 7 : Bits);
  }
}
"""


def prototypes(header):
    for result, name, parameters in re.findall(
        r"^__ai .*\) (\w+) (v\w+)\((.*)\) \{$", header, re.M
    ):
        yield name, result, [p.rpartition(" ")[0] for p in parameters.split(", ")]
    for name, formals, body in re.findall(
        r"^#define (v\w+)\((.*?)\) __ext((?:.*\\\n)+)", header, re.M
    ):
        result = re.search(r"(\w+) __ret\w*;", body)
        types = dict((p, t) for t, p in re.findall(r"(\w+) __s\w+ = (__p\w+);", body))
        pointer = "*" if re.match("v(ld|st)", name) else None
        parameters = [
            types.get(p, None if n else pointer) for n, p in enumerate(formals.split(", "))
        ]
        yield name, result[1] if result else "void", parameters


def check(name, result, parameters):
    lines, arguments = ["fill(Memory, 64, 1);"], []
    for n, kind in enumerate(parameters):
        if kind in (None, "*"):
            arguments.append("(void *)Memory" if kind else "1")
        else:
            lines.append(f"{kind} A{n}; fill(&A{n}, sizeof A{n}, {int('float' in kind)});")
            arguments.append(f"A{n}")
    call = f"{name}({', '.join(arguments)});"
    real = re.match(r"float(\d+)", result)
    if result == "void":
        lines.append(f"{call} mix(Memory, 64, 0);")
    else:
        lines.append(f"{result} R = {call} mix(&R, sizeof R, {int(real[1]) // 8 if real else 0});")
    body = " ".join(lines)
    loop = f"Hash = 0; State = 1; for (int I = 0; I < 200; ++I) {{ {body} }}"
    return f'void t_{name}(void) {{ {loop} printf("{name} %llx\\n", Hash); }}'


checks = {}
for name, result, parameters in prototypes(sys.stdin.read()):
    if re.fullmatch(sys.argv[1], name):
        checks.setdefault(name, check(name, result, parameters))
print(PRELUDE, *checks.values(), sep="\n")
print("int main(void) {", *(f"t_{name}();" for name in checks))
print('printf("%x %x\\n", __crc32cd(Hash, State), __crc32h(__crc32b(1, Hash), State)); }')
