find_package(GTest REQUIRED)
find_program(SVEFOLD_LIT lit HINTS "${LLVM_TOOLS_BINARY_DIR}" NO_DEFAULT_PATH REQUIRED)

add_subdirectory(differential)
add_subdirectory(unit)
add_subdirectory(rules)

configure_file(lit/lit.site.cfg.py.in lit/lit.site.cfg.py @ONLY)
add_test(NAME lit COMMAND "${SVEFOLD_LIT}" -sv "${CMAKE_CURRENT_BINARY_DIR}/lit")
add_test(NAME lit-long CONFIGURATIONS Long
  COMMAND "${SVEFOLD_LIT}" -sv -Dlong=1 "${CMAKE_CURRENT_BINARY_DIR}/lit/long")

set(plugin --plugin "$<TARGET_FILE:SVEFoldPlugin>")
set(gauntlet "${PROJECT_SOURCE_DIR}/test/gauntlet")
add_test(NAME gauntlet WORKING_DIRECTORY "${gauntlet}"
  COMMAND "${gauntlet}/gauntlet" ${plugin} --strict open.cases more.cases forms.cases memory.cases
          fixed.cases idioms.cases traps.cases more-traps.cases)
foreach(mode none all vp)
  add_test(NAME traps-${mode} WORKING_DIRECTORY "${gauntlet}"
    COMMAND "${gauntlet}/gauntlet" ${plugin} --allow-worse "--flags=-mllvm -svefold-lower=${mode}"
            traps.cases more-traps.cases)
endforeach()
add_test(NAME random-programs
  COMMAND "${PROJECT_SOURCE_DIR}/scripts/fuzz" ${plugin} --count 1600 --batch 100 --modes every
          --families straight,branches,loops --targets wide --without "\\*\\)0,")
add_test(NAME libraries
  COMMAND "${PROJECT_SOURCE_DIR}/bench/libraries/libraries" --slice --build "${PROJECT_BINARY_DIR}")
