// Loads and stores.

let Masked = true in {
  def Ld1 : Plain<"ld1", Data, "TP*", (load $b, $a, result)> { let Generic = Meaning; let Cost = 2; }
  def St1 : Plain<"st1", Data, "vTP*", (store $a, $c, $b)> { let Generic = Meaning; }
}
