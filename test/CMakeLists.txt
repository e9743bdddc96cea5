find_package(GTest REQUIRED)
find_program(SVEFOLD_LIT lit HINTS "${LLVM_TOOLS_BINARY_DIR}" NO_DEFAULT_PATH REQUIRED)

add_subdirectory(differential)
add_subdirectory(unit)
add_subdirectory(rules)

configure_file(lit/lit.site.cfg.py.in lit/lit.site.cfg.py @ONLY)
add_test(NAME lit COMMAND "${SVEFOLD_LIT}" -sv "${CMAKE_CURRENT_BINARY_DIR}/lit")
add_test(NAME lit-long CONFIGURATIONS Long
  COMMAND "${SVEFOLD_LIT}" -sv -Dlong=1 "${CMAKE_CURRENT_BINARY_DIR}/lit/long")
