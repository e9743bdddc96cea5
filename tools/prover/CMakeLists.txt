find_path(SVEFOLD_Z3_INCLUDE z3++.h REQUIRED)
find_library(SVEFOLD_Z3_LIBRARY z3 REQUIRED)

add_library(SVEFoldProver STATIC
  Claim.cpp
  Encode.cpp
  FloatLanes.cpp
  Forms.cpp
  IntegerLanes.cpp
  Licence.cpp
  Prove.cpp
  Sample.cpp
  Solver.cpp
  WellFormed.cpp
)
svefold_configure(SVEFoldProver)
target_include_directories(SVEFoldProver SYSTEM PUBLIC "${SVEFOLD_Z3_INCLUDE}")
target_link_libraries(SVEFoldProver PUBLIC SVEFold "${SVEFOLD_Z3_LIBRARY}")

# Users' rules are parsed at run time, by the parser and the reader that the build uses.
svefold_tablegen(Prelude.td gen-prelude Prelude.inc
  "${PROJECT_SOURCE_DIR}/combine/rules/Rule.td" ${SVEFOLD_TABLE})
target_sources(svefold PRIVATE ../svefold/Prove.cpp ../tablegen/TermPool.cpp UserRules.cpp)
# By path, or CMake would add a second copy of LLVM's Support library.
target_link_libraries(svefold PRIVATE "$<TARGET_FILE:LLVMTableGen>" SVEFoldProver)

add_executable(svefold-prove Main.cpp)
svefold_configure(svefold-prove)
set_property(SOURCE Main.cpp PROPERTY COMPILE_DEFINITIONS
  SVEFOLD_PROOFS="${PROJECT_SOURCE_DIR}/combine/rules/Proofs.def")
target_link_libraries(svefold-prove PRIVATE SVEFoldProver)
