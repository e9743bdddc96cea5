find_package(GTest REQUIRED)
find_program(SVEFOLD_LIT lit HINTS "${LLVM_TOOLS_BINARY_DIR}" NO_DEFAULT_PATH REQUIRED)

add_subdirectory(differential)
add_subdirectory(unit)
add_subdirectory(rules)
add_subdirectory(verify)

configure_file(lit/lit.site.cfg.py.in lit/lit.site.cfg.py @ONLY)
# The quick ones read IR and assembly, and start no emulator or build system.
set(quick_lit " (analysis|combine|control|loops|lowering|table|targets)/.*[.](c|cpp|ll)$")
add_test(NAME lit-quick
  COMMAND "${SVEFOLD_LIT}" -sv --filter "${quick_lit}" "${CMAKE_CURRENT_BINARY_DIR}/lit")
add_test(NAME lit
  COMMAND "${SVEFOLD_LIT}" -sv --filter-out "${quick_lit}" "${CMAKE_CURRENT_BINARY_DIR}/lit")
add_test(NAME lit-long CONFIGURATIONS Long
  COMMAND "${SVEFOLD_LIT}" -sv -Dlong=1 "${CMAKE_CURRENT_BINARY_DIR}/lit/long")

set(plugin --plugin "$<TARGET_FILE:SVEFoldPlugin>")
set(gauntlet "${PROJECT_SOURCE_DIR}/test/gauntlet")
add_test(NAME gauntlet WORKING_DIRECTORY "${gauntlet}"
  COMMAND "${gauntlet}/gauntlet" ${plugin} --strict open.cases more.cases forms.cases memory.cases
          fixed.cases idioms.cases more-idioms.cases fresh-idioms.cases
          traps.cases more-traps.cases)
foreach(mode none all vp)
  add_test(NAME traps-${mode} WORKING_DIRECTORY "${gauntlet}"
    COMMAND "${gauntlet}/gauntlet" ${plugin} --allow-worse "--flags=-mllvm -svefold-lower=${mode}"
            traps.cases more-traps.cases)
endforeach()
add_test(NAME faults COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/faults/run" --bin "${PROJECT_BINARY_DIR}/bin")
add_test(NAME workarounds-needed
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/faults/still-needed" --bin "${PROJECT_BINARY_DIR}/bin")
add_test(NAME random-programs
  COMMAND "${PROJECT_SOURCE_DIR}/scripts/fuzz" ${plugin} --count 2550 --batch 150 --modes every)
add_test(NAME libraries
  COMMAND "${PROJECT_SOURCE_DIR}/bench/libraries/libraries" --slice --build "${PROJECT_BINARY_DIR}")

add_test(NAME matrix
  COMMAND "${PROJECT_SOURCE_DIR}/test/matrix/matrix" --bin "${PROJECT_BINARY_DIR}/bin" --slice)
add_test(NAME matrix-long CONFIGURATIONS Long
  COMMAND "${PROJECT_SOURCE_DIR}/test/matrix/matrix" --bin "${PROJECT_BINARY_DIR}/bin" --share 0.2)
add_test(NAME lint-alone CONFIGURATIONS Long COMMAND "${PROJECT_SOURCE_DIR}/scripts/lint" --alone)

# What Debian's QEMU lacks or gets wrong, under conda-forge's.
add_test(NAME faults-qemu10 CONFIGURATIONS Long
  COMMAND "${PROJECT_SOURCE_DIR}/test/faults/run" --bin "${PROJECT_BINARY_DIR}/bin" --qemu recent)
add_test(NAME random-programs-qemu10 CONFIGURATIONS Long
  COMMAND "${PROJECT_SOURCE_DIR}/scripts/fuzz" ${plugin} --count 8000 --batch 200 --modes every
          --targets sve2p1,sme2 --qemu recent)

# `scripts/test --quick` builds this target and runs the tests with this label.
add_custom_target(svefold-quick)
add_dependencies(svefold-quick svefold svefold-cc svefold-c++ SVEFoldUnitTests)
set_tests_properties(lit-quick gauntlet PROPERTIES LABELS quick)
# The longest start first, so that no core waits at the end.
set_tests_properties(lit matrix random-programs libraries PROPERTIES COST 50)

# Where scripts/svetools finds the svefold command.
get_directory_property(all_tests TESTS)
set_property(TEST ${all_tests} APPEND PROPERTY ENVIRONMENT "SVEFOLD_BUILD=${PROJECT_BINARY_DIR}")
