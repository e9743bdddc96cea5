target_sources(SVEFold PRIVATE
  Assembly.cpp
  Boundary.cpp
  Emitter.cpp
  FirstFault.cpp
  Floats.cpp
  Library.cpp
  MaskedAccesses.cpp
  Neon.cpp
  Passes.cpp
  Permute.cpp
  Predicates.cpp
  Retarget.cpp
  Retype.cpp
  Variadics.cpp
  Vectors.cpp
)

# Native builds read the host's C library headers, so that structures and constants are those of
# the library that they link. A header that asks for __x86_64__ gets a wrapper that defines it.
set(wrappers "${PROJECT_BINARY_DIR}/lib/svefold/native")
find_path(SVEFOLD_HOST_HEADERS bits/wordsize.h)
file(GLOB headers RELATIVE "${SVEFOLD_HOST_HEADERS}" "${SVEFOLD_HOST_HEADERS}/asm/*.h"
  "${SVEFOLD_HOST_HEADERS}/bits/*.h" "${SVEFOLD_HOST_HEADERS}/gnu/*.h" "${SVEFOLD_HOST_HEADERS}/sys/*.h")
list(FILTER headers EXCLUDE REGEX "floatn|math-vector") # These ask about the compiler.
foreach(header IN LISTS headers)
  file(STRINGS "${SVEFOLD_HOST_HEADERS}/${header}" asks REGEX __x86_64__ LIMIT_COUNT 1)
  if(asks)
    list(APPEND wrapped ${header})
  endif()
endforeach()
foreach(header IN LISTS wrapped ITEMS linux/eventpoll.h)
  configure_file(host-header.h.in "${wrappers}/${header}" @ONLY)
endforeach()
foreach(header asm/hwcap.h bits/hwcap.h)
  file(CONFIGURE OUTPUT "${wrappers}/${header}" CONTENT "#include \"${SVEFOLD_SYSROOT}/include/${header}\"\n")
endforeach()
if(PROJECT_IS_TOP_LEVEL)
  install(DIRECTORY "${wrappers}" DESTINATION lib/svefold)
endif()
