replicate_find_python(python "dissononce, enet")
replicate_add_python_tests(hostile PER METHOD PYTHON ${python} LABELS long
  ENVIRONMENT REPLICATE_BIN=$<TARGET_FILE_DIR:replicate-server>)
