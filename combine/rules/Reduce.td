// Reductions in which no lane counts. The rest are in folds/ReduceFolds.cpp.

let Family = "reduce_nothing" in {
  foreach op = [SAddV, UAddV, AndV, OrV, EorV, SMaxV, SMinV, UMaxV, UMinV,
                FAddV, FMaxV, FMinV, FMaxNmV, FMinNmV] in {
    def NameOf<op>.Text # "_of_none" : Rule<(op 0, $x), op.Identity>;
    def NameOf<op>.Text # "_of_identity" : Rule<(op $g, op.Identity), op.Identity>;
  }
  def fadda_of_none : Rule<(FAddA 0, $start, $x), (just $start)>;
  def fadda_of_identity : Rule<(FAddA $g, $start, FAddA.Identity), (just $start)>;
}
