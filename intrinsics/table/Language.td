// The language of meanings: a closed set of primitives over whole vectors.
//
// Primitives behave as the LLVM instructions they name, poison and undefined
// behaviour included; a row must guard them so that its meaning is total.
// A scalar beside a vector is broadcast. A literal takes its neighbour's type.

// Whatever may head an expression: a primitive, a macro or a row.
class Operator;

// `typing` says how the result's type follows from the arguments (Program.cpp).
class Primitive<string typing, int arity> : Operator {
  string Typing = typing;
  int Arity = arity; // -1: any number
  string Opcode = "0";
  string Predicate = "BAD_ICMP_PREDICATE";
  Intrinsic Callee = ?;
  bit LaneWise = true;
}

class Instr<string opcode, int arity = 2> : Primitive<"Same", arity> {
  let Opcode = "Instruction::" # opcode;
}
class Call<Intrinsic callee, int arity> : Primitive<"Same", arity> {
  let Callee = callee;
}
class Comparison<string opcode, string predicate> : Primitive<"Compare", 2> {
  let Opcode = "Instruction::" # opcode;
  let Predicate = predicate;
}
class Across<string typing, int arity> : Primitive<typing, arity> {
  let LaneWise = false;
}
class Reduction<Intrinsic callee> : Across<"Element", 1> { let Callee = callee; }

// Integer lanes. abs wraps; ctlz and cttz of 0 are the width.
def add : Instr<"Add">;    def sub : Instr<"Sub">;    def mul : Instr<"Mul">;
def udiv : Instr<"UDiv">;  def sdiv : Instr<"SDiv">;
def and : Instr<"And">;    def or : Instr<"Or">;      def xor : Instr<"Xor">;
def shl : Instr<"Shl">;    def lshr : Instr<"LShr">;  def ashr : Instr<"AShr">;
def smin : Call<int_smin, 2>;         def smax : Call<int_smax, 2>;
def umin : Call<int_umin, 2>;         def umax : Call<int_umax, 2>;
def saddsat : Call<int_sadd_sat, 2>;  def ssubsat : Call<int_ssub_sat, 2>;
def uaddsat : Call<int_uadd_sat, 2>;  def usubsat : Call<int_usub_sat, 2>;
def abs : Call<int_abs, 1>;           def ctpop : Call<int_ctpop, 1>;
def ctlz : Call<int_ctlz, 1>;         def cttz : Call<int_cttz, 1>;
def bswap : Call<int_bswap, 1>;       def bitreverse : Call<int_bitreverse, 1>;
// The high half of the double-width product.
def smulh : Primitive<"Same", 2>;     def umulh : Primitive<"Same", 2>;

// Floating-point lanes.
def fadd : Instr<"FAdd">;  def fsub : Instr<"FSub">;  def fneg : Instr<"FNeg", 1>;
def fmul : Instr<"FMul">;  def fdiv : Instr<"FDiv">;
def fma : Call<int_fma, 3>;
def fabs : Call<int_fabs, 1>;          def fsqrt : Call<int_sqrt, 1>;
def fminimum : Call<int_minimum, 2>;   def fmaximum : Call<int_maximum, 2>;
def ffloor : Call<int_floor, 1>;       def fceil : Call<int_ceil, 1>;
def ftrunc : Call<int_trunc, 1>;       def fround : Call<int_round, 1>;
def froundeven : Call<int_roundeven, 1>;

def eq : Comparison<"ICmp", "ICMP_EQ">;    def ne : Comparison<"ICmp", "ICMP_NE">;
def sgt : Comparison<"ICmp", "ICMP_SGT">;  def sge : Comparison<"ICmp", "ICMP_SGE">;
def ugt : Comparison<"ICmp", "ICMP_UGT">;  def uge : Comparison<"ICmp", "ICMP_UGE">;
def oeq : Comparison<"FCmp", "FCMP_OEQ">;  def une : Comparison<"FCmp", "FCMP_UNE">;
def ogt : Comparison<"FCmp", "FCMP_OGT">;  def oge : Comparison<"FCmp", "FCMP_OGE">;
def uno : Comparison<"FCmp", "FCMP_UNO">;
def select : Primitive<"Select", 3> { let Opcode = "Instruction::Select"; }

// (cast value, type) changes each lane to the element type of `type`.
// fptosi and fptoui saturate, and give 0 for a NaN.
foreach name = ["scast", "ucast", "fcast", "sitofp", "uitofp", "fptosi", "fptoui",
                "bitcast", "ptrtoint"] in
  def name : Primitive<"Cast", 2>;

// Types: any value, i1 to i64, f16 to f64, bf16, and these.
def result : Primitive<"ResultType", 0>;
def wide : Primitive<"WideType", 1>;       // twice the bits
def narrow : Primitive<"NarrowType", 1>;   // half the bits
def integer : Primitive<"IntegerType", 1>; // as many bits
def container : Primitive<"ContainerType", 1>; // the integer that fills a lane

