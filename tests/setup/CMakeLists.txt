if(UNIX)
  add_test(NAME setup COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/setup_test.py)
endif()
