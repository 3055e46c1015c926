# Checks the one-definition rule across the whole project, the backends' modules included. GCC joins the descriptions of
# all the objects, as it would to optimise them at link time, and compares the types that share a name. It makes no code.

get_property(targets GLOBAL PROPERTY FFTCHECK_TARGETS)
set(objects)
foreach(target ${targets})
  # nvcc's objects have no such description.
  list(APPEND objects "$<FILTER:$<TARGET_OBJECTS:${target}>,EXCLUDE,[.]cu[.]o$>")
endforeach()

# Each program has its own main, and each module its own fftcheckCreateBackend.
add_custom_command(OUTPUT whole-project.o
  COMMAND ${CMAKE_CXX_COMPILER} -r -nostdlib -flto -flinker-output=rel -Werror=odr -Werror=lto-type-mismatch
          -Wl,--allow-multiple-definition ${objects} -o whole-project.o
  DEPENDS ${targets} ${objects}
  COMMENT "Checking the one-definition rule"
  COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(fftcheck_odr ALL DEPENDS whole-project.o)
