// Splats, series and selects.

def Sel : Plain<"sel", !listconcat(Data, Bool), "TPTT", (select $a, $b, $c)> {
  let Generic = Meaning;
  let Moves = Move<"Blend", "bc", control = "a">;
}
def Dup : Row<Data, "Ts", (splat $a, result), [Merging<"dup", "ipa">, Whole<"dup_x", "a">]> {
  let Generic = Meaning;
  let Unpredicated = "SVE";
  let Moves = Move<"Splat", "a">;
}
def Index : Plain<"index", Int, "Tss", (add (mul (iota result, result), $b), $a)>;
