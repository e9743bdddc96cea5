// Neither is built in.
def or_minus_xor : Rule<(Sub (Orr (Eor $x, $y), (And $y, $z)), (Eor $x, $y)), (And (And $x, $y), $z)>;
defm spread_of_self : Rules<(Max (Min (Eor $x, $y), $z), (Eor $x, $y)), (Eor $x, $y)>;
