// Converts. Where sizes differ, the narrower value lies at the bottom of a lane
// of the wider type, and the predicate governs those wider lanes.

class Convert<string name, list<ValueType> types, string shape, dag meaning>
    : Row<types, shape, meaning, [Merging<name, "ipa">]>;

def fourth : Macro<(of $x), (even (even $x))>;
// $x at the bottom of each lane of $like, and its extension above.
def contained : Macro<(of $x, $like), (reinterpret (cast (bitsin $x), (integer $like)), result)>;
def float_contained : Macro<(of $x, $like), (reinterpret (ucast (bitsin $x), (integer $like)), result)>;

multiclass ToInteger<string name, Operator op> {
  def NAME : Convert<name, Float, "UT", (op $a, result)>;
  def NAME#I32F16 : Convert<name # "_i32f16", [nxv4i32], "Tx", (op (even $a), i32)>;
  def NAME#I64F16 : Convert<name # "_i64f16", [nxv2i64], "Tx", (op (fourth $a), i64)>;
  def NAME#I64F32 : Convert<name # "_i64f32", [nxv2i64], "Ty", (op (even $a), i64)>;
  def NAME#I32F64 : Convert<name # "_i32f64", [nxv2f64], "wT", (contained (op $a, i32), $a)>;
}
let Signed = true in defm FCvtZS : ToInteger<"fcvtzs", fptosi>;
defm FCvtZU : ToInteger<"fcvtzu", fptoui>;
def FCvtZ : BySign<(either FCvtZS, FCvtZU)>;

multiclass FromInteger<string name, Operator op> {
  def NAME : Convert<name, Float, "TU", (op $a, result)>;
  def NAME#F16I32 : Convert<name # "_f16i32", [nxv8f16], "Tw", (float_contained (op $a, f16), $a)>;
  def NAME#F16I64 : Convert<name # "_f16i64", [nxv8f16], "TW", (float_contained (op $a, f16), $a)>;
  def NAME#F32I64 : Convert<name # "_f32i64", [nxv4f32], "TW", (float_contained (op $a, f32), $a)>;
  def NAME#F64I32 : Convert<name # "_f64i32", [nxv2f64], "Tw", (op (even $a), f64)>;
}
let Signed = true in defm SCvtF : FromInteger<"scvtf", sitofp>;
defm UCvtF : FromInteger<"ucvtf", uitofp>;
def CvtF : Pair<"CvtF">;

def FCvtF32F16 : Convert<"fcvt_f32f16", [nxv4f32], "TH", (fcast (even $a), f32)>;
def FCvtF64F32 : Convert<"fcvt_f64f32", [nxv2f64], "TH", (fcast (even $a), f64)>;
def FCvtF64F16 : Convert<"fcvt_f64f16", [nxv2f64], "TQ", (fcast (fourth $a), f64)>;
def FCvtF16F32 : Convert<"fcvt_f16f32", [nxv4f32], "HT", (float_contained (fcast $a, f16), $a)>;
def FCvtF32F64 : Convert<"fcvt_f32f64", [nxv2f64], "HT", (float_contained (fcast $a, f32), $a)>;
def FCvtF16F64 : Convert<"fcvt_f16f64", [nxv2f64], "QT", (float_contained (fcast $a, f16), $a)>;

// Rounds towards zero, and sets the lowest bit if that was inexact.
def odd_from_nearest : Macro<(of $bits, $back, $exact),
    (or (sub $bits, (ucast (ogt $back, $exact), i32)),
        (ucast (or (ogt $back, $exact), (ogt $exact, $back)), i32))>;
def round_to_odd : Macro<(of $x), (bitcast
    (odd_from_nearest (bitsin (fcast $x, f32)), (fabs (fcast (fcast $x, f32), f64)), (fabs $x)), f32)>;

class ConvertToTop<string name, ValueType from, string shape, dag value>
    : Row<[from], shape, (interleave (even $a), value), [Merging<name, "apb">]>;
let Needs = "SVE2" in {
  def FCvtLTF32F16 : Convert<"fcvtlt_f32f16", [nxv4f32], "TH", (fcast (odd $a), f32)>;
  def FCvtLTF64F32 : Convert<"fcvtlt_f64f32", [nxv2f64], "TH", (fcast (odd $a), f64)>;
  def FCvtNTF16F32 : ConvertToTop<"fcvtnt_f16f32", nxv4f32, "HHT", (fcast $b, f16)>;
  def FCvtNTF32F64 : ConvertToTop<"fcvtnt_f32f64", nxv2f64, "HHT", (fcast $b, f32)>;
  def FCvtX : Convert<"fcvtx_f32f64", [nxv2f64], "HT", (float_contained (round_to_odd $a), $a)>;
  def FCvtXNT : ConvertToTop<"fcvtxnt_f32f64", nxv2f64, "HHT", (round_to_odd $b)>;
}
let Needs = "BF16" in {
  def BFCvt : Convert<"fcvt_bf16f32_v2", [nxv4f32], "VT", (float_contained (fcast $a, bf16), $a)>;
  def BFCvtNT : ConvertToTop<"fcvtnt_bf16f32_v2", nxv4f32, "VVT", (fcast $b, bf16)>;
}
