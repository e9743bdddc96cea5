target_sources(SVEFold PRIVATE
  Lower.cpp
  VectorPredication.cpp
  multiversion/LengthChanges.cpp
  multiversion/Multiversion.cpp
  multiversion/VersionGain.cpp
)
add_subdirectory(native)
