# The faults are found, not listed, so that removing a workaround is removing its file.
file(GLOB faults CONFIGURE_DEPENDS faults/*.cpp)
list(TRANSFORM faults REPLACE ".*/([A-Za-z0-9]+)\\.cpp$" "WORKAROUND(\\1)" OUTPUT_VARIABLE entries)
list(JOIN entries "\n" entries)
file(CONFIGURE OUTPUT Workarounds.def CONTENT "${entries}\n")

target_sources(SVEFold PRIVATE
  Barrier.cpp
  Guards.cpp
  Pieces.cpp
  Shield.cpp
  Workaround.cpp
  ${faults}
)
