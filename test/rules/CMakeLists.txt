# WrongRules.td goes through the same back end as the real rules.
list(TRANSFORM LLVM_INCLUDE_DIRS PREPEND "-I" OUTPUT_VARIABLE llvm_includes)
add_custom_command(OUTPUT WrongRules.inc
  COMMAND svefold-tblgen --gen-rules "-I${PROJECT_SOURCE_DIR}" ${llvm_includes}
          "${CMAKE_CURRENT_SOURCE_DIR}/WrongRules.td" -o WrongRules.inc
  DEPENDS svefold-tblgen WrongRules.td "${PROJECT_SOURCE_DIR}/combine/rules/Rule.td" ${SVEFOLD_TABLE}
  VERBATIM)

add_library(SVEFoldInterpreter STATIC Interpreter.cpp)
svefold_configure(SVEFoldInterpreter)
target_link_libraries(SVEFoldInterpreter PUBLIC SVEFold)

add_executable(SVEFoldRuleTests
  CoverageTest.cpp
  EncodingTest.cpp
  PatternFunction.cpp
  ProverTest.cpp
  WrongRules.inc
)
svefold_configure(SVEFoldRuleTests)
set_property(SOURCE CoverageTest.cpp PROPERTY COMPILE_DEFINITIONS
  SVEFOLD_LIT_TESTS="${PROJECT_SOURCE_DIR}/test/lit")
target_link_libraries(SVEFoldRuleTests PRIVATE SVEFoldInterpreter SVEFoldProver GTest::gtest_main)

add_test(NAME rules COMMAND SVEFoldRuleTests --gtest_brief=1)
add_test(NAME proofs COMMAND svefold-prove --check)
set_tests_properties(proofs PROPERTIES COST 100)
