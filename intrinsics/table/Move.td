// Splats, series and selects.

def Sel : Plain<"sel", !listconcat(Data, Bool), "TPTT", (select $a, $b, $c)> {
  let Generic = Meaning;
}
def Dup : Row<Data, "Ts", (splat $a, result), [Merging<"dup", "ipa">, Whole<"dup_x", "a">]> {
  let Generic = Meaning;
  let Unpredicated = "SVE";
}
def Index : Plain<"index", Int, "Tss", (add (mul (iota result, result), $b), $a)>;
