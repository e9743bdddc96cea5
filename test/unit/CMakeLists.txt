add_executable(SVEFoldUnitTests
  AnalysisTest.cpp
  EvaluateTest.cpp
  ProgramTest.cpp
  TableTest.cpp
)
svefold_configure(SVEFoldUnitTests)
target_link_libraries(SVEFoldUnitTests PRIVATE SVEFold GTest::gtest_main)
add_test(NAME unit COMMAND SVEFoldUnitTests)
