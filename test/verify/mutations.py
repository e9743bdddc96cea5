"""Small changes to SVE source, of the kinds that people make by mistake."""

import random
import re

# Any word of a line may take another's place.
ALIKE = """
svadd svsub svsubr svmul svand svorr sveor svbic svmin svmax svabd svdiv svqadd svqsub svhadd
svlsl svlsr svasr
svmla svmls svmad svmsb svnmla
svneg svabs svnot svclz svcnt svrbit
svcmpeq svcmpne svcmplt svcmple svcmpgt svcmpge
svzip1 svzip2 svuzp1 svuzp2 svtrn1 svtrn2
svaddv svmaxv svminv svorv svandv sveorv
svlasta svlastb
svunpklo svunpkhi
svwhilelt svwhilele
svptest_any svptest_first svptest_last
svbrka svbrkb
svld1 svld1rq svldnt1
pg q ALL NONE
x y z
"""
GROUPS = [line.split() for line in ALIKE.strip().splitlines()]
OTHERS = {word: [w for w in group if w != word] for group in GROUPS for word in group}
WORD = "|".join(sorted(OTHERS, key=len, reverse=True))
SITE = re.compile(rf"\b({WORD})(?:\b|(?=_))|(_[mzx])(?=\()|(?<![\w.$])(\d+)(?![\w.])|(?<=_b)(\d+)")


def mutate(text: str, chance: random.Random, after: str = "") -> str:
    """Changes one word, form, number or element size, past the first `after`."""
    sites = list(SITE.finditer(text, text.find(after)))
    if not sites:
        return text
    site = chance.choice(sites)
    word, form, number, _ = site.groups()
    if word:
        choices = OTHERS[word]
    elif form:
        choices = ["_m", "_z", "_x"]
    elif number:
        choices = [str(int(number) + step) for step in (-1, 1, int(number))]
    else:
        choices = ["8", "16", "32", "64"]
    return text[: site.start()] + chance.choice(choices) + text[site.end() :]
