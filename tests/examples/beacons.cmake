# Script: has the game in PROGRAM play itself, in the folder SCRATCH.
file(REMOVE_RECURSE "${SCRATCH}")
file(MAKE_DIRECTORY "${SCRATCH}")
set(save "${SCRATCH}/game.save")

function(play seconds expected_status expected_output expected_save)
  execute_process(
    COMMAND ${EMULATOR} "${PROGRAM}" --save "${save}" --height 90 --demo ${seconds} ${ARGN}
    RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
  file(READ "${save}" saved)
  if(NOT status EQUAL expected_status OR NOT output MATCHES "${expected_output}" OR
     NOT saved MATCHES "${expected_save}")
    message(FATAL_ERROR "status ${status}, output:\n${output}saved:\n${saved}")
  endif()
endfunction()

# A new game is saved where it stops.
play(100 0 "^0 of 5.* 1 of 5.* 2 of 5[^\n]*\n$" "^beacons 1\n2 5[0-9]+ -3[0-9]+ ")

# A stored game of version 1, with little left of its torch, goes on to the end.
file(COPY_FILE "${CMAKE_CURRENT_LIST_DIR}/beacons_v1.save" "${save}")
play(260 0 "^2 of 5.* 3 s, 2 of 5: The torch went out.*You have won" "^beacons 1\n5 "
  --picture "${SCRATCH}/end.bmp")
file(READ "${SCRATCH}/end.bmp" pixels OFFSET 54 HEX)
if(NOT pixels MATCHES "[89a-f].[89a-f].[89a-f].")
  message(FATAL_ERROR "the last picture is dark")
endif()

# What cannot be read is refused, and left as it is.
file(WRITE "${save}" "beacons 2\n1 0 0 0 9\n")
play(1 1 "game.save: not a saved game of version 1" "^beacons 2\n1 0 0 0 9\n$")
file(WRITE "${save}" "beacons 1\n1 5400 -35")
play(1 1 "game.save: the saved game is damaged" "-35$")
