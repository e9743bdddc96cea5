add_executable(svefold-tblgen
  Main.cpp
  PreludeEmitter.cpp
  RuleEmitter.cpp
  TableEmitter.cpp
  TermPool.cpp
)
svefold_configure(svefold-tblgen)
target_link_libraries(svefold-tblgen PRIVATE LLVMTableGen LLVMSupport)
