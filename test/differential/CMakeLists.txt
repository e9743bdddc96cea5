add_library(SVEFoldTableCases STATIC Bench.cpp Cases.cpp)
svefold_configure(SVEFoldTableCases)
set_property(SOURCE Bench.cpp PROPERTY COMPILE_DEFINITIONS
  SVEFOLD_PLUGIN="$<TARGET_FILE:SVEFoldPlugin>")
target_link_libraries(SVEFoldTableCases PUBLIC SVEFoldToolchain SVEFold)
add_dependencies(SVEFoldTableCases SVEFoldPlugin)

add_executable(svefold-differential Differential.cpp Guest.cpp Trials.cpp)
svefold_configure(svefold-differential)
set_property(SOURCE Guest.cpp PROPERTY COMPILE_DEFINITIONS
  SVEFOLD_RUNNER="${CMAKE_CURRENT_SOURCE_DIR}/runner.c" SVEFOLD_DRIVER="$<TARGET_FILE:svefold-cc>")
add_dependencies(svefold-differential svefold-cc)
target_link_libraries(svefold-differential PRIVATE SVEFoldTableCases)

add_executable(svefold-never-worse NeverWorse.cpp)
svefold_configure(svefold-never-worse)
set_property(SOURCE NeverWorse.cpp PROPERTY COMPILE_DEFINITIONS
  SVEFOLD_WEIGHTS="${PROJECT_SOURCE_DIR}/test/gauntlet/weights.txt")
target_link_libraries(svefold-never-worse PRIVATE SVEFoldTableCases)

add_test(NAME differential COMMAND svefold-differential)
add_test(NAME never-worse COMMAND svefold-never-worse)
add_test(NAME never-worse-constants COMMAND svefold-never-worse --constants 2,3)
add_test(NAME differential-long CONFIGURATIONS Long COMMAND svefold-differential --all-immediates
  --ways evaluator,expansion,vp,all-O2,vp-O2,default-O2,streaming)
add_test(NAME lowering-compiles CONFIGURATIONS Long COMMAND svefold-never-worse --lower all --constants 2,3)
add_test(NAME differential-qemu10 CONFIGURATIONS Long
  COMMAND svefold-differential --emulator "${PROJECT_SOURCE_DIR}/scripts/qemu10")
set_tests_properties(differential-qemu10 PROPERTIES
  FAIL_REGULAR_EXPRESSION "QEMU lacks;not checked: uqxtn")
add_test(NAME differential-native CONFIGURATIONS Long COMMAND svefold-differential
  --ways native,native-O0,native-avx2,native-sse2)
