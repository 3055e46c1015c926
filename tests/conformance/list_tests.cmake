# Included by ctest. It asks the program for its tests, so that a user's own fixtures get tests too, and finds that
# program relative to itself, so that a build can be copied to a GPU runner.

get_filename_component(root ${CMAKE_CURRENT_LIST_DIR} DIRECTORY)
set(program ${root}/bin/fftcheck-ctest)
execute_process(COMMAND ${program} --gtest_list_tests OUTPUT_VARIABLE listing RESULT_VARIABLE status)
if(NOT status EQUAL 0)
  message(FATAL_ERROR "${program} could not list its tests: ${status}")
endif()

string(REGEX MATCHALL "[^\n]+" lines "${listing}")
foreach(line ${lines})
  if(line MATCHES "^([a-z]+)\\.$")
    set(label ${CMAKE_MATCH_1})
  elseif(line MATCHES "^  ([a-z0-9_]+)")
    set(name ${label}.${CMAKE_MATCH_1})
    add_test(${name} ${program} --gtest_filter=${name})
    set_tests_properties(${name} PROPERTIES LABELS ${label} SKIP_RETURN_CODE 77 WORKING_DIRECTORY ${root})
    if(NOT label STREQUAL "cpu")
      # Each of these sizes its pool to the whole machine, and may judge the GPU's free memory.
      set_tests_properties(${name} PROPERTIES RESOURCE_LOCK gpu)
    endif()
  endif()
endforeach()
