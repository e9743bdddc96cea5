// Counting lanes, and predicates from counters and addresses.

def counted : Macro<(of $pattern, $v), (pattern_count (ucast $pattern, i64), (lanes $v))>;

// Saturating steps by a count of lanes.
multiclass Steps<string name, Operator op> {
  foreach type = Int in {
    defvar size = !substr("BHWD", !logtwo(!div(type.ElementType.Size, 8)), 1);
    defvar step = (op $a, (ucast (mul (counted $b, type), (ucast $c, i64)), $a));
    let Requires = (and (ule $b, 31), (between $c, 1, 16)) in {
      defm NAME # size # N32 : Twins<name # !tolower(size) # "_n32", [type], "iiii", step>;
      defm NAME # size # N64 : Twins<name # !tolower(size) # "_n64", [type], "llii", step>;
      if !ne(size, "B") then defm NAME # size : Twins<name # !tolower(size), [type], "TTii", step>;
    }
  }
  defvar step = (op $a, (ucast (count_true $b), $a));
  defm NAME#P : Twins<name # "p", Int16_64, "TTP", step>;
  defm NAME#PN32 : Twins<name # "p_n32", Bool, "iiT", step>;
  defm NAME#PN64 : Twins<name # "p_n64", Bool, "llT", step>;
}
let StepsBy = 1 in defm QInc : Steps<"qinc", addsat>;
let StepsBy = -1 in defm QDec : Steps<"qdec", subsat>;

let Requires = (ule $a, 31) in {
  def CntB : Plain<"cntb", [nxv16i8], "li", (counted $a, nxv16i8)>;
  def CntH : Plain<"cnth", [nxv8i16], "li", (counted $a, nxv8i16)>;
  def CntW : Plain<"cntw", [nxv4i32], "li", (counted $a, nxv4i32)>;
  def CntD : Plain<"cntd", [nxv2i64], "li", (counted $a, nxv2i64)>;
}

def leading : Macro<(of $count), (first_lanes (umin $count, 256), result)>;
def while_below : Macro<(of $x, $y), (leading (select (lt $x, $y), (sub $y, $x), 0))>;
// The counter wraps, so nothing passes the type's maximum.
def while_up_to : Macro<(of $x, $y), (or (lt (add $y, 1), $y), (while_below $x, (add $y, 1)))>;
class While<string name, string order, dag meaning>
    : Plain<"while" # !tolower(name), Bool, "Tll Tii", meaning> {
  let CountsWhile = "ICMP_" # order;
}
multiclass Whiles<string sign, string less, string atMost, string greater, string atLeast> {
  def While # less : While<less, sign # "LT", (while_below $a, $b)>;
  def While # atMost : While<atMost, sign # "LE", (while_up_to $a, $b)>;
  // These count down from the top lane.
  let Needs = "SVE2" in {
    def While # greater : While<greater, sign # "GT", (reverse (while_below $b, $a))>;
    def While # atLeast : While<atLeast, sign # "GE", (reverse (while_up_to (not $a), (not $b)))>;
  }
}
let Signed = true in defm "" : Whiles<"S", "Lt", "Le", "Gt", "Ge">;
defm "" : Whiles<"U", "Lo", "Ls", "Hi", "Hs">;
def WhileLess : BySign<(either WhileLt, WhileLo)>;
def WhileAtMost : BySign<(either WhileLe, WhileLs)>;

// The lanes before two accesses first overlap; all of them at a distance of none.
def hazard_free : Macro<(of $bytes, $shift),
    (or (eq (lshr $bytes, $shift), 0), (leading (lshr $bytes, $shift)))>;
let Needs = "SVE2" in foreach shift = [0, 1, 2, 3] in {
  defvar size = !substr("BHSD", shift, 1);
  def WhileWR # size : Plain<"whilewr_" # !tolower(size), [Bool[shift]], "T**",
      (hazard_free (usubsat (ptrtoint $b, i64), (ptrtoint $a, i64)), shift)>;
  def WhileRW # size : Plain<"whilerw_" # !tolower(size), [Bool[shift]], "T**",
      (hazard_free (UAbd (ptrtoint $b, i64), (ptrtoint $a, i64)), shift)>;
}
