target_sources(SVEFold PRIVATE
  LengthChanges.cpp
  BackEndFaults.cpp
  Lower.cpp
  Multiversion.cpp
  Sanitize.cpp
  ScalarTails.cpp
  Scramble.cpp
  Shield.cpp
  UnspecifiedReads.cpp
  VectorPredication.cpp
  VersionGain.cpp
)