// Literals: integers, (fp "1.0"), and these. All take their neighbour's type.
def fp;
def width : Primitive<"Literal", 0>;   // that type's bits
def intmin : Primitive<"Literal", 0>;
def intmax : Primitive<"Literal", 0>;
def bitsof : Primitive<"Literal", 1>;  // another type's bits
def granule : Primitive<"Literal", 1>; // a vector type's lanes in 128 bits

// Across lanes. An index out of range is poison in `extract`, and undefined
// behaviour in `permute`.
def vscale : Across<"Count", 0>;
def splat : Primitive<"Splat", 2>;        // (splat scalar, vector type)
def iota : Across<"Iota", 2>;             // (iota vector type, element type)
def reinterpret : Across<"Reinterpret", 2>;
def even : Across<"Half", 1>;          def odd : Across<"Half", 1>;
def low : Across<"Half", 1>;           def high : Across<"Half", 1>;
def interleave : Across<"Double", 2>;  def concat : Across<"Double", 2>;
def reverse : Across<"First", 1> { let Callee = int_vector_reverse; }
def extract : Across<"Element", 2>;       // (extract vector, index)
def permute : Across<"Permute", 2>;       // (permute vector, indices)
def reduce_add : Reduction<int_vector_reduce_add>;
def reduce_and : Reduction<int_vector_reduce_and>;
def reduce_or : Reduction<int_vector_reduce_or>;
def reduce_xor : Reduction<int_vector_reduce_xor>;
def reduce_smin : Reduction<int_vector_reduce_smin>;
def reduce_smax : Reduction<int_vector_reduce_smax>;
def reduce_umin : Reduction<int_vector_reduce_umin>;
def reduce_umax : Reduction<int_vector_reduce_umax>;

// (reduce_fadd start, vector) adds the lanes in order.
def reduce_fadd : Across<"First", 2> { let Callee = int_vector_reduce_fadd; }
// (compress vector, mask) packs the active lanes at the bottom of zeros.
def compress : Across<"First", 2> { let Callee = int_experimental_vector_compress; }
def tuple : Across<"Tuple", -1>;

// Memory. Inactive lanes load as zero and touch nothing. With a vector of
// pointers, these gather and scatter. A meaning makes at most one access.
def inttoptr : Across<"Address", 1>;
def ptradd : Across<"Address", 2>; // (ptradd pointer, bytes)
def load : Across<"Load", 3>;   // (load pointer, mask, type)
def store : Across<"Store", 3>; // (store value, pointer, mask)

// Stands for one of two primitives, macros or rows, by the sign of the row or
// rule that uses it.
class BySign<dag choices> : Operator { dag Choices = choices; }
def either;
def min : BySign<(either smin, umin)>;
def max : BySign<(either smax, umax)>;
def gt : BySign<(either sgt, ugt)>;
def ge : BySign<(either sge, uge)>;
def shr : BySign<(either ashr, lshr)>;
def cast : BySign<(either scast, ucast)>;
def mulh : BySign<(either smulh, umulh)>;
def addsat : BySign<(either saddsat, uaddsat)>;
def subsat : BySign<(either ssubsat, usubsat)>;

// A named expression, expanded by the TableGen back end.
def of;
def just; // (just $x) is $x, where a dag is needed
class Macro<dag parameters, dag body> : Operator {
  dag Parameters = parameters;
  dag Body = body;
}

def not : Macro<(of $x), (xor $x, -1)>;
def neg : Macro<(of $x), (sub 0, $x)>;
def slt : Macro<(of $x, $y), (sgt $y, $x)>;
def sle : Macro<(of $x, $y), (sge $y, $x)>;
def ult : Macro<(of $x, $y), (ugt $y, $x)>;
def ule : Macro<(of $x, $y), (uge $y, $x)>;
def lt : BySign<(either slt, ult)>;
def le : BySign<(either sle, ule)>;
def nonzero : Macro<(of $x), (ne $x, 0)>;
def pow2 : Macro<(of $x), (eq (ctpop $x), 1)>;
def log2 : Macro<(of $x), (cttz $x)>;
def bitsin : Macro<(of $x), (bitcast $x, (integer $x))>;
// How many lanes a vector has, as an i64.
def lanes : Macro<(of $v), (mul vscale, (granule $v))>;
// Lane numbers reach 255, so 16 bits hold them and any count.
def lane_number : Macro<(of $v), (iota $v, i16)>;
def even_lane : Macro<(of $v), (eq (and (lane_number $v), 1), 0)>;
def between : Macro<(of $x, $least, $most), (and (uge $x, $least), (ule $x, $most))>;
def clamp : Macro<(of $x, $least, $most), (min (max $x, $least), $most)>;

// Combines (term $a, $b, k) with `op`, for each k below `count`.
class Unrolled<int count, Operator op, Operator term> : Macro<(of $a, $b),
    !foldl((term $a, $b, 0), !range(1, count), sum, k, (op sum, (term $a, $b, k)))>;
