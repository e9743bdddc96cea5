// The intrinsics that have no meaning here, each with its reason and effects.

// `layout` is as in a Form, but ends at the last argument that matters for
// inactive lanes. A store or a prefetch is Zero: with no lane it does nothing.
class Opaque<string name, string reason, string effects, string layout, string inactive> {
  Intrinsic Callee = !cast<Intrinsic>("int_aarch64_sve_" # name);
  string Reason = reason;
  string Effects = effects;
  string Layout = layout;
  string Inactive = inactive;
  Into Accumulates = NoAccumulation;
  // Its `_x` form, if that is another intrinsic.
  Intrinsic Unmerged = !if(HasForm<name # "_u">.Value, !cast<Intrinsic>("int_aarch64_sve_" # name # "_u"), Callee);
}

// Each of `names` with each of `suffixes`.
multiclass Opaques<string reason, list<string> names, list<string> suffixes = [""],
                   string effects = "None", string layout = "", string inactive = "None"> {
  foreach name = names in foreach suffix = suffixes in
    def : Opaque<name # suffix, reason, effects, layout, inactive>;
}

defvar crypto = "it is a cryptographic step on a group of vectors";
defm : Opaques<crypto, ["pmull_pair_x2", "pmlal_pair_x2"]>;
defm : Opaques<crypto, ["aesd", "aesdimc", "aese", "aesemc"], ["_lane_x2", "_lane_x4"]>;

defm : Opaques<"no ACLE function uses it, and it has no instruction", ["fcvt"],
               layout = "ip", inactive = "Kept">;

defm : Opaques<"which lanes it loads depends on faults", ["ldff1", "ldnf1"], [""], "FirstFault", "p", "Zero">;
defm : Opaques<"which lanes it loads depends on faults", ["ldff1_gather"],
               ["", "_index", "_scalar_offset", "_sxtw", "_sxtw_index", "_uxtw", "_uxtw_index"],
               "FirstFault", "p", "Zero">;
defvar ffr = "it uses the first-fault register";
defm : Opaques<ffr, ["rdffr"], effects = "ReadsFFR">;
defm : Opaques<ffr, ["rdffr_z"], [""], "ReadsFFR", "p", "Zero">;
defm : Opaques<ffr, ["setffr", "wrffr"], effects = "WritesFFR">;

defm : Opaques<"it is only a hint", ["prf"], [""], "Prefetch", "p", "Zero">;
defm : Opaques<"it is only a hint", ["prfb_gather_", "prfh_gather_", "prfw_gather_", "prfd_gather_"],
               ["index", "scalar_offset", "sxtw_index", "uxtw_index"], "Prefetch", "p", "Zero">;

defvar fp8 = "its formats are chosen by FPMR at run time";
defm : Opaques<fp8, ["fp8_"],
               ["cvt1", "cvt2", "cvtlt1", "cvtlt2", "cvt1_x2", "cvt2_x2", "cvtl1_x2", "cvtl2_x2", "cvt_x2",
                "cvt_x4", "cvtn", "cvtn_x4", "cvtnb", "cvtnt", "fmmla"], "ReadsFPMR">;
defm : Opaques<fp8, ["fp8_fdot", "fp8_fmlalb", "fp8_fmlalt", "fp8_fmlallbb", "fp8_fmlallbt", "fp8_fmlalltb",
                     "fp8_fmlalltt"], ["", "_lane"], "ReadsFPMR">;

defvar later = "it belongs to an extension after SVE2";
defm : Opaques<later, ["addqv", "andqv", "eorqv", "orqv", "smaxqv", "sminqv", "umaxqv", "uminqv", "faddqv",
                       "fmaxqv", "fminqv", "fmaxnmqv", "fminnmqv", "dup_laneq", "extq", "tblq", "tbxq",
                       "uzpq1", "uzpq2", "zipq1", "zipq2", "fclamp", "firstp", "lastp", "psel",
                       "luti2_lane", "luti4_lane", "luti4_lane_x2", "pmov_to_pred_lane",
                       "pmov_to_pred_lane_zero", "pmov_to_vector_lane_merging",
                       "pmov_to_vector_lane_zeroing", "fcvtnt_z_bf16f32", "fcvtnt_z_f16f32",
                       "fcvtnt_z_f32f64", "fcvtxnt_z_f32f64"]>;
defm : Opaques<later, ["bfmlslb", "bfmlslt"], ["", "_lane"]>;
let Accumulates = IntoSum in defm : Opaques<later, ["sdot", "udot"], ["_x2", "_lane_x2"]>;
defm : Opaques<later, ["fdot"], ["_x2", "_lane_x2"]>;
defm : Opaques<later, ["expand"], layout = "p", inactive = "Zero">;
defm : Opaques<later, ["famax", "famin"], layout = "pa", inactive = "Kept">;
defm : Opaques<later, ["famax_u", "famin_u"], layout = "p", inactive = "Unknown">;
defm : Opaques<later, ["frint32", "frint64"], ["x", "z"], layout = "ip", inactive = "Kept">;
defm : Opaques<later, ["revd"], layout = "ip", inactive = "Kept">;
defm : Opaques<later, ["ld1udq", "ld1uwq", "ld2q_sret", "ld3q_sret", "ld4q_sret", "ld1q_gather_index",
                       "ld1q_gather_scalar_offset", "ld1q_gather_vector_offset"], [""], "Load", "p", "Zero">;
defm : Opaques<later, ["st1dq", "st1wq", "st1q_scatter_index", "st1q_scatter_scalar_offset",
                       "st1q_scatter_vector_offset"], [""], "Store", "ap", "Zero">;
foreach count = [2, 3, 4] in
  defm : Opaques<later, ["st" # count # "q"], [""], "Store", !substr("abcd", 0, count) # "p", "Zero">;

defvar counter = "it works on a predicate held as a counter";
defvar whiles = ["whilege", "whilegt", "whilehi", "whilehs", "whilele", "whilelo", "whilels", "whilelt"];
defm : Opaques<counter, !listconcat(whiles, ["cntp", "ptrue"]), ["_c8", "_c16", "_c32", "_c64"]>;
defm : Opaques<counter, ["pext", "pext_x2", "sel_x2", "sel_x4"]>;
defm : Opaques<counter, ["ld1", "ldnt1"], ["_pn_x2", "_pn_x4"], "Load">;
defm : Opaques<counter, ["st1", "stnt1"], ["_pn_x2", "_pn_x4"], "Store">;

defvar group = "it works on a group of vectors (SME2 or SVE2.1)";
defm : Opaques<group, ["smax", "smin", "umax", "umin", "srshl", "urshl", "fmax", "fmin", "fmaxnm", "fminnm",
                       "fmul", "fscale"], ["_x2", "_x4", "_single_x2", "_single_x4"]>;
defm : Opaques<group, ["add", "sclamp", "uclamp", "fclamp", "bfclamp"], ["_single_x2", "_single_x4"]>;
defm : Opaques<group, ["sqdmulh", "sqdmulh_single"], ["_vgx2", "_vgx4"]>;
defm : Opaques<group, ["fcvtzs", "fcvtzu", "scvtf", "ucvtf", "frinta", "frintm", "frintn", "frintp", "sqcvt",
                       "sqcvtn", "sqcvtu", "sqcvtun", "uqcvt", "uqcvtn", "sqrshr", "sqrshrn", "sqrshru",
                       "sqrshrun", "uqrshr", "uqrshrn", "sunpk", "uunpk", "uzp", "uzpq", "zip", "zipq"],
               ["_x2", "_x4"]>;
defm : Opaques<group, !listconcat(whiles, ["bfcvt", "bfcvtn", "fcvt", "fcvtn", "fcvt_widen", "fcvtl_widen"]),
               ["_x2"]>;
