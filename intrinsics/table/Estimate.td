// Estimates, and the steps of exponentials and sines that use a table. Each is
// exact to the bit, after the pseudocode in Arm's architecture manual.

// Entry $k of a short list, or its first if there is none.
class Listed<list<dag> entries> : Macro<(of $k),
    !foldl(entries[0], !range(1, !size(entries)), rest, n, (select (eq $k, n), entries[n], rest))>;
class Reals<list<string> entries> : Listed<!foreach(text, entries, (fcast (fp text), f64))>;
class Words<list<int> entries> : Listed<!foreach(word, entries, (ucast word, i64))>;

// Nine bits of the reciprocal of $n from 256 to 511, and of the reciprocal root
// of $n from 128 to 511. Floats are precise enough for every such $n.
def as_float : Macro<(of $n), (sitofp (ucast $n, i32), f32)>;
def as_integer : Macro<(of $x, $like), (ucast (fptosi $x, i32), $like)>;
def midpoint : Macro<(of $n), (or (shl $n, 1), 1)>;
def reciprocal_bits : Macro<(of $n),
    (lshr (add (as_integer (fdiv 524288, (as_float (midpoint $n))), $n), 1), 1)>;
def root_operand : Macro<(of $n), (select (ult $n, 256), (midpoint $n), (shl (or $n, 1), 1))>;
def reciprocal_root_bits : Macro<(of $n),
    (lshr (as_integer (fceil (fdiv 16384, (fsqrt (as_float (root_operand $n))))), $n), 1)>;

let Needs = "SVE2" in {
  def URecpE : Unary<"urecpe", [nxv4i32],
      (select (ult (lshr $a, 23), 256), -1, (shl (reciprocal_bits (lshr $a, 23)), 23))>;
  def URSqrtE : Unary<"ursqrte", [nxv4i32],
      (select (ult (lshr $a, 23), 128), -1, (shl (reciprocal_root_bits (lshr $a, 23)), 23))>;
}

// The biased exponent of $x, which is below 1 for a denormal, and the first
// nine bits of its significand.
def exponent_of : Macro<(of $x), (biased_exponent (bitsin (fabs $x)), $x)>;
def below_normal : Macro<(of $exponent), (smax (sub 1, $exponent), 0)>;
def leading_bits : Macro<(of $x), (or 256, (and 255,
    (lshr (shl (bitsin $x), (below_normal (exponent_of $x))), (sub (fraction_width $x), 8))))>;
// The bits of the number in the format of $x that has these two parts.
def assembled : Macro<(of $exponent, $leading, $x),
    (add (shl (sub (smax $exponent, 1), 1), (fraction_width $x)),
         (lshr (shl $leading, (sub (fraction_width $x), 8)), (below_normal $exponent)))>;
def signed_like : Macro<(of $magnitude, $x), (bitcast (or (sign_bit $x), $magnitude), $x)>;

def FRecpE : Plain<"frecpe_x", Float, "TT", (select (uno $a, $a), $a, (signed_like
    (select (slt (exponent_of $a), -1), (exponent_mask $a),
    (select (oeq (fabs $a), (fp "inf")), 0,
            (assembled (sub (sub (shl (bias $a), 1), 1), (exponent_of $a)),
                       (reciprocal_bits (leading_bits $a)), $a))), $a))>;
def FRSqrtE : Plain<"frsqrte_x", Float, "TT",
    (select (oeq $a, 0), (signed_like (exponent_mask $a), $a),
    (select (oeq $a, (fp "inf")), 0,
    (select (ogt $a, 0), (bitcast (assembled
        (lshr (sub (sub (mul (bias $a), 3), 1), (exponent_of $a)), 1),
        (reciprocal_root_bits (lshr (leading_bits $a), (and (exponent_of $a), 1))), $a), $a),
        (fp "nan"))))>;

// 2^(k/8) and 2^(k/64), each as a double and what that lacks.
def coarse_power : Reals<[
    "1.0", "1.0905077326652577", "1.189207115002721", "1.2968395546510096", "1.4142135623730951",
    "1.5422108254079407", "1.681792830507429", "1.8340080864093424"]>;
def coarse_rest : Reals<[
    "0.0", "-3.046782079812471e-17", "3.982015231465646e-17", "2.5382502794888315e-17",
    "-9.667293313452913e-17", "7.949834809697621e-17", "8.199010020581497e-17",
    "3.283107224245627e-17"]>;
def fine_power : Reals<[
    "1.0", "1.0108892860517005", "1.0218971486541166", "1.0330248790212284", "1.0442737824274138",
    "1.0556451783605572", "1.0671404006768237", "1.0787607977571199"]>;
def fine_rest : Reals<[
    "0.0", "-1.5234778603368577e-17", "5.109225028973444e-17", "7.600838874027088e-18",
    "8.551889705537965e-17", "1.759325738772092e-18", "-7.899853966841582e-17",
    "-6.656660436056593e-17"]>;
def has_bits : Macro<(of $v, $count), (eq (ucast (bitsof $v), i64), $count)>;
// Only doubles need the rests to round as the hardware's table does.
def power_product : Macro<(of $j, $k), (select (has_bits $j, 64),
    (fma (coarse_power $j), (fine_power $k),
         (fadd (fmul (coarse_power $j), (fine_rest $k)), (fmul (coarse_rest $j), (fine_power $k)))),
    (fmul (coarse_power $j), (fine_power $k)))>;
// $n counts 64ths of a doubling, and $x gives the format.
def exponential : Macro<(of $n, $x), (bitcast
    (or (and (shl (lshr $n, 6), (fraction_width $x)), intmax),
        (sub (bits_like (power_product (and (lshr $n, 3), 7), (and $n, 7)), $x), (bits_like 1, $x))), $x)>;

// The coefficients of the series for the sine, then the cosine.
def series16 : Words<[
    0x3c00, 0xb155, 0x2030, 0, 0, 0, 0, 0, 0x3c00, 0xb800, 0x293a, 0, 0, 0, 0, 0]>;
def series32 : Words<[
    0x3f800000, 0xbe2aaaab, 0x3c088886, 0xb95008b9, 0x36369d6d, 0, 0, 0, 0x3f800000, 0xbf000000,
    0x3d2aaaa6, 0xbab60705, 0x37cd37cc, 0, 0, 0]>;
def series64 : Words<[
    0x3ff0000000000000, 0xbfc5555555555543, 0x3f8111111110f30c, 0xbf2a01a019b92fc6,
    0x3ec71de351f3d22b, 0xbe5ae5e2b60f7b91, 0x3de5d8408868552f, 0, 0x3ff0000000000000,
    0xbfe0000000000000, 0x3fa5555555555536, 0xbf56c16c16c13a0b, 0x3efa01a019b1e8d8,
    0xbe927e4f7282f468, 0x3e21ee96d2641b13, 0xbda8f76380fbb401]>;
def coefficient : Macro<(of $k, $x), (bitcast (ucast
    (select (has_bits $x, 16), (series16 $k), (select (has_bits $x, 32), (series32 $k), (series64 $k))),
    (integer $x)), $x)>;

let Streams = false in {
  // Halves count 32nds.
  def FExpA : Plain<"fexpa_x", Float, "TU",
      (exponential (select (has_bits $a, 16), (shl $a, 1), $a), (bitcast $a, result))>;
  let Requires = (ule $c, 7) in def FTMad : Plain<"ftmad_x", Float, "TTTi", (fma $a, (fabs $b),
      (select (nonzero (sign_bit $b)), (coefficient (add $c, 8), $a), (coefficient $c, $a)))>;
}
