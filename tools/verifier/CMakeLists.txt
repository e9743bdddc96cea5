add_library(SVEFoldVerifier STATIC
  Cases.cpp
  Verify.cpp
  decide/Decide.cpp
  decide/Formula.cpp
  decide/Goals.cpp
  decide/Lemmas.cpp
  decide/Observe.cpp
  decide/Quotients.cpp
  decide/Solver.cpp
  decide/Witness.cpp
  execute/Calls.cpp
  execute/Control.cpp
  execute/Flow.cpp
  execute/Instructions.cpp
  execute/Memory.cpp
  execute/Rows.cpp
  rewrites/Auditor.cpp
  rewrites/Window.cpp
  terms/Arithmetic.cpp
  terms/Expr.cpp
  terms/Extremes.cpp
  terms/Logic.cpp
  terms/Primitives.cpp
  terms/Sample.cpp
  terms/Stores.cpp
)
svefold_configure(SVEFoldVerifier)
target_link_libraries(SVEFoldVerifier PUBLIC SVEFoldProver)

# With the plugin's code comes its pipeline, for every option that it has.
target_sources(svefold PRIVATE
  $<TARGET_OBJECTS:SVEFoldPlugin>
  ../svefold/verify/Counterexample.cpp
  ../svefold/verify/Optimiser.cpp
  ../svefold/verify/Reproducer.cpp
  ../svefold/verify/Source.cpp
  ../svefold/verify/Verify.cpp
)
target_link_libraries(svefold PRIVATE SVEFoldVerifier)
