target_sources(SVEFold PRIVATE
  Accumulator.cpp
  Chains.cpp
  Costing.cpp
  FinishLoops.cpp
  Hints.cpp
  Hoist.cpp
  Limit.cpp
  Loops.cpp
  MachineModel.cpp
  Nest.cpp
  Plan.cpp
  Quantity.cpp
  Search.cpp
  Split.cpp
  SteadyScalars.cpp
  SteadyState.cpp
)
