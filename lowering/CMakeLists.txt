target_sources(SVEFold PRIVATE
  LengthChanges.cpp
  Lower.cpp
  Multiversion.cpp
  Scramble.cpp
  Shield.cpp
  UnspecifiedReads.cpp
  VersionGain.cpp
)
