add_executable(SVEFoldUnitTests
  AnalysisTest.cpp
  EvaluateTest.cpp
  IdiomsTest.cpp
  OutputTest.cpp
  ProgramTest.cpp
  RandomFunction.cpp
  RoleTest.cpp
  SoundnessTest.cpp
  TableTest.cpp
  "${PROJECT_SOURCE_DIR}/tools/svefold/program/Output.cpp"
)
svefold_configure(SVEFoldUnitTests)
target_link_libraries(SVEFoldUnitTests PRIVATE
  SVEFoldInterpreter SVEFoldProver SVEFoldTableCases GTest::gtest_main)
add_test(NAME unit COMMAND SVEFoldUnitTests)
add_test(NAME analyses-long CONFIGURATIONS Long
  COMMAND SVEFoldUnitTests --gtest_filter=Soundness.* --gtest_repeat=30 --gtest_brief=1)
set_tests_properties(unit PROPERTIES LABELS quick)
