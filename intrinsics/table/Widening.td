// SVE2's arithmetic on the bottom (even) or top (odd) lanes, at twice their width.

def bottom : Macro<(of $x), (cast (even $x), (wide $x))>;
def top : Macro<(of $x), (cast (odd $x), (wide $x))>;

multiclass Long<string name, Operator op> {
  defm NAME#B : Twins<name # "b", Int16_64, "THH", (op (bottom $a), (bottom $b))>;
  defm NAME#T : Twins<name # "t", Int16_64, "THH", (op (top $a), (top $b))>;
}
multiclass Wide<string name, Operator op> {
  defm NAME#B : Twins<name # "b", Int16_64, "TTH", (op $a, (bottom $b))>;
  defm NAME#T : Twins<name # "t", Int16_64, "TTH", (op $a, (top $b))>;
}
multiclass Accumulating<string name, Operator into, Operator op> {
  defm NAME#B : Twins<name # "b", Int16_64, "TTHH", (into $a, (op (bottom $b), (bottom $c)))>;
  defm NAME#T : Twins<name # "t", Int16_64, "TTHH", (into $a, (op (top $b), (top $c)))>;
}

def doubled_product : Macro<(of $x, $y), (saddsat (mul $x, $y), (mul $x, $y))>;
multiclass Doubling<string name, Operator into> {
  let Commutes = true in {
    def NAME#B : Plain<name # "b", Int16_64, "TTHH", (into $a, (doubled_product (bottom $b), (bottom $c)))>;
    def NAME#T : Plain<name # "t", Int16_64, "TTHH", (into $a, (doubled_product (top $b), (top $c)))>;
  }
  def NAME#BT : Plain<name # "bt", Int16_64, "TTHH", (into $a, (doubled_product (bottom $b), (top $c)))>;
}

let Needs = "SVE2" in {
  defm SubL : Long<"subl", sub>;
  let Accumulates = IntoSum in {
    defm AddW : Wide<"addw", add>;
    defm SubW : Wide<"subw", sub>;
  }
  let Commutes = true in {
    defm AddL : Long<"addl", add>;
    defm AbdL : Long<"abdl", Abd>;
    let Accumulates = IntoSum in defm AbaL : Accumulating<"abal", add, Abd>;
  }
  let Commutes = true, Cost = 2 in {
    defm Mull : Long<"mull", mul>;
    let Accumulates = IntoSum, Latency = "MultiplyAdd" in {
      defm Mlal : Accumulating<"mlal", add, mul>;
      defm Mlsl : Accumulating<"mlsl", sub, mul>;
    }
  }
  let Requires = (ult $b, (bitsof $a)) in {
    let Moves = Move<"Widen", "a", 0, "b"> in
      defm ShllB : Twins<"shllb", Int16_64, "THi", (Lsl (bottom $a), (ucast $b, (wide $a)))>;
    let Moves = Move<"Widen", "a", 1, "b"> in
      defm ShllT : Twins<"shllt", Int16_64, "THi", (Lsl (top $a), (ucast $b, (wide $a)))>;
  }
  let Signed = true in {
    def SAddLBT : Plain<"saddlbt", Int16_64, "THH", (add (bottom $a), (top $b))>;
    def SSubLBT : Plain<"ssublbt", Int16_64, "THH", (sub (bottom $a), (top $b))>;
    def SSubLTB : Plain<"ssubltb", Int16_64, "THH", (sub (top $a), (bottom $b))>;
  }
  let Signed = true, Cost = 2 in {
    let Commutes = true in {
      def QDMullB : Plain<"sqdmullb", Int16_64, "THH", (doubled_product (bottom $a), (bottom $b))>;
      def QDMullT : Plain<"sqdmullt", Int16_64, "THH", (doubled_product (top $a), (top $b))>;
    }
    let Latency = "MultiplyAdd" in {
      defm QDMlal : Doubling<"sqdmlal", saddsat>;
      defm QDMlsl : Doubling<"sqdmlsl", ssubsat>;
    }
  }
  let Accumulates = IntoSum in foreach s = ["S", "U"] in
    def s#AdaLP : Row<Int16_64, "TTH", (add $a, (add (bottom $b), (top $b))),
                      [Merging<!tolower(s) # "adalp", "pab">]> { let Signed = !eq(s, "S"); }
  def AdaLP : Pair<"AdaLP">;
}
