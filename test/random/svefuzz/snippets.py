"""Steps written as C++ text with holes, for shapes that patterns of intrinsics cannot state.

A snippet is a line, with the indented lines after it. It starts with the lane types that it fits,
and a colon: a regular expression such as `[su]32`, or `.` for all. It gives a vector of the
function's type, every lane of it specified, or is a statement if it ends with `;`. It must be free
of undefined behaviour whatever the values are. A line that starts with `#` is a comment.

    `a ~ b`                  one of the choices
    $x $y $z                 vectors; $p the usual predicate, $r any other; $c a scalar
    $t $T $V $w              s32, int32_t, svint32_t and 32, for instance
    $u $U  $d $D  $h $H      the first two of those, made unsigned, twice and half as wide
    $all $lanes $size        svptrue_b32(), svcntw() and 4
    $m $m2                   pointers that may overlap, valid from -1 to 6 vectors and 256 bytes on
    $far                     such a pointer that overlaps neither
"""

import re
from dataclasses import dataclass

from .ctype import VOID, bits, lane_count, scalar, spelling, unsigned, with_bits
from .memory import FAR


@dataclass(frozen=True)
class Snippet:
    types: re.Pattern
    text: str


def parse(source):
    entries = re.findall(r"^([^\s#]\S*): (.*(?:\n .*)*)", source, re.M)
    return [Snippet(re.compile(types), text) for types, text in entries]


def type_words(type_):
    width = bits(type_)
    words = dict(V=spelling(type_), w=width, size=width // 8)
    words.update(all=f"svptrue_b{width}()", lanes=lane_count(width))
    related = dict(t=type_, u=unsigned(type_))
    related.update(d=with_bits(type_, 2 * width), h=with_bits(type_, width // 2))
    for letter, other in related.items():
        if type_[0] != "b" or letter in "tu":
            words.update({letter: other, letter.upper(): spelling(scalar(other))})
    for name, place in dict(m="m", m2="m2", far=FAR).items():
        words[name] = f"(({words['T']} *){place})"
    return words


def expand(builder, text, type_=None, **words):
    """Adds one step. Its type is `type_`, if that is not the function's vector type."""
    vector = builder.vector
    text = re.sub("`([^`]*)`", lambda m: builder.random.choice(m[1].split(" ~ ")), text)
    text = text.replace("{", "{{").replace("}", "}}")
    makers = dict.fromkeys("xyz", lambda: builder.unknown_vector(vector))
    makers.update(p=builder.governing, r=builder.any_predicate)
    makers.update(c=lambda: builder.scalar(scalar(vector)))
    args = []
    for name, make in makers.items():
        if re.search(rf"\${name}\b", text):
            words[name] = f"{{{len(args)}}}"
            args.append(make())
    words = {**type_words(vector), **words}
    # The longest name wins, and may have letters after it, as in svld1_gather_s$windex_$t.
    names = "|".join(sorted(words, key=len, reverse=True))
    text = re.sub(rf"\$({names})", lambda name: str(words[name[1]]), text)
    if text.endswith(";"):
        return builder.add(VOID, f"{{{{ {text} }}}}", *args, needs_quiet=True)
    return builder.add(type_ or vector, text, *args, needs_quiet=True)


def add_snippet(builder, snippets):
    fitting = [snippet for snippet in snippets if snippet.types.match(builder.vector)]
    return (
        expand(builder, builder.random.choice(fitting).text) if fitting else builder.random_call()
    )
